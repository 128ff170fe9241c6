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
    /// Known only for the interrupt that ends a wait already begun.
    std::optional<std::int64_t> remaining;
};

struct alignas(64) CacheLine {
    std::byte bytes[64];
};

/// What most pucks never need. It stays with the record, so its memory is reused too.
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
    /// What is left of a `wait_for` whose clock stands still.
    std::optional<std::int64_t> paused_delay;
    /// A rule has to know when it next waits for something other than time.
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
    /// In activations.
    std::int64_t spent = 0;
    std::int64_t last_events = 0;
    std::int64_t last_time = 0;
    /// The ticks to leave before the next.
    std::int64_t gap = 0;
};

/// A time in which none of the model's own pucks has an event, and only the background can change that.
struct Lull {
    Lull(std::uint64_t spawned, std::int64_t background_events) : last_puck(spawned), last_event(background_events) {}

    std::uint64_t last_puck;
    std::int64_t last_event;
    /// A waiter, the event in which it has hope, and how many such there have been.
    Puck hopeful;
    Time hope;
    std::uint64_t hopes = 0;
};

/// The scheduler's state that no usual event touches.
struct RareState : Link {
    explicit RareState(Scheduler& owner) : scheduler(owner), own_stacks(owner.options.stack_guard) {}

    Scheduler& scheduler;
    std::thread::id thread = std::this_thread::get_id();
    Site site;
    bool started = false;
    /// For a nested simulation: the outer one, and the id of its puck.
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
    /// Such as "Joe.utilisation", once an output has had a dot in its name.
    std::optional<std::set<std::string, std::less<>>> metric_names;

    DelayList polled;
    /// Never changes. It is there so that the audit finds a condition that has read nothing but the clock.
    DelayList clock;
    /// Null unless a rule is being asked.
    bool* rule_has_read_now = nullptr;
    Audits audits;
    std::function<bool()> stop_condition;
    bool stop_condition_met = false;
    Event* due_callback = nullptr;
    bool paused_by_observer = false;
    std::int64_t background_events = 0;
    /// While there are pucks in the background: before the clock reaches this, ask whether the run is over.
    std::int64_t review_at = Scheduler::never;
    std::int64_t foreground_until = 0;
    std::uint64_t activations_at_search = 0;
    /// A puck in the background has had a condition, which may set an alarm, together with a time-out.
    bool background_has_two_events = false;
    std::optional<Lull> lull;
    std::string why_ended;

    std::uint64_t refuellings_this_instant = 0;
    std::int64_t time_of_refuelling = -1;
    RoundingWatch rounding;
    double vanished_ticks = 0;
};

constexpr std::int32_t full_tank = 1024;

/// Makes a scheduler this thread's running one, and afterwards gives the thread back to any that it interrupted.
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
