#pragma once

#include <any>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include <pucksim/kernel/action.hpp>
#include <pucksim/kernel/calendar.hpp>
#include <pucksim/kernel/description.hpp>
#include <pucksim/kernel/detail/alone.hpp>
#include <pucksim/kernel/detail/puck_list.hpp>
#include <pucksim/kernel/detail/rounding.hpp>
#include <pucksim/kernel/element.hpp>

#include "groups.hpp"

namespace pucksim::detail {

struct PendingInterrupt {
    PendingInterrupt(std::string&& why, std::optional<std::int64_t> left) : cause(std::move(why)), remaining(left) {}

    std::string cause;
    /// The time that was left of the wait. It is known only for an interrupt that ends a wait which had begun.
    std::optional<std::int64_t> remaining;
};

struct alignas(64) CacheLine {
    std::byte bytes[64];
};

/// The state that most pucks never need. It stays with the record, so its memory is reused too.
struct Extras {
    std::string name;
    std::vector<CacheLine> large_closure;
    std::vector<PendingInterrupt> interrupts;
    std::size_t interrupts_delivered = 0;
    /// Conditions and rules that have read something of the puck.
    DelayList readers;
    Membership* memberships = nullptr;
    std::any data;
    PuckDescription* description = nullptr;
    std::vector<const Element*> pausers;
    /// What is left of a `wait_for` that is paused.
    std::optional<std::int64_t> paused_delay;
    /// The rule of a Reminder must be woken when the puck next waits for something other than time.
    bool is_followed = false;
};

inline void refresh_disturbed(Record& record) {
    const Extras& extras = record.extras();
    record.disturbed = record.cancelled || extras.is_followed || !extras.pausers.empty() || !extras.interrupts.empty();
}

inline void tell_followers(Record& record) {
    if (!std::exchange(record.extras().is_followed, false)) return;
    record.extras().readers.wake();
    refresh_disturbed(record);
}

/// Whether the puck is in `wait_until_polled`.
bool is_polled(const Record& record);

struct Callback final : Action {
    explicit Callback(Simulation& simulation) : Action(simulation) { kind = Kind::callback; }
    void fire() override;
    std::string describe() const override { return "a callback"; }
    Site site() const override { return scheduled_at; }
    std::function<void()> retire();

    std::function<void()> function;
    std::uint64_t id = 0;
    Site scheduled_at;
};

class WarmUp final : public Action {
public:
    explicit WarmUp(Simulation& simulation) : Action(simulation) { make_foremost(); }
    void fire() override { host().reset_statistics(); }
    bool needed() const override { return false; }
    std::string describe() const override { return "the end of the warm-up"; }
};

struct Audits {
    std::vector<Event*> sleepers;
    /// The estimated cost of all audits so far, in activations.
    std::int64_t spent = 0;
    std::int64_t last_events = 0;
    std::int64_t last_time = 0;
    /// The ticks to let pass before the next audit.
    std::int64_t gap = 0;
};

/// A period in which none of the model's own pucks has an event, so that only a background event can wake one.
struct IdlePeriod {
    IdlePeriod(std::uint64_t spawned, std::int64_t background_events)
        : last_puck(spawned), last_event(background_events) {}

    /// The last puck that was spawned, and the last background event that was scheduled, before the period began.
    std::uint64_t last_puck;
    std::int64_t last_event;
    /// A waiting puck, the time of the background event that may help it, and the number of such events so far.
    Puck waiter;
    Time help_time;
    std::uint64_t futile_events = 0;
};

/// The part of the scheduler's state that ordinary events do not touch.
struct RareState : Link {
    explicit RareState(Scheduler& owner) : scheduler(owner), own_stacks(owner.options.stack_guard) {}

    Scheduler& scheduler;
    std::thread::id thread = std::this_thread::get_id();
    Site site;
    bool started = false;
    /// For a nested simulation, these are the outer simulation and the id of the puck that made the nested one.
    const Scheduler* made_in = nullptr;
    std::uint64_t made_by = 0;
    Time until = Time::never();
    Time warmup;
    std::optional<WarmUp> warmup_event;
    std::unique_ptr<SimulationCalendar> calendar;

    StackPool own_stacks;
    std::map<std::size_t, Pool<Record>> records_by_stack_size;
    std::uint64_t stacks_taken = 0;
    Pool<Membership> memberships;
    std::vector<std::unique_ptr<Callback>> callbacks;
    std::vector<Callback*> spare_callbacks;
    std::uint64_t callbacks_scheduled = 0;
    List<Element> elements;
    std::set<std::string> texts;
    std::vector<Result::Output> outputs;
    std::vector<Metric> metrics;
    std::unique_ptr<Groups> groups;
    Recorder* recorder = nullptr;
    std::map<std::string, std::size_t, std::less<>> output_places;
    bool keeps_result = false;
    std::optional<Result> kept_result;
    /// The full names of all metrics, such as "Joe.utilisation". They are collected once an output's name has a dot.
    std::optional<std::set<std::string, std::less<>>> metric_names;

    DelayList polled;
    /// This list is never woken. A condition that has read only the clock joins it, so that the audit finds the
    /// condition.
    DelayList clock;
    /// This is null unless the rule of a Reminder is being called.
    bool* rule_has_read_now = nullptr;
    Audits audits;
    std::function<bool()> stop_condition;
    bool stop_condition_met = false;
    Event* due_callback = nullptr;
    bool paused_by_observer = false;
    std::int64_t background_events = 0;
    /// While there are background pucks, the scheduler checks whether the run is over before the clock reaches this
    /// time.
    std::int64_t review_at = Scheduler::never;
    std::int64_t foreground_until = 0;
    std::uint64_t activations_at_search = 0;
    /// A background puck has waited for a condition with a time-out, so it may have two future events.
    bool background_has_two_events = false;
    std::optional<IdlePeriod> idle_period;
    std::string why_ended;

    std::uint64_t checks_this_instant = 0;
    std::int64_t time_of_last_check = -1;
    RoundingWatch rounding;
    double vanished_ticks = 0;
};

/// The scheduler checks that the clock still moves after this many waits, spawns and callbacks.
constexpr std::int32_t steps_between_checks = 1024;

/// Makes a scheduler the running one of this thread. If another was running, the destructor makes that one current
/// again.
class RunningScope {
public:
    explicit RunningScope(Scheduler& scheduler)
        : interrupted_(running != nullptr && running->mode != Mode::outside ? running : nullptr) {
        running = &scheduler;
    }
    RunningScope(const RunningScope&) = delete;
    RunningScope& operator=(const RunningScope&) = delete;
    ~RunningScope() {
        if (interrupted_ != nullptr) running = interrupted_;
    }

private:
    Scheduler* interrupted_;
};

void install_fault_handlers();
void check_stack_size(std::size_t size, Site site);

}  // namespace pucksim::detail
