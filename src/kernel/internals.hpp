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
#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/puck_list.hpp>

namespace pucksim::detail {

struct PendingInterrupt {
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
    /// Conditions that read `finished()` or `dormant()`.
    DelayList readers;
    Membership* memberships = nullptr;
    std::any data;
    std::vector<const Element*> pausers;
    /// What is left of a `wait_for` whose clock stands still.
    std::optional<std::int64_t> paused_delay;
};

inline void refresh_disturbed(Record& record) {
    const Extras& extras = record.extras();
    record.disturbed = record.cancelled || !extras.pausers.empty() || !extras.interrupts.empty();
}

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
    void fire() override { scheduler_.simulation.reset_statistics(); }
    std::string describe() const override { return "the end of the warm-up"; }
};

/// The scheduler's state that no usual event touches.
struct RareState : Link {
    explicit RareState(Scheduler& owner) : scheduler(owner), own_stacks(owner.options.stack_guard) {}

    Scheduler& scheduler;
    std::thread::id thread = std::this_thread::get_id();
    Site site;
    bool started = false;
    Time until = Time::never();
    Time warmup;
    std::optional<WarmUp> warmup_event;

    StackPool own_stacks;
    std::map<std::size_t, Pool<Record>> records_by_stack_size;
    std::uint64_t stacks_taken = 0;
    Pool<Membership> memberships;
    std::vector<std::unique_ptr<Callback>> callbacks;
    std::vector<Callback*> spare_callbacks;
    std::uint64_t callbacks_scheduled = 0;
    List<Element> elements;
    std::set<std::string> texts;
    std::vector<Metric> outputs;
    std::map<std::string, std::size_t, std::less<>> output_places;
    bool keeps_result = false;
    std::optional<Result> kept_result;

    DelayList polled;
    std::function<bool()> stop_condition;
    bool stop_condition_met = false;
    Event* due_callback = nullptr;
    bool paused_by_observer = false;
    std::int64_t background_events = 0;
    std::uint64_t idle_background_events = 0;
    std::uint64_t activations_at_background_event = 0;
    std::string why_ended;

    std::uint64_t refuellings_this_instant = 0;
    std::int64_t time_of_refuelling = -1;
    std::uint64_t short_delays = 0;
    std::uint64_t distorted_delays = 0;
    double short_delay_ticks = 0;
    double rounding_ticks = 0;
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

[[gnu::always_inline]] inline void Scheduler::find_how_long_alone() {
    if (future.few.size() == 1) {
        if (Event& only = future.few.earliest(); only.kind == Event::Kind::resume && only.rank < limit) {
            partner = &static_cast<Record&>(only);
            alone_until = only.rank;
            return;
        }
    }
    partner = nullptr;
    alone_until = static_cast<std::int64_t>(std::min(future.few.bound(), static_cast<std::uint64_t>(limit)));
}

void install_fault_handlers();
void check_stack_size(std::size_t size, Site site);
WaitingPuck describe_waiting(Puck puck);

}  // namespace pucksim::detail
