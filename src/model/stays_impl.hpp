#pragma once

// The member functions of StayTracker.

#include <algorithm>
#include <functional>

#include "stays.hpp"

namespace pucksim::detail {

template <class Note>
void StayTracker<Note>::follow(const ElementEvent& event, Time now) {
    if (event.kind >= ElementEvent::Kind::capacity) return;
    if (std::exchange(now_, now) != now) {
        for (const std::uint64_t id : just_served_)
            if (const auto puck = pucks_.find(id); puck != pucks_.end()) end_requests_served_before(now, puck->second);
        just_served_.clear();
    }
    if (pucks_.size() >= next_sweep_) sweep();
    apply(stays_of(event.kind == ElementEvent::Kind::hand_over ? event.from : event.puck), event);
}

template <class Note>
auto StayTracker<Note>::stays_of(Puck puck) -> OfPuck& {
    OfPuck& own = pucks_[puck.id()];
    own.puck = puck;
    return own;
}

template <class Note>
void StayTracker<Note>::apply(OfPuck& own, const ElementEvent& event) {
    using Kind = ElementEvent::Kind;
    const auto is_in_line_here = [&](const TrackedStay& stay) {
        return stay.element == event.element && !stay.is_counted;
    };
    switch (event.kind) {
        case Kind::queue: arrive(own, event); break;
        case Kind::balk: end(own.requests, arrive(own, event), StayOutcome::balked); break;
        case Kind::give_up:
        case Kind::leave_line:
            if (const auto wait = find_wait(own, event); wait != own.requests.end())
                end(own.requests, wait,
                    event.is_dropped              ? StayOutcome::dropped
                    : event.kind == Kind::give_up ? StayOutcome::gave_up
                                                  : StayOutcome::served_elsewhere);
            break;
        case Kind::serve: serve(own, event); break;
        case Kind::pass: admit(own, event, true); break;
        case Kind::put:
            // A put in the line of getters gives back what an interrupted getter had been handed, and is no stay.
            if (event.line != LineKind::get) admit(own, event, false);
            break;
        case Kind::get: admit(own, event, false); break;
        case Kind::seize: hold(own, admit(own, event, false), event); break;
        case Kind::join:
            if (std::ranges::none_of(own.requests, is_in_line_here)) {
                const auto stay = arrive(own, event);
                stay->is_counted = true;
                stay->hold = event.hold;
                stay->amount_held = event.amount;
                on_hold(*stay, event.amount);
                break;
            }
            [[fallthrough]];
        case Kind::enter:
            if (event.puck) hold(own, admit(own, event, false), event);
            break;
        case Kind::release:
        case Kind::leave:
            if (!leave_count(own, event)) give_back(own, event);
            break;
        case Kind::evict: evict(own, event); break;
        case Kind::resume: resume(own, event); break;
        case Kind::hand_over: hand_over(own, event); break;
        default: break;
    }
}

template <class Note>
auto StayTracker<Note>::arrive(OfPuck& own, const ElementEvent& event) -> Position {
    // If the puck was served here before and holds nothing, that earlier stay is over.
    for (auto next = own.requests.begin(); next != own.requests.end();)
        if (const auto request = next++; request->element == event.element && request->is_served())
            end(own.requests, request, StayOutcome::served);
    if (spare_.empty()) spare_.emplace_back();
    const auto stay = spare_.begin();
    static_cast<TrackedStay&>(*stay) = {event.element, event.puck,   ++arrivals_, event.line,
                                        event.unit,    event.amount, now_};
    stay->has_queued = event.kind == ElementEvent::Kind::queue;
    stay->note = on_arrival(*stay);
    own.requests.splice(own.requests.end(), spare_, stay);
    return stay;
}

/// An element may announce that a wait is over after it has announced that the puck took its units.
template <class Note>
void StayTracker<Note>::serve(OfPuck& own, const ElementEvent& event) {
    const auto was_just_taken = [&](const TrackedStay& stay) {
        return stay.element == event.element && stay.served == now_ && !stay.announced_by_line;
    };
    const bool is_waiting = find_wait(own, event) != own.requests.end();
    const auto taken = is_waiting ? own.holdings.end() : std::ranges::find_if(own.holdings, was_just_taken);
    if (taken != own.holdings.end())
        taken->announced_by_line = true;
    else
        admit(own, event, true);
}

/// Marks as served the puck's wait, or else a service that was announced in the other way, or else a new stay.
template <class Note>
auto StayTracker<Note>::admit(OfPuck& own, const ElementEvent& event, bool by_line) -> Position {
    const auto is_half_announced = [&](const TrackedStay& stay) {
        return stay.line == event.line && !(by_line ? stay.announced_by_line : stay.announced_by_contents);
    };
    auto stay = own.requests.end();
    if (event.kind != ElementEvent::Kind::pass) {
        stay = find_wait(own, event);
        if (stay == own.requests.end()) stay = find(own.requests, event, is_half_announced, is_half_announced);
    }
    if (stay == own.requests.end()) stay = arrive(own, event);
    (by_line ? stay->announced_by_line : stay->announced_by_contents) = true;
    if (!by_line && event.amount != 0) stay->amount = event.amount;
    if (stay->is_served()) return stay;
    stay->served = now_;
    const bool holds_now = event.kind == ElementEvent::Kind::seize;
    if (!holds_now && (just_served_.empty() || just_served_.back() != own.puck.id()))
        just_served_.push_back(own.puck.id());
    on_end_of_wait(*stay);
    return stay;
}

template <class Note>
void StayTracker<Note>::hold(OfPuck& own, Position stay, const ElementEvent& event) {
    // A supplier enters again and again and never leaves, so all that a puck has in a stock is one holding.
    auto holding = event.kind == ElementEvent::Kind::enter ? find_holding(own, event) : own.holdings.end();
    if (holding == own.holdings.end()) own.holdings.splice(own.holdings.end(), own.requests, holding = stay);
    holding->is_in_stock = event.kind == ElementEvent::Kind::enter;
    holding->is_sharing = event.kind == ElementEvent::Kind::seize && event.amount == 0;
    holding->unit = event.unit;
    holding->hold = event.hold;
    holding->held_since = now_;
    holding->amount_held += event.amount;
    on_hold(*holding, event.amount);
}

template <class Note>
void StayTracker<Note>::evict(OfPuck& own, const ElementEvent& event) {
    const auto stay = find_holding(own, event);
    if (stay == own.holdings.end()) return;
    if (!stay->is_evicted()) on_hold(*stay, -stay->amount_held);
    (event.is_dropped ? stay->left : stay->evicted) = now_;
    if (event.is_dropped) end(own.holdings, stay, StayOutcome::dropped);
}

template <class Note>
void StayTracker<Note>::resume(OfPuck& own, const ElementEvent& event) {
    const auto stay = find(own.holdings, event, std::mem_fn(&TrackedStay::is_evicted),
                           [&](const TrackedStay& one) { return one.hold == event.hold; });
    if (stay == own.holdings.end()) return;
    stay->time_preempted += now_ - std::exchange(stay->evicted, Time::never());
    stay->unit = event.unit;
    stay->held_since = now_;
    on_hold(*stay, stay->amount_held);
}

template <class Note>
void StayTracker<Note>::hand_over(OfPuck& own, const ElementEvent& event) {
    const auto stay = find_holding(own, event);
    if (stay == own.holdings.end()) return;
    OfPuck& receiver = stays_of(event.puck);
    const auto mate = find(receiver.holdings, event, std::mem_fn(&TrackedStay::is_sharing),
                           [&](const TrackedStay& one) { return one.unit == event.unit; });
    if (mate == receiver.holdings.end()) {
        stay->held_since = now_;
        return receiver.holdings.splice(receiver.holdings.end(), own.holdings, stay);
    }
    // The puck that holds a batch's unit leaves it to another puck of the batch, whose own stay goes on.
    mate->is_sharing = false;
    mate->hold = event.hold;
    mate->amount_held = event.amount;
    stay->is_evicted() ? void(mate->evicted = now_) : on_hold(*mate, event.amount);
    give_back(own, event);
}

/// Takes the amount from the puck's stays at an element that only counts it. False if the puck has no such stay there.
template <class Note>
bool StayTracker<Note>::leave_count(OfPuck& own, const ElementEvent& event) {
    const auto is_counted = std::mem_fn(&TrackedStay::is_counted);
    const auto is_named = [&](const TrackedStay& one) { return one.hold == event.hold; };
    auto stay = find(own.requests, event, is_counted, is_named);
    if (stay == own.requests.end()) return false;
    for (double rest = event.amount; rest > 0 && stay != own.requests.end();) {
        const double part = std::min(rest, stay->amount_held);
        rest -= part;
        on_hold(*stay, -part);
        if ((stay->amount_held -= part) > 0) break;
        stay->served = now_;
        on_end_of_wait(*stay);
        end(own.requests, stay, StayOutcome::served);
        stay = find(own.requests, event, is_counted, is_named);
    }
    return true;
}

template <class Note>
void StayTracker<Note>::give_back(OfPuck& own, const ElementEvent& event) {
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
void StayTracker<Note>::end(Stays& list, Position stay, StayOutcome outcome) {
    if (!stay->is_served()) on_end_of_wait(*stay);
    if (stay->is_evicted()) stay->time_preempted += now_ - stay->evicted;
    on_end_of_stay(*stay, outcome);
    spare_.splice(spare_.begin(), list, stay);
}

template <class Note>
void StayTracker<Note>::end_requests_served_before(Time time, OfPuck& own) {
    for (auto next = own.requests.begin(); next != own.requests.end();)
        if (const auto request = next++; request->served < time) end(own.requests, request, StayOutcome::served);
}

template <class Note>
void StayTracker<Note>::forget(typename Pucks::iterator puck) {
    OfPuck& own = puck->second;
    end_requests_served_before(Time::never(), own);
    // The other stays go on, since a Hold or a ticket may outlive its puck.
    for (auto next = own.holdings.begin(); next != own.holdings.end();) {
        const auto stay = next++;
        if (!stay->is_in_stock) continue;
        on_hold(*stay, -stay->amount_held);
        end(own.holdings, stay, StayOutcome::served);
    }
    if (own.is_empty()) pucks_.erase(puck);
}

/// Drops the pucks that have finished or have no stay. It runs when their number has doubled, so it costs O(1) a stay.
template <class Note>
void StayTracker<Note>::sweep() {
    for (auto next = pucks_.begin(); next != pucks_.end();)
        if (const auto one = next++; one->second.is_empty() || (one->second.puck && one->second.puck.finished()))
            forget(one);
    next_sweep_ = 2 * pucks_.size() + 64;
}

template <class Note>
void StayTracker<Note>::end_all(Time now) {
    now_ = now;
    Stays open;
    for (auto& [id, own] : pucks_) {
        open.splice(open.end(), own.requests);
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

/// Of the stays at the event's element that will do, the first that is best, or else the first of all.
template <class Note>
template <class Test, class Preference>
auto StayTracker<Note>::find(Stays& list, const ElementEvent& event, Test will_do, Preference is_best) -> Position {
    auto found = list.end();
    for (auto stay = list.begin(); stay != list.end(); ++stay) {
        if (stay->element != event.element || !will_do(*stay)) continue;
        if (is_best(*stay)) return stay;
        if (found == list.end()) found = stay;
    }
    return found;
}

template <class Note>
auto StayTracker<Note>::find_wait(OfPuck& own, const ElementEvent& event) -> Position {
    return find(
        own.requests, event, [](const TrackedStay& stay) { return !stay.is_served(); },
        [&](const TrackedStay& stay) { return stay.line == event.line; });
}

template <class Note>
auto StayTracker<Note>::find_holding(OfPuck& own, const ElementEvent& event) -> Position {
    return find(
        own.holdings, event, [](const TrackedStay&) { return true; },
        [&](const TrackedStay& stay) {
            if (event.hold != 0) return stay.hold == event.hold;
            return !stay.is_evicted() && (event.unit == 0 || stay.unit == event.unit);
        });
}

}  // namespace pucksim::detail
