// Decides whether a run with no `until` is over. Shifts, failures and repairs go on for ever in the "background". They
// keep the run going only while they can still help one of the model's own pucks, which are the "foreground".

#include <fmt/format.h>

#include <algorithm>

#include <pucksim/kernel/condition.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

constexpr std::uint64_t most_vain_hopes = 100'000;
constexpr int most_states_imagined = 200;

/// Follows the chain of waits from a puck to the next shift, failure or repair that may help it.
class HopeSearch {
public:
    explicit HopeSearch(Scheduler& scheduler) : scheduler_(scheduler) {}

    /// Returns the time of that event, or never. A later call skips whatever an earlier call has ruled out.
    Time hope_of(Record& waiter) {
        prospects_ = {};
        visit(waiter);
        return follow_helpers();
    }

private:
    Time follow_helpers() {
        for (std::size_t next = 0; prospects_.next == Time::never() && next < prospects_.pucks.size(); ++next)
            if (Record* helper = Scheduler::alive(prospects_.pucks[next]);
                helper != nullptr && helper->in_background && seen_.insert(helper).second)
                visit(*helper);
        return prospects_.next;
    }

    void visit(Record& record) {
        Wait* wait = record.pending_wait();
        if (record.place == Event::Place::future) return prospects_.expect(Time::from_ticks(record.rank));
        if (wait != nullptr && wait->time_out() != nullptr)
            return prospects_.expect(Time::from_ticks(wait->time_out()->rank));

        const bool is_idle = wait != nullptr && wait->awaits_work();
        if (!is_idle && !record.in_background && !std::exchange(has_added_old_repairs_, true)) add_old_repairs();

        if (record.is_paused()) return visit_paused(record);
        Obstacles obstacles;
        if (wait != nullptr) wait->list_obstacles(obstacles);
        const bool is_condition = record.kind == Event::Kind::retest;
        prospects_.pucks.insert(prospects_.pucks.end(), obstacles.pucks.begin(), obstacles.pucks.end());
        for (const Element* element : obstacles.elements) is_condition ? add_holders(*element) : visit(*element);
        if (is_condition) {
            const Restore caller{scheduler_.active, &record};
            states_left_ = most_states_imagined;
            could_come_true(Reader::of(record));
        }
    }

    void add_holders(const Element& element) {
        const std::vector<Puck> holders = element.holders();
        prospects_.pucks.insert(prospects_.pucks.end(), holders.begin(), holders.end());
    }

    void visit(const Element& element) {
        if (!seen_.insert(&element).second) return;
        add_holders(element);
        element.list_prospects(prospects_);
    }

    /// A preempted puck can go on only if every element that has paused it may give its units back.
    void visit_paused(Record& record) {
        const std::vector<const Element*> pausers = record.handle().paused_by();
        const auto may_give_back = [&](const Element* pauser) {
            HopeSearch apart{scheduler_};
            apart.has_added_old_repairs_ = true;
            apart.seen_ = apart.paused_ = paused_;
            apart.seen_.insert(&record);
            apart.paused_.insert(&record);
            apart.visit(*pauser);
            return apart.follow_helpers() != Time::never();
        };
        if (std::all_of(pausers.begin() + 1, pausers.end(), may_give_back)) visit(*pausers.front());
    }

    /// Tests the condition in each state that the elements which it reads can reach by themselves.
    bool could_come_true(Reader& condition) {
        if (--states_left_ < 0 || condition.would_go_on(scheduler_)) return true;
        const auto* next = std::find_if(scheduler_.reads.begin(), scheduler_.reads.end(), [&](const DelayList* list) {
            return list->owner() != nullptr && list->owner()->changes_by_itself() && !imagined_.contains(list->owner());
        });
        if (next == scheduler_.reads.end()) return false;
        Element* element = (*next)->owner();
        imagined_.insert(element);
        const bool could = element->imagine(prospects_, [&] { return could_come_true(condition); });
        imagined_.erase(element);
        return could;
    }

    /// A repair function or a hook of the model may do anything. So repairs that call one, and that were under way when
    /// the idle period began, are allowed to finish.
    void add_old_repairs() {
        const Lull& lull = *scheduler_.rare->lull;
        scheduler_.each_record([&](Record& record) {
            if (record.id != 0 && record.in_background && record.id <= lull.last_puck)
                prospects_.pucks.push_back(record.handle());
        });
        for (const Event& event : scheduler_.background)
            if (event.order <= lull.last_event && static_cast<const Action&>(event).may_wake_anyone())
                prospects_.expect(Time::from_ticks(event.rank));
    }

    Scheduler& scheduler_;
    Prospects prospects_;
    std::set<const void*> seen_;
    /// The preempted pucks for which this nested search is made.
    std::set<const void*> paused_;
    std::set<const Element*> imagined_;
    int states_left_ = 0;
    bool has_added_old_repairs_ = false;
};

bool is_in_background(const Event& event) {
    if (event.kind == Event::Kind::resume || event.kind == Event::Kind::retest)
        return static_cast<const Record&>(event).in_background;
    return Scheduler::alive(static_cast<const Action&>(event).puck()) != nullptr &&
           Scheduler::alive(static_cast<const Action&>(event).puck())->in_background;
}

}  // namespace

void Scheduler::move_to_background(Record& record) {
    record.in_background = true;
    if (++background_pucks == 1) rare->foreground_until = 0;
    if (rare->review_at != never || pause_at != never) return;
    rare->review_at = now + 1;
    update_limit();
}

std::int64_t Scheduler::last_foreground_event() const {
    if (background_pucks == 0) return future.empty() ? -1 : never - 1;
    // A search finds the time of the last foreground event. Counting only shows that there is one, but is quick when
    // there are many machines.
    const std::size_t most_of_background = background_pucks * (rare->background_has_two_events ? 2 : 1);
    if (future.size() > most_of_background && activations - rare->activations_at_search < future.size()) return now;
    rare->activations_at_search = activations;
    std::int64_t last = -1;
    future.each([&](const Event& event) {
        if (event.rank > last && !is_in_background(event)) last = event.rank;
    });
    return last;
}

bool Scheduler::look_for_lull() {
    const std::int64_t last = last_foreground_event();
    rare->foreground_until = std::max<std::int64_t>(last, 0);
    if (last >= 0) {
        rare->lull.reset();
        return false;
    }
    if (!rare->lull) rare->lull.emplace(spawned, rare->background_events);
    take_care();
    return true;
}

Time Scheduler::find_hope() {
    Lull& lull = *rare->lull;
    HopeSearch search{*this};
    Time hope = Time::never();
    each_record([&](Record& record) {
        if (hope != Time::never() || record.id == 0 || record.in_background) return;
        hope = search.hope_of(record);
        lull.hopeful = record.handle();
    });
    if (hope != Time::never()) return hope;
    Prospects cuts;
    for (const Element& element : rare->elements) element.list_cuts_of_delays(cuts);
    for (const Puck repairer : cuts.pucks)
        if (Record* record = alive(repairer)) cuts.expect(search.hope_of(*record));
    return cuts.next;
}

bool Scheduler::can_move() noexcept {
    if (!chain.empty()) return true;
    std::optional<Lull>& lull = rare->lull;
    try {
        // The puck that could be helped last time mostly still can, which saves a search through all the pucks.
        Record* hopeful = lull ? alive(lull->hopeful) : nullptr;
        Time hope = hopeful != nullptr && hopeful->place == Event::Place::nowhere ? HopeSearch{*this}.hope_of(*hopeful)
                                                                                  : Time::never();
        if (hope == Time::never()) {
            if (!look_for_lull()) return true;
            if (background.empty() && background_pucks == 0) return false;
            hope = find_hope();
        }
        if (hope != Time::never()) {
            if (std::exchange(lull->hope, hope) != hope && ++lull->hopes > most_vain_hopes) give_up_hope();
            return true;
        }
    } catch (...) {
        fail(std::current_exception());
        return false;
    }
    for (const Event& event : background)  // NOLINT(readability-use-anyofallof): the list is no standard range.
        if (static_cast<const Action&>(event).needed()) return true;
    return false;
}

void Scheduler::give_up_hope() {
    const Puck puck = rare->lull->hopeful;
    const Restore caller{active, alive(puck)};
    throw_model_error(
        fmt::format("this puck still waits for {}, after {} shifts, failures and repairs in which no puck "
                    "has moved. If it is meant to wait for ever, end the run with .until",
                    puck.waiting_for(), most_vain_hopes),
        {});
}

}  // namespace pucksim::detail
