#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/detail/future_events.hpp>
#include <pucksim/kernel/detail/reads.hpp>
#include <pucksim/kernel/detail/record.hpp>
#include <pucksim/kernel/observer.hpp>
#include <pucksim/kernel/options.hpp>
#include <pucksim/platform/sanitizers.hpp>

namespace pucksim {

class Simulation;

namespace detail {

class ConditionWait;
struct RareState;

/// Says what kind of code is running.
enum class Mode : std::uint8_t { outside, puck, condition, action, callback };

/// Says what an element has to do besides its own work: tell observers, or stop counting because the run has ended.
/// Each element has a copy, so that one test of its own memory covers both.
enum class Attention : std::uint8_t { none, observed, ended };

enum class Outcome : std::uint8_t { pending, granted, timed_out, disturbed };

/// Holds the puck that has just begun a wait and the puck to run next. They may be the same.
struct Turn {
    Record* waiter;
    Record* next;
};

[[noreturn]] void throw_in_condition(const char* what, Site site);
[[noreturn]] void throw_beyond_range(std::int64_t delay, Site site);

/// The machinery behind Simulation. The scheduler has no stack of its own: a puck that waits chooses its successor and
/// jumps straight to it. Every rare feature sets `careful`, so the usual path tests one flag for all of them.
///
/// The "chain" is the current-event chain, which lists the events that are ready at the current time.
class Scheduler {
    // alone.hpp explains these two members. They come first so that they share a cache line with the clock.
    std::int64_t alone_until = 0;
    Record* partner = nullptr;

public:
    static constexpr std::int64_t never = FutureEvents::never;

    Scheduler(Simulation& owner, const SimulationOptions& settings, Site site);
    ~Scheduler();

    Time time(Site site) const {
        if (mode == Mode::condition) [[unlikely]]
            read_now_in_test(
                "now() is not allowed inside a condition. Write reached(t), which wakes the puck at exactly t", site);
        assume(now >= 0 && now != never);  // Spares the model's arithmetic some of its checks.
        return Time::from_ticks(now);
    }

    // Letting time pass: alone.hpp and sleep.cpp.
    /// Lets time pass, and afterwards calls `if_disturbed` if the puck has been interrupted or cancelled.
    template <class Deliver>
    [[gnu::always_inline]] inline void wait_for(std::int64_t ticks, Site site, Deliver if_disturbed);
    [[gnu::always_inline]] void stop_running_alone() { alone_until = 0; }
    Turn sleep(std::int64_t ticks, Site site);
    Turn sleep_until(Time time, Site site);
    Turn step_back(Stage stage, Site site);

    // Choosing what runs: dispatch.cpp.
    Turn hand_over(Record& waiter);
    [[gnu::always_inline]] static void jump(Turn turn) {
        if (turn.next == turn.waiter) return;
        is_built_with_sanitizer ? turn.waiter->context.announced_jump(turn.next->context)
                                : turn.waiter->context.jump(turn.next->context);
    }
    [[gnu::always_inline]] void take(Turn turn) {
        jump(turn);
        if (turn.waiter->disturbed) [[unlikely]]
            deliver(*turn.waiter, 0);
    }
    [[gnu::always_inline]] void make_ready(Event& event) { enqueue(event, event.chain_rank(), next_order()); }
    void make_first(Event& event, std::int64_t rank) { enqueue(event, rank, --front_order); }
    void schedule(Event& event, std::int64_t time) {
        if (time == now) return make_ready(event);
        stop_running_alone();
        event.place = Event::Place::future;
        future.insert(event, time);
    }
    void schedule_in_background(Event& event, std::int64_t time);
    void unschedule(Event& event) {
        if (event.place != Event::Place::nowhere) remove(event);
    }
    std::int64_t time_after(std::int64_t ticks, Site site) const {
        if (ticks >= never - now) [[unlikely]]
            throw_beyond_range(ticks, site);
        return now + ticks;
    }

    // The calls of `run()` and `step()`: drive.cpp.
    void drive(std::int64_t until, std::uint64_t most_activations);
    void move_clock_to(std::int64_t time);
    std::int64_t time_of_next_event();
    std::int64_t earliest_in_background() const { return background.empty() ? never : background.front().rank; }
    std::int64_t earliest_scheduled() const { return std::min(future.earliest_time(), earliest_in_background()); }
    /// Makes ties first in, first out from now on, also among the events that are ready. Call it between events.
    void stop_shuffling();
    void fail(std::exception_ptr error);
    void halt() {
        halted = true;
        use_careful_path();
    }
    void use_careful_path() {
        careful = true;
        stop_running_alone();
    }
    void flag(Record& record) {
        record.disturbed = true;
        stop_running_alone();
    }
    void unwind_all();
    /// Call this after a change to `observers` or `ended`.
    void update_attention();

    // Finding conditions that became true without being woken: audit.cpp.
    void begin_audits();
    void audit_at_end(bool instant_is_over);

    // Deciding whether a run is over: ending.cpp.
    bool can_move() noexcept;
    void move_to_background(Record& record);

    // Beginning and ending waits: wait.cpp.
    /// Begins every call that may wait. If an interrupt is already due, it reports `remaining` as the time left.
    [[gnu::always_inline]] Record& enter(Site site, std::int64_t remaining = 0) {
        if (mode != Mode::puck || --steps_until_check <= 0) [[unlikely]]
            check_caller(site);
        active->site = site;
        if (active->disturbed) [[unlikely]]
            deliver(*active, remaining);
        return *active;
    }
    Turn await_disturbed(Record& waiter);
    inline void end_wait(Wait& wait, Outcome outcome);
    void disturb(Record& record);
    /// Throws the puck's Cancelled or Interrupt. It is cold so that the throw starts in the small cold part of its
    /// caller, whose tables the unwinder reads quickly.
    [[gnu::cold]] void deliver(Record& record, std::int64_t remaining);
    void interrupt(Record& record, std::string&& cause);
    /// Takes the next interrupt of the active puck, if one can be delivered now.
    void take_interrupt(std::optional<Interrupt>& interrupt, std::int64_t remaining);

    // The life of a puck: lifecycle.cpp.
    /// Returns a record that has a stack, a name and room for the closure.
    [[gnu::always_inline]] Record& prepare(const SpawnOptions& spawning, std::size_t closure_size) {
        if (mode == Mode::condition || ended || live_count >= options.most_pucks || --steps_until_check <= 0)
            [[unlikely]]
            check_spawn(spawning.name.site);
        Record& record = spawning.stack_size == 0 ? records.take() : take_record(spawning);
        if (record.closure_on_stack == nullptr) [[unlikely]]
            give_stack(record, records, options.stack_size, spawning.name.site);
        record.closure =
            closure_size <= Record::closure_room ? record.closure_on_stack : record.large_closure(closure_size);
        record.name = spawning.name.lasting ? spawning.name.text.data() : record.copy_name(spawning.name.text);
        return record;
    }
    [[gnu::always_inline]] Puck launch(Record& record, const SpawnOptions& spawning) {
        record.id = ++spawned;
        record.priority = spawning.priority;
        record.site = spawning.name.site;
        ++live_count;
        if (active->in_background) [[unlikely]]
            move_to_background(record);
        make_ready(record);
        tell([&record](Observer& observer) { observer.on_spawn(record.handle()); });
        return record.handle();
    }
    /// Gives a new puck its id early, so that holds which are moved into its closure can become its own.
    Puck next_handle(Record& record) const { return {record, record.id = spawned + 1}; }
    /// Returns the puck that will own a hold which is being moved to `place`, or nothing if the owner does not change.
    std::optional<Puck> owner_of(const void* place) const;
    /// Makes the test that is running depend on the puck, so that it is repeated when the puck next waits for something
    /// other than time.
    void follow_waits_of(Record& record);
    /// Cancels a puck. One that is already unwinding, and has paused to cancel another, is resumed only if `insist`.
    void cancel(Record& record, bool insist);
    /// Call this from the handler that catches an exception which has left the active puck's function.
    void take_exception_of_puck() noexcept;
    Turn finish(Record& record);
    [[noreturn]] void abandon_active(std::string_view problem);
    std::vector<Record*> live_records() const;
    /// Visits every record, whether it is in use or spare.
    template <class Visit>
    void each_record(Visit visit) const {
        records.each(visit);
        for (const Pool<Record>* pool : other_pools) pool->each(visit);
    }
    /// Returns a cycle of pucks that can never move, found among these waiters and the pucks that they wait for.
    std::vector<Puck> deadlock_among(std::span<const Puck> waiters);
    static Record* alive(Puck puck) { return puck.alive(); }

    // Catching misuse: guards.cpp.
    /// Reading the clock is an error in a condition. In the rule of a Reminder it is allowed, and only noted.
    [[gnu::cold]] void read_now_in_test(const char* complaint, Site site) const;
    void check_caller(Site site);
    void count_step(Site site) {
        if (--steps_until_check <= 0) [[unlikely]]
            check_progress(site);
    }
    void check_progress(Site site);
    void destroyed_in_use(const std::string& what, Puck user);
    /// For the destructor of a part of the model: if the run has yet to start, makes that fail.
    void report_gone_too_soon(std::string_view prefix, const Element& element, Site site);
    std::string whereabouts(Site site) const;

    Attention attention() const { return ended ? Attention::ended : observed ? Attention::observed : Attention::none; }
    template <class Hook>
    void tell(Hook hook) {
        if (observed) [[unlikely]]
            tell_observers(hook);
    }

    std::int64_t now = 0;
    /// The clock stops short of this time until `pause_at`, `background` and the audits have been looked at.
    std::int64_t limit = 0;
    Record* active = &host;
    Mode mode = Mode::outside;
    bool careful = true;
    bool observed = false;
    bool halted = false;
    /// The statistics are frozen, and the pucks have been unwound or are being unwound.
    bool ended = false;
    /// The run has ended, and the model has received its Result.
    bool has_returned = false;
    bool moved_since_poll = false;
    /// `error` may be only a consequence of an exception that is still in flight, so a later error replaces it.
    bool error_is_a_symptom = false;
    /// Counts down the waits, spawns and callbacks until the next check that the clock still moves.
    std::int32_t steps_until_check;
    ExceptionState* exceptions = &ExceptionState::of_this_thread();
    /// Numbers the events that join the chain. Steps of 1 give first in, first out. Large odd steps wrap around, and so
    /// shuffle ties at no cost.
    std::uint64_t back_order = 0;
    std::uint64_t order_step = 1;
    std::int64_t front_order = 0;
    std::uint64_t activations = 0;
    std::uint64_t fingerprint = 0;
    std::uint64_t spawned = 0;
    std::size_t live_count = 0;
    RankedList<Event> chain;

    /// These hold what the condition under test has read, and the earliest time for which its `reached` was false.
    Reads reads;
    std::int64_t alarm = never;
    Pool<Watch> watches;
    /// An audit is made before the clock reaches this time. It is `never` while no condition is waiting.
    std::int64_t audit_at = never;
    std::size_t background_pucks = 0;
    std::optional<Puck> recipient;

    Pool<Record> records;
    /// These pools are for pucks that have a stack size of their own.
    std::vector<const Pool<Record>*> other_pools;
    SimulationOptions options;
    Simulation& simulation;
    std::int64_t pause_at = 0;
    std::uint64_t pause_after = 0;
    /// Events that repeat for ever, such as shifts, and so must not keep a finished model running.
    RankedList<Event> background;
    std::vector<Observer*> observers;
    std::exception_ptr error;
    std::unique_ptr<RareState> rare;
    /// This record stands for the caller of `run()`.
    Record host;
    FutureEvents future;

private:
    std::int64_t next_order() { return static_cast<std::int64_t>(back_order += order_step); }
    [[gnu::always_inline]] void enqueue(Event& event, std::int64_t rank, std::int64_t order) {
        event.rank = rank;
        event.order = order;
        stop_running_alone();
        event.place = Event::Place::chain;
        chain.insert(event);
    }
    template <class Hook>
    [[gnu::cold, gnu::noinline]] void tell_observers(Hook hook) noexcept {
        try {
            for (std::size_t i = 0; i < observers.size(); ++i) hook(*observers[i]);  // NOLINT: a hook may add another.
        } catch (...) {
            fail(std::current_exception());
        }
    }
    void remove(Event& event);
    void count_activation(std::uint64_t id) {
        ++activations;
        fingerprint = (fingerprint ^ static_cast<std::uint64_t>(now)) * 0x5851f42d + id;
    }
    [[gnu::always_inline]] Record& activate(Record& record) {
        count_activation(record.id);
        return *(active = &record);
    }
    Record& choose_from(Event* event) noexcept;
    Turn hand_over_to(Record& waiter, Event* event);
    Turn hand_over_carefully(Record& waiter);
    [[gnu::always_inline]] inline bool may_change_places(std::uint64_t due) const;
    [[gnu::always_inline]] inline Turn change_places(std::int64_t ticks, Site site);
    [[gnu::always_inline]] inline void find_how_long_alone();
    bool is_really_alone(std::int64_t until) const;
    Turn pass_time_alone(Record& sleeper, std::int64_t due);
    Turn sleep_past_limit(std::int64_t ticks, Site site);
    Turn sleep_with_checks(std::int64_t ticks, Site site);
    Turn sleep_behind_others(Record& sleeper, std::int64_t due);
    Event* begin_instant(Event* due);
    Event* next_event_of_many();
    void switch_carefully(Record& waiter);
    Event* next_event();
    bool pause_is_wanted();
    Event* next_event_carefully() noexcept;
    Event* event_at_limit();
    Event* event_past(std::int64_t& checkpoint);
    /// Returns false if no condition is waiting.
    bool audit() noexcept;
    std::int64_t time_of_next_audit() const;
    std::int64_t last_foreground_event() const;
    bool detect_idle_period();
    Time time_of_help_for_any();
    [[noreturn]] void throw_endless_wait();
    Event& pop_chain();
    void enqueue_due(Event* due);
    void bring_from_background(Event& event);
    void update_limit();
    bool run_in_place(Event& event) noexcept;
    void run_callback(Event& event) noexcept;
    void check_spawn(Site site);
    Record& take_record(const SpawnOptions& spawning);
    void give_stack(Record& record, Pool<Record>& pool, std::size_t size, Site site);
    void retire(Record& record);
    [[noreturn]] static void run_pucks(Context::Arrival arrival) noexcept;
};

/// While this object exists, holds that are moved as part of a `T` pass to the given puck.
template <class T>
struct Handover {
    Handover(Scheduler& scheduler, Puck puck) : moving(scheduler.recipient, puck) {}
    Restore<std::optional<Puck>> moving;
};
template <class T>
requires std::is_trivially_move_constructible_v<T>
struct Handover<T> {
    Handover(Scheduler&, Puck) {}
};

/// The simulation that is running on this thread, or else the last that was made or run on it.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Scheduler* running;

[[noreturn]] void throw_no_simulation(Site site);

inline Scheduler& current_scheduler(Site site) {
    if (running == nullptr) [[unlikely]]
        throw_no_simulation(site);
    return *running;
}

inline void forbid_in_condition(const char* what, Site site = {}) {
    if (running != nullptr && running->mode == Mode::condition) [[unlikely]]
        throw_in_condition(what, site);
}

}  // namespace detail
}  // namespace pucksim
