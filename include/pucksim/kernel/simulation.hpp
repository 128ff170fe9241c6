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

/// A handle to a scheduled callback, good for as long as the simulation exists. Letting it go does not cancel the
/// callback.
class Timer {
public:
    Timer() = default;

    bool pending() const;
    /// False if the callback has already run or been cancelled.
    bool cancel() const;

private:
    friend class Simulation;

    Timer(detail::Callback& callback, std::uint64_t id) : callback_(&callback), id_(id) {}

    detail::Callback* callback_ = nullptr;
    std::uint64_t id_ = 0;
};

/// One run of one model, on the thread that made it.
class Simulation {
public:
    explicit Simulation(const SimulationOptions& options = {}, Site site = Site::here());
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Makes a puck that will call `function(arguments...)`, and puts it on the chain. The caller carries on. The
    /// arguments are copied, as by std::thread: pass `std::ref(x)` for a reference.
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

    /// Calls `callback` after `delay`, in turn with the pucks of that priority. It has no stack, so it cannot wait.
    Timer schedule(Delay delay, std::function<void()> callback, CallbackOptions options = {});
    template <detail::Duration Length>
    Timer schedule(Length delay, std::function<void()> callback, CallbackOptions timing = {},
                   Site site = Site::here()) {
        return schedule({delay, options().unit, site}, std::move(callback), timing);
    }
    Timer schedule_at(detail::TimeOption at, std::function<void()> callback, CallbackOptions options = {},
                      Site site = Site::here());

    /// Runs to `until`, to `stop()`, or until nothing can move. Then it freezes the statistics and unwinds every
    /// unfinished puck, as it also does before it throws.
    Result run(Site site = Site::here());
    /// As `run`, but to this time at the latest.
    Result run_until(detail::TimeOption time, Site site = Site::here());
    /// As `run`, but only until `condition` is true. That is tested after every event, and may read anything.
    template <std::predicate Condition>
    Result run_until(Condition condition, Site site = Site::here()) {
        return conclude(advance(Time::never(), no_limit, std::ref(condition), site));
    }

    /// Runs one puck to its next wait, or one callback. False if there was none. Stepping leaves the pucks alive.
    bool step(Site site = Site::here());
    void step_until(detail::TimeOption time, Site site = Site::here());
    /// False if the run came to its end first.
    template <std::predicate Condition>
    bool step_until(Condition condition, Site site = Site::here()) {
        return advance(Time::never(), no_limit, std::ref(condition), site) == Ending::condition;
    }
    /// Between steps: when something is next due, which may be now. It is never if the run would end instead.
    Time next_event_time();
    /// Ends a stepped run where it stands.
    Result finish(Site site = Site::here());

    /// Ends the run as soon as the active puck waits or finishes.
    void stop() { scheduler_.halt(); }
    bool stopping() const { return scheduler_.halted; }

    Time now(Site site = Site::here()) const { return scheduler_.time(site); }
    /// Says what the number 1 means as a time, if the options did not.
    void declare_unit(std::chrono::nanoseconds unit, Site site = Site::here());
    const SimulationOptions& options() const { return scheduler_.options; }
    /// Forgets all statistics so far, as the end of a warm-up does.
    void reset_statistics();

    /// Gives the run a result of the model's own, before or after `run()`. A second value replaces the first.
    void output(std::string_view name, double value, OutputOptions presentation = {});
    const std::vector<Result::Output>& outputs() const;
    /// Reports the elements whose names match `pattern` as one, under that name. In a pattern `*` is any text and `?`
    /// any one character. Call it again to add more to the group.
    void group(std::string name, std::string pattern);
    /// Leaves them out of what reports show by default. Files still have their figures.
    void hide(std::string pattern) { group({}, std::move(pattern)); }
    /// For the name of an element or a puck: its group, an empty text if it is hidden, or else null.
    const std::string* group_of(std::string_view name) const;
    /// The statistics so far, as a Result has them, or only the `wanted` metrics.
    std::vector<Summary> summaries(MetricFilter wanted = nullptr) const;

    /// The unfinished pucks, oldest first.
    std::vector<Puck> pucks() const;
    /// The named parts of the model, in order of construction.
    std::vector<Element*> elements() const;
    /// The puck that is running, or a default handle.
    Puck active_puck() const { return scheduler_.active == &scheduler_.host ? Puck{} : scheduler_.active->handle(); }

    /// Its priority, or 0.
    int active_priority() const { return scheduler_.active->priority; }
    /// Whether the caller is a puck that may wait, rather than a callback, a hook or a condition.
    bool in_puck() const { return scheduler_.mode == detail::Mode::puck; }

    /// For writing elements: a copy of the text that lasts as long as the simulation, and whether it is the first.
    std::pair<const char*, bool> keep_text(std::string text) const;
    /// The start of every call that may wait, even if it turns out not to. It checks that the
    /// caller is a puck, and throws an interrupt that is due.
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
        record.body = &live<Closure>;
        return scheduler_.launch(record, options);
    }
    /// The lives of as many pucks in a row as bring this type of closure to the record. Returning after a switch of
    /// stacks would cost a mispredicted branch for each.
    template <class Closure>
    static void live(detail::Record& record) noexcept {
        do {
            try {
                const auto destroy = [](Closure* finished) { finished->~Closure(); };
                const std::unique_ptr<Closure, decltype(destroy)> owned{static_cast<Closure*>(record.closure), destroy};
                if (!record.cancelled) (*owned)();
            } catch (...) {
                record.scheduler->take_exception_of_puck();
            }
            detail::Scheduler::jump(record.scheduler->finish(record));
        } while (record.body == &live<Closure>);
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

/// Has the end of the run keep a copy of its Result, for a caller that does not call `run()` itself.
void keep_result(Simulation& simulation);
/// Null until then.
Result* kept_result(Simulation& simulation);
/// Where the model's tables of records find out whether they are wanted. Null if they are not.
Recorder*& recorder_of(Simulation& simulation);

}  // namespace detail
}  // namespace pucksim
