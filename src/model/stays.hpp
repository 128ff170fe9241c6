#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <unordered_map>
#include <vector>

#include <pucksim/kernel/element.hpp>

namespace pucksim::detail {

enum class StayOutcome : std::uint8_t { served, gave_up, balked, served_elsewhere, dropped, waiting, inside };

/// One call of a puck at an element: its wait, and the time for which it then has what it came for.
struct TrackedStay {
    bool is_served() const { return served != Time::never(); }
    bool is_evicted() const { return evicted != Time::never(); }

    const Element* element;
    Puck puck;
    std::uint64_t number;
    LineKind line;
    int unit;
    double amount;
    Time arrived;
    Time served = Time::never();
    /// Never unless it has given back what it had.
    Time left = Time::never();
    Time evicted = Time::never();
    Time time_preempted{};
    double amount_held = 0;
    /// It is in a Queue, so its wait ends when it leaves.
    bool is_counted = false;
    /// It has entered a storage, which anyone may leave.
    bool is_in_stock = false;
    /// It has seized an amount of 0, as a mate in a batch does.
    bool is_sharing = false;
    /// An element may tell of one service twice: as the end of a wait, and as a change in its units or contents.
    bool told_by_line = false;
    bool told_by_contents = false;
};

/// Puts the events of elements together into stays. Each carries a `Note` for the user of this class.
template <class Note>
class StayTracker {
public:
    virtual ~StayTracker() = default;

protected:
    struct NotedStay : TrackedStay {
        Note note;
    };

    virtual Note on_arrival(const TrackedStay& stay) = 0;
    virtual void on_end_of_stay(const NotedStay& stay, StayOutcome outcome) = 0;
    virtual void on_end_of_wait(const NotedStay&) {}
    virtual void on_hold(const NotedStay&, double /*more_units*/) {}

    void follow(const ElementEvent& event, Time now);
    /// Nothing tells when a puck is done with what it has put into a stock.
    void forget(Puck puck) {
        if (const auto found = pucks_.find(puck.id()); found != pucks_.end()) forget(found);
    }
    /// For a user that is not told when pucks finish. It costs O(1) a stay.
    void forget_the_finished() {
        if (pucks_.size() < next_sweep_) return;
        for (auto next = pucks_.begin(); next != pucks_.end();)
            if (const auto one = next++; one->second.puck && one->second.puck.finished()) forget(one);
        next_sweep_ = 2 * pucks_.size() + 64;
    }
    /// In no particular order.
    template <class Visit>
    void each_waiting(Visit visit) const {
        for (const auto& [id, own] : pucks_)
            for (const NotedStay& stay : own.calls)
                if (!stay.is_served()) visit(stay);
    }
    /// Ends them all, in order of arrival.
    void end_all(Time now);

private:
    using Stays = std::list<NotedStay>;
    using Place = typename Stays::iterator;
    struct OfPuck {
        Puck puck;
        /// Waiting, or served with nothing to give back so far.
        Stays calls;
        Stays holdings;
    };
    using Pucks = std::unordered_map<std::uint64_t, OfPuck>;

    void apply(OfPuck& own, const ElementEvent& event);
    Place arrive(OfPuck& own, const ElementEvent& event);
    Place admit(OfPuck& own, const ElementEvent& event, bool by_line);
    void hold(OfPuck& own, Place stay, const ElementEvent& event);
    void give_back(OfPuck& own, const ElementEvent& event);
    void end_calls_served_before(Time time, OfPuck& own);
    void forget(typename Pucks::iterator puck);

    void end(Stays& list, Place stay, StayOutcome outcome) {
        if (!stay->is_served()) on_end_of_wait(*stay);
        if (stay->is_evicted()) stay->time_preempted += now_ - stay->evicted;
        on_end_of_stay(*stay, outcome);
        spare_.splice(spare_.begin(), list, stay);
    }
    /// The first at that element for which `is_best` holds, or else the first for which `will_do` does.
    template <class Test, class Preference>
    static Place find(Stays& list, const ElementEvent& event, Test will_do, Preference is_best) {
        auto found = list.end();
        for (auto stay = list.begin(); stay != list.end(); ++stay) {
            if (stay->element != event.element || !will_do(*stay)) continue;
            if (is_best(*stay)) return stay;
            if (found == list.end()) found = stay;
        }
        return found;
    }
    static Place find_wait(OfPuck& own, const ElementEvent& event) {
        return find(
            own.calls, event, [](const TrackedStay& stay) { return !stay.is_served(); },
            [&](const TrackedStay& stay) { return stay.line == event.line; });
    }
    static Place find_holding(OfPuck& own, const ElementEvent& event) {
        return find(
            own.holdings, event, [](const TrackedStay&) { return true; },
            [&](const TrackedStay& stay) {
                return !stay.is_evicted() && (event.unit == 0 || stay.unit == event.unit);
            });
    }

    Pucks pucks_;
    Stays spare_;
    /// Those with a call that was served at this time, and may yet turn out to be a holding.
    std::vector<std::uint64_t> just_served_;
    Time now_;
    std::uint64_t arrivals_ = 0;
    std::size_t next_sweep_ = 64;
};

template <class Note>
void StayTracker<Note>::follow(const ElementEvent& event, Time now) {
    if (event.kind >= ElementEvent::Kind::capacity) return;
    if (std::exchange(now_, now) != now) {
        for (const std::uint64_t id : just_served_) {
            const auto puck = pucks_.find(id);
            if (puck == pucks_.end()) continue;
            end_calls_served_before(now, puck->second);
            if (puck->second.calls.empty() && puck->second.holdings.empty()) pucks_.erase(puck);
        }
        just_served_.clear();
    }
    const Puck puck = event.kind == ElementEvent::Kind::hand_over ? event.from : event.puck;
    OfPuck& own = pucks_[puck.id()];
    own.puck = puck;
    apply(own, event);
    if (own.calls.empty() && own.holdings.empty()) pucks_.erase(puck.id());
}

template <class Note>
void StayTracker<Note>::apply(OfPuck& own, const ElementEvent& event) {
    using enum ElementEvent::Kind;
    const ElementEvent::Kind kind = event.kind;
    const auto is_here = [&](const TrackedStay& stay) { return stay.element == event.element && !stay.is_counted; };
    if (kind == queue) {
        arrive(own, event);
    } else if (kind == balk) {
        end(own.calls, arrive(own, event), StayOutcome::balked);
    } else if (kind == give_up || kind == leave_line) {
        const StayOutcome outcome = kind == give_up ? StayOutcome::gave_up : StayOutcome::served_elsewhere;
        if (const auto wait = find_wait(own, event); wait != own.calls.end())
            end(own.calls, wait, event.is_dropped ? StayOutcome::dropped : outcome);
    } else if (kind == serve || kind == pass || kind == put || kind == get) {
        const auto has_just_taken = [&](const TrackedStay& stay) {
            return stay.element == event.element && stay.served == now_ && !stay.told_by_line;
        };
        const auto taken = kind == serve && find_wait(own, event) == own.calls.end()
                               ? std::ranges::find_if(own.holdings, has_just_taken)
                               : own.holdings.end();
        if (taken != own.holdings.end())
            taken->told_by_line = true;
        else
            admit(own, event, kind != put && kind != get);
    } else if (kind == join && std::ranges::none_of(own.calls, is_here)) {
        const auto stay = arrive(own, event);
        stay->is_counted = true;
        stay->amount_held = event.amount;
    } else if (kind == seize || kind == enter || kind == join) {
        if (event.puck) hold(own, admit(own, event, false), event);
    } else if (kind == release || kind == leave) {
        give_back(own, event);
    } else if (kind == resume) {
        const auto lost =
            find(own.holdings, event, std::mem_fn(&TrackedStay::is_evicted), std::mem_fn(&TrackedStay::is_evicted));
        if (lost == own.holdings.end()) return;
        lost->time_preempted += now_ - std::exchange(lost->evicted, Time::never());
        lost->unit = event.unit;
        on_hold(*lost, lost->amount_held);
    } else if (const auto stay = find_holding(own, event); stay != own.holdings.end()) {
        if (kind == hand_over) {
            OfPuck& heir = pucks_[event.puck.id()];
            heir.puck = event.puck;
            const auto mate = find_holding(heir, event);
            if (mate == heir.holdings.end() || !mate->is_sharing)
                return heir.holdings.splice(heir.holdings.end(), own.holdings, stay);
            // The leader of a batch leaves its unit to a mate, whose own stay goes on.
            mate->is_sharing = false;
            mate->amount_held = event.amount;
            stay->is_evicted() ? void(mate->evicted = now_) : on_hold(*mate, event.amount);
            return give_back(own, event);
        }
        if (!stay->is_evicted()) on_hold(*stay, -stay->amount_held);
        (event.is_dropped ? stay->left : stay->evicted) = now_;
        if (event.is_dropped) end(own.holdings, stay, StayOutcome::dropped);
    }
}

template <class Note>
auto StayTracker<Note>::arrive(OfPuck& own, const ElementEvent& event) -> Place {
    // One that was served here before has gone on without taking anything.
    for (auto next = own.calls.begin(); next != own.calls.end();)
        if (const auto call = next++; call->element == event.element && call->is_served())
            end(own.calls, call, StayOutcome::served);
    const TrackedStay stay{event.element, event.puck, ++arrivals_, event.line, event.unit, event.amount, now_};
    Note note = on_arrival(stay);
    if (spare_.empty()) spare_.emplace_back();
    own.calls.splice(own.calls.end(), spare_, spare_.begin());
    own.calls.back() = {stay, std::move(note)};
    return std::prev(own.calls.end());
}

template <class Note>
auto StayTracker<Note>::admit(OfPuck& own, const ElementEvent& event, bool by_line) -> Place {
    const auto is_half_told = [&](const TrackedStay& stay) {
        return stay.line == event.line && !(by_line ? stay.told_by_line : stay.told_by_contents);
    };
    auto stay = event.kind == ElementEvent::Kind::pass ? own.calls.end() : find_wait(own, event);
    if (stay == own.calls.end() && event.kind != ElementEvent::Kind::pass)
        stay = find(own.calls, event, is_half_told, is_half_told);
    if (stay == own.calls.end()) stay = arrive(own, event);
    (by_line ? stay->told_by_line : stay->told_by_contents) = true;
    if (!by_line && event.amount != 0) stay->amount = event.amount;
    if (stay->is_served()) return stay;
    stay->served = now_;
    if (just_served_.empty() || just_served_.back() != own.puck.id()) just_served_.push_back(own.puck.id());
    on_end_of_wait(*stay);
    return stay;
}

template <class Note>
void StayTracker<Note>::hold(OfPuck& own, Place stay, const ElementEvent& event) {
    // A supplier enters again and again and never leaves, so a puck has one holding in a stock.
    auto holding = event.kind == ElementEvent::Kind::enter ? find_holding(own, event) : own.holdings.end();
    if (holding == own.holdings.end()) own.holdings.splice(own.holdings.end(), own.calls, holding = stay);
    holding->is_in_stock = event.kind == ElementEvent::Kind::enter;
    holding->is_sharing = event.kind == ElementEvent::Kind::seize && event.amount == 0;
    holding->unit = event.unit;
    holding->amount_held += event.amount;
    on_hold(*holding, event.amount);
}

template <class Note>
void StayTracker<Note>::give_back(OfPuck& own, const ElementEvent& event) {
    const auto ticket =
        find(own.calls, event, std::mem_fn(&TrackedStay::is_counted), std::mem_fn(&TrackedStay::is_counted));
    if (ticket != own.calls.end()) {
        if ((ticket->amount_held -= event.amount) > 0) return;
        ticket->served = now_;
        on_end_of_wait(*ticket);
        return end(own.calls, ticket, StayOutcome::served);
    }
    for (double rest = event.amount;;) {
        const auto stay = find_holding(own, event);
        if (stay == own.holdings.end()) return;
        const double part = std::min(rest, stay->amount_held);
        rest -= part;
        if (!stay->is_evicted()) on_hold(*stay, -part);
        if ((stay->amount_held -= part) > 1e-9 * stay->amount) return;
        stay->left = now_;
        end(own.holdings, stay, StayOutcome::served);
        if (rest <= 0) return;
    }
}

template <class Note>
void StayTracker<Note>::end_calls_served_before(Time time, OfPuck& own) {
    for (auto next = own.calls.begin(); next != own.calls.end();)
        if (const auto call = next++; call->served < time) end(own.calls, call, StayOutcome::served);
}

template <class Note>
void StayTracker<Note>::forget(typename Pucks::iterator puck) {
    OfPuck& own = puck->second;
    end_calls_served_before(Time::never(), own);
    // A hold may outlive its puck, and so may a ticket.
    for (auto next = own.holdings.begin(); next != own.holdings.end();) {
        const auto stay = next++;
        if (!stay->is_in_stock) continue;
        on_hold(*stay, -stay->amount_held);
        end(own.holdings, stay, StayOutcome::served);
    }
    if (own.calls.empty() && own.holdings.empty()) pucks_.erase(puck);
}

template <class Note>
void StayTracker<Note>::end_all(Time now) {
    now_ = now;
    Stays open;
    for (auto& [id, own] : pucks_) {
        open.splice(open.end(), own.calls);
        open.splice(open.end(), own.holdings);
    }
    pucks_.clear();
    open.sort([](const TrackedStay& a, const TrackedStay& b) { return a.number < b.number; });
    while (!open.empty()) {
        const TrackedStay& stay = open.front();
        end(open, open.begin(),
            !stay.is_served()                         ? StayOutcome::waiting
            : stay.amount_held > 0 || stay.is_sharing ? StayOutcome::inside
                                                      : StayOutcome::served);
    }
}

}  // namespace pucksim::detail
