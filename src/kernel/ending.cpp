// Decides whether a run with no `until` is over. Shifts, failures and repairs go on for ever in the "background". They
// keep the run going only while they can still help one of the model's own pucks, which are the "foreground".

#include <fmt/format.h>

#include <algorithm>

#include <pucksim/kernel/condition.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

constexpr std::uint64_t most_futile_events = 100'000;
constexpr int most_states_imagined = 200;

/// Follows the chain of waits from a puck to the next shift, failure or repair that may help it.
class HelpSearch {
public:
    explicit HelpSearch(Scheduler& scheduler) : scheduler_(scheduler) {}

    /// Returns the time of that event, or never. A later call skips whatever an earlier call has ruled out.
    Time time_of_help_for(Record& waiter) {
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
            HelpSearch nested{scheduler_};
            nested.has_added_old_repairs_ = true;
            nested.seen_ = nested.paused_ = paused_;
            nested.seen_.insert(&record);
            nested.paused_.insert(&record);
            nested.visit(*pauser);
            return nested.follow_helpers() != Time::never();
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
        const IdlePeriod& idle_period = *scheduler_.rare->idle_period;
        scheduler_.each_record([&](Record& record) {
            if (record.id != 0 && record.in_background && record.id <= idle_period.last_puck)
                prospects_.pucks.push_back(record.handle());
        });
        for (const Event& event : scheduler_.background)
            if (event.order <= idle_period.last_event && static_cast<const Action&>(event).may_wake_anyone())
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
    const Record* owner = Scheduler::alive(static_cast<const Action&>(event).puck());
    return owner != nullptr && owner->in_background;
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

bool Scheduler::detect_idle_period() {
    const std::int64_t last = last_foreground_event();
    rare->foreground_until = std::max<std::int64_t>(last, 0);
    if (last >= 0) {
        rare->idle_period.reset();
        return false;
    }
    if (!rare->idle_period) rare->idle_period.emplace(spawned, rare->background_events);
    use_careful_path();
    return true;
}

Time Scheduler::time_of_help_for_any() {
    IdlePeriod& idle_period = *rare->idle_period;
    HelpSearch search{*this};
    Time help_time = Time::never();
    each_record([&](Record& record) {
        if (help_time != Time::never() || record.id == 0 || record.in_background) return;
        help_time = search.time_of_help_for(record);
        idle_period.waiter = record.handle();
    });
    if (help_time != Time::never()) return help_time;
    Prospects cuts;
    for (const Element& element : rare->elements) element.list_cuts_of_delays(cuts);
    for (const Puck repairer : cuts.pucks)
        if (Record* record = alive(repairer)) cuts.expect(search.time_of_help_for(*record));
    return cuts.next;
}

bool Scheduler::can_move() noexcept {
    if (!chain.empty()) return true;
    std::optional<IdlePeriod>& idle_period = rare->idle_period;
    try {
        // The puck that could be helped last time mostly still can, which saves a search through all the pucks.
        Record* waiter = idle_period ? alive(idle_period->waiter) : nullptr;
        Time help_time = waiter != nullptr && waiter->place == Event::Place::nowhere
                             ? HelpSearch{*this}.time_of_help_for(*waiter)
                             : Time::never();
        if (help_time == Time::never()) {
            if (!detect_idle_period()) return true;
            if (background.empty() && background_pucks == 0) return false;
            help_time = time_of_help_for_any();
        }
        if (help_time != Time::never()) {
            if (std::exchange(idle_period->help_time, help_time) != help_time &&
                ++idle_period->futile_events > most_futile_events)
                throw_endless_wait();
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

void Scheduler::throw_endless_wait() {
    const Puck puck = rare->idle_period->waiter;
    const Restore caller{active, alive(puck)};
    throw_model_error(
        fmt::format("this puck still waits for {}, after {} shifts, failures and repairs in which no puck "
                    "has moved. If it is meant to wait for ever, end the run with .until",
                    puck.waiting_for(), most_futile_events),
        {});
}

}  // namespace pucksim::detail
