#pragma once

#include <pucksim/kernel/detail/alone.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// Returns the simulation that is running on this thread, or else the last one that was made or run on it.
inline Simulation& this_simulation(Site site = Site::here()) { return detail::current_scheduler(site).simulation; }

/// Returns the simulated time. Inside a condition, use `reached` instead.
inline Time now(Site site = Site::here()) { return detail::current_scheduler(site).time(site); }

/// Returns the calling puck.
Puck this_puck(Site site = Site::here());

/// Waits for `delay`, which is a number, a Time or a `std::chrono` duration. A delay of 0 is a `yield()`.
[[gnu::always_inline]] inline void wait_for(Delay delay) {
    detail::Scheduler& scheduler = detail::current_scheduler(delay.site());
    scheduler.wait_for(
        delay.time().ticks(),
        delay.site(), [&](detail::Record & waiter) __attribute__((always_inline)) { scheduler.deliver(waiter, 0); });
}

/// Like `wait_for`, but an interrupt is returned rather than thrown, which is several times as fast.
[[nodiscard, gnu::always_inline]] inline std::optional<Interrupt> wait_for_or_interrupt(Delay delay) {
    detail::Scheduler& scheduler = detail::current_scheduler(delay.site());
    std::optional<Interrupt> interrupt;
    if (scheduler.active->disturbed) [[unlikely]] {
        scheduler.take_interrupt(interrupt, delay.time().ticks());
        if (interrupt) return interrupt;
    }
    scheduler.wait_for(
        delay.time().ticks(), delay.site(), [&](detail::Record & waiter) __attribute__((always_inline)) {
            scheduler.take_interrupt(interrupt, 0);
            if (!interrupt) scheduler.deliver(waiter, 0);
        });
    return interrupt;
}

/// This overload reads a duration in the unit of the puck's own simulation, even if a nested simulation has another.
template <detail::Duration Length>
[[gnu::always_inline]] inline void wait_for(Length length, Site site = Site::here()) {
    wait_for({length, detail::current_scheduler(site).options.unit, site});
}

/// For authors of elements. Calls `work`, which may wait. Returns false if the puck was cancelled, or if
/// `cut_delay_short` ended a `wait_for` in the work and no inner call of this function has reported that.
template <class Work>
[[nodiscard, gnu::always_inline]] inline bool work_through(Work work, Site site) {
    detail::Record& worker = *detail::current_scheduler(site).active;
    worker.delay_was_cut = false;
    work();
    return !std::exchange(worker.delay_was_cut, false) && !worker.cancelled;
}

/// Does the same for a single `wait_for`.
[[nodiscard, gnu::always_inline]] inline bool work_for(Delay length) {
    return work_through(
        [&]() __attribute__((always_inline)) { wait_for(length); }, length.site());
}

/// Waits until an absolute time, which must not have passed.
template <detail::TimeLike Moment>
[[gnu::always_inline]] inline void wait_until(Moment time, Site site = Site::here()) {
    detail::Scheduler& scheduler = detail::current_scheduler(site);
    scheduler.take(scheduler.sleep_until(detail::as_time(time, site), site));
}

/// Lets the other ready pucks of the caller's priority run first. No time passes.
[[gnu::always_inline]] inline void yield(Site site = Site::here()) {
    detail::Scheduler& scheduler = detail::current_scheduler(site);
    scheduler.take(scheduler.step_back(Stage::normal, site));
}

/// Waits until nothing else can run at the current time, whatever the priorities.
inline void settle(Site site = Site::here()) {
    detail::Scheduler& scheduler = detail::current_scheduler(site);
    scheduler.take(scheduler.step_back(Stage::settle, site));
}

/// Makes the calling puck dormant until another puck or a callback calls `reactivate` on it.
void suspend(Site site = Site::here());
/// Like `suspend`, for at most `patience`. Returns false if the time ran out first.
[[nodiscard]] bool suspend_for(Delay patience);

/// Calls `Simulation::spawn` on the simulation that is running.
template <class Function, class... Arguments>
Puck spawn(const SpawnOptions& options, Function&& function, Arguments&&... arguments) {
    return this_simulation(options.name.site)
        .spawn(options, std::forward<Function>(function), std::forward<Arguments>(arguments)...);
}

template <class Function, class... Arguments>
Puck spawn(detail::PuckName name, Function&& function, Arguments&&... arguments) {
    return spawn(SpawnOptions{name}, std::forward<Function>(function), std::forward<Arguments>(arguments)...);
}

template <detail::PuckBody Function, class... Arguments>
void spawn(const Function&, Arguments&&...) {
    detail::demand_name<Function>();
}

}  // namespace pucksim
