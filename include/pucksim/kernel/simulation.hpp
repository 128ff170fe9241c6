#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include <pucksim/kernel/detail/scheduler.hpp>
#include <pucksim/kernel/result.hpp>

namespace pucksim {

class Element;

namespace detail {
struct Callback;
class Recorder;
inline Scheduler& scheduler_of(Simulation& simulation);
}  // namespace detail

/// A handle to a scheduled callback, which is valid for as long as the simulation exists. Destroying the handle does
/// not cancel the callback.
class Timer {
public:
    Timer() = default;

    /// Returns true until the callback has run or been cancelled.
    bool pending() const;
    /// Cancels the callback. Returns false if it has already run or been cancelled.
    bool cancel() const;

private:
    friend class Simulation;

    Timer(detail::Callback& callback, std::uint64_t id) : callback_(&callback), id_(id) {}

    detail::Callback* callback_ = nullptr;
    std::uint64_t id_ = 0;
};

/// One run of one model. A simulation must be run on the thread that made it.
class Simulation {
public:
    explicit Simulation(const SimulationOptions& options = {}, Site site = Site::here());
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Makes a puck that will call `function(arguments...)`. The new puck is ready to run, but the caller carries on.
    /// The arguments are copied, as by std::thread, so pass `std::ref(x)` for a reference.
    template <class Function, class... Arguments>
    Puck spawn(const SpawnOptions& options, Function&& function, Arguments&&... arguments) {
        constexpr bool callable = std::is_invocable_v<std::decay_t<Function>, std::decay_t<Arguments>...>;
        static_assert(callable,
                      "spawn: the function cannot be called with these arguments. Check their number and types, and "
                      "pass std::ref(x) where it takes a reference");
        if constexpr (callable) {
            return launch(options, [call = std::forward<Function>(function),
                                    ... copies = std::forward<Arguments>(arguments)]() mutable {
                std::invoke(std::move(call), std::move(copies)...);
            });
        }
        return {};
    }
    template <class Function, class... Arguments>
    Puck spawn(detail::PuckName name, Function&& function, Arguments&&... arguments) {
        return spawn(SpawnOptions{name}, std::forward<Function>(function), std::forward<Arguments>(arguments)...);
    }
    template <detail::PuckBody Function, class... Arguments>
    void spawn(const Function&, Arguments&&...) {
        detail::demand_name<Function>();
    }

    /// Calls `callback` after `delay`, in turn with the pucks of its priority. A callback has no stack, so it cannot
    /// wait.
    Timer schedule(Delay delay, std::function<void()> callback, CallbackOptions options = {});
    template <detail::Duration Length>
    Timer schedule(Length delay, std::function<void()> callback, CallbackOptions timing = {},
                   Site site = Site::here()) {
        return schedule({delay, options().unit, site}, std::move(callback), timing);
    }
    /// Like `schedule`, at an absolute time.
    Timer schedule_at(detail::TimeOption at, std::function<void()> callback, CallbackOptions options = {},
                      Site site = Site::here());

    /// Runs until the option `until`, until `stop()` is called, or until nothing can move. It then freezes the
    /// statistics and unwinds every unfinished puck. It also unwinds the pucks before it throws.
    Result run(Site site = Site::here());
    /// Like `run`, but ends at this time at the latest.
    Result run_until(detail::TimeOption time, Site site = Site::here());
    /// Like `run`, but ends once `condition` is true. The condition is tested after every event, and may read anything.
    template <std::predicate Condition>
    Result run_until(Condition condition, Site site = Site::here()) {
        return conclude(advance(Time::never(), no_limit, std::ref(condition), site));
    }

    /// Runs one puck to its next wait, or runs one callback. Returns false if there was nothing to run. Unlike `run`,
    /// stepping leaves the pucks alive, so that the run can go on.
    bool step(Site site = Site::here());
    /// Runs up to this time, and pauses there.
    void step_until(detail::TimeOption time, Site site = Site::here());
    /// Runs until the condition is true, and pauses there. Returns false if the run came to its end first.
    template <std::predicate Condition>
    bool step_until(Condition condition, Site site = Site::here()) {
        return advance(Time::never(), no_limit, std::ref(condition), site) == Ending::condition;
    }
    /// Between steps, returns the time of the next event, which may be now. Returns `Time::never()` if the run would
    /// end first.
    Time next_event_time();
    /// Ends a stepped run where it stands, and returns its result.
    Result finish(Site site = Site::here());

    /// Ends the run as soon as the active puck waits or finishes.
    void stop() { scheduler_.halt(); }
    /// Returns whether the run has been stopped, by `stop()` or by an error.
    bool stopping() const { return scheduler_.halted; }

    Time now(Site site = Site::here()) const { return scheduler_.time(site); }
    /// Sets the length of one unit of simulated time, if the options did not.
    void declare_unit(std::chrono::nanoseconds unit, Site site = Site::here());
    const SimulationOptions& options() const { return scheduler_.options; }
    /// Forgets all statistics so far, as the end of a warm-up does.
    void reset_statistics();

    /// Adds a figure of the model's own to the results, before or after `run()`. A second value replaces the first.
    void output(std::string_view name, double value, OutputOptions presentation = {});
    const std::vector<Result::Output>& outputs() const;
    /// Reports the elements whose names match `pattern` as one group with this name. In a pattern, `*` stands for any
    /// text and `?` for any one character. Call it again to add more elements to the group.
    void group(std::string name, std::string pattern);
    /// Leaves the matching elements out of what reports show by default. Output files still have their figures.
    void hide(std::string pattern) { group({}, std::move(pattern)); }
    /// Returns the group of the element or puck with this name, an empty text if it is hidden, and otherwise null.
    const std::string* group_of(std::string_view name) const;
    /// Returns the statistics so far, in the form that a Result has them. A filter keeps only the `wanted` metrics.
    std::vector<Summary> summaries(MetricFilter wanted = nullptr) const;

    /// Returns the unfinished pucks, oldest first.
    std::vector<Puck> pucks() const;
    /// Returns the named parts of the model, in order of construction.
    std::vector<Element*> elements() const;
    /// Returns the puck that is running, or a default handle if none is.
    Puck active_puck() const { return scheduler_.active == &scheduler_.host ? Puck{} : scheduler_.active->handle(); }

    /// Returns the priority of the puck that is running, or 0 if none is.
    int active_priority() const { return scheduler_.active->priority; }
    /// Returns whether the caller is a puck that may wait, rather than a callback, a hook or a condition.
    bool in_puck() const { return scheduler_.mode == detail::Mode::puck; }

    /// For authors of elements. Returns a copy of the text that lasts as long as the simulation, and whether this is
    /// the first time that the text was kept.
    std::pair<const char*, bool> keep_text(std::string text) const;
    /// For authors of elements. Call this at the start of every call that may wait, even if it turns out not to. It
    /// checks that the caller is a puck, and throws any interrupt that is due.
    [[gnu::always_inline]] Puck begin_wait(Site site, Time patience = {}) {
        return scheduler_.enter(site, patience == Time::never() ? 0 : patience.ticks()).handle();
    }

private:
    friend detail::Scheduler& detail::scheduler_of(Simulation&);

    static constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

    template <class Closure>
    [[gnu::always_inline]] Puck launch(const SpawnOptions& options, Closure&& closure) {
        static_assert(alignof(Closure) <= 64, "spawn: an argument is aligned to more than 64 bytes. Pass a pointer");
        detail::Record& record = scheduler_.prepare(options, sizeof(Closure));
        if constexpr (!std::is_trivially_move_constructible_v<Closure> && !std::is_copy_constructible_v<Closure>) {
            const detail::Handover<Closure> handover{scheduler_, scheduler_.next_handle(record)};
            new (record.closure) Closure(std::forward<Closure>(closure));
        } else {
            new (record.closure) Closure(std::forward<Closure>(closure));
        }
        record.body = &run_closures<Closure>;
        return scheduler_.launch(record, options);
    }
    /// Runs one puck after another, for as long as the record is reused with this type of closure. Returning from this
    /// function after a switch of stacks would cost a mispredicted branch for each puck.
    template <class Closure>
    static void run_closures(detail::Record& record) noexcept {
        do {
            try {
                const auto destroy = [](Closure* finished) { finished->~Closure(); };
                const std::unique_ptr<Closure, decltype(destroy)> owned{static_cast<Closure*>(record.closure), destroy};
                if (!record.cancelled) (*owned)();
            } catch (...) {
                record.scheduler->take_exception_of_puck();
            }
            detail::Scheduler::jump(record.scheduler->finish(record));
        } while (record.body == &run_closures<Closure>);
    }
    void check_output_name(std::string_view name) const;
    void check_may_run(Site site) const;
    void start(Site site);
    Ending advance(Time until, std::uint64_t activations, std::function<bool()> condition, Site site);
    Result conclude(Ending ending);

    detail::Scheduler scheduler_;
};

namespace detail {

inline Scheduler& scheduler_of(Simulation& simulation) { return simulation.scheduler_; }

/// Makes the simulation keep a copy of its Result, for a caller that does not call `run()` itself.
void keep_result(Simulation& simulation);
/// Returns that copy, or null if the run has not ended.
Result* kept_result(Simulation& simulation);
/// Returns the slot for the object that receives the model's tables of records. It is null if no records are wanted.
Recorder*& recorder_of(Simulation& simulation);

}  // namespace detail
}  // namespace pucksim
