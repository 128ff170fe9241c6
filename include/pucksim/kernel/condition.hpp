#pragma once

#include <pucksim/kernel/detail/condition_wait.hpp>

namespace pucksim {
/// Waits until `condition` is true, and returns at once if it is true already. The condition is tested again whenever a
/// Control or an element that it read changes, and at each time that it passed to `reached`.
template <class Condition>
requires(!detail::TimeLike<Condition>)
    [[gnu::always_inline]] inline void wait_until(Condition condition, Site site = Site::here()) {
    if constexpr (detail::check_condition<Condition>()) detail::wait_for_condition(std::move(condition), site);
}

/// Waits for the condition for at most `patience`. Returns false if the time ran out first.
template <class Condition>
[[nodiscard, gnu::always_inline]] inline bool wait_until(Condition condition, Delay patience) {
    if constexpr (detail::check_condition<Condition>())
        return detail::wait_for_condition(std::move(condition), patience);
    return false;
}

/// Waits for a condition that reads plain variables. It is tested again at the end of each instant, before time-outs.
template <class Condition>
void wait_until_polled(Condition condition, Site site = Site::here()) {
    if constexpr (detail::check_condition<Condition>()) detail::wait_for_condition(detail::polled(condition), site);
}

/// Does the same for at most `patience`. Returns false if the time ran out first.
template <class Condition>
[[nodiscard]] bool wait_until_polled(Condition condition, Delay patience) {
    if constexpr (detail::check_condition<Condition>())
        return detail::wait_for_condition(detail::polled(condition), patience);
    return false;
}

/// Returns whether the clock has reached `time`. Inside a condition, it also wakes the puck at exactly that time.
inline bool reached(Time time, Site site = Site::here()) {
    detail::Scheduler& scheduler = detail::current_scheduler(site);
    if (scheduler.mode == detail::Mode::condition && scheduler.reads.empty()) detail::depend_on_clock();
    if (time.ticks() <= scheduler.now) return true;
    scheduler.alarm = std::min(scheduler.alarm, time.ticks());
    return false;
}

}  // namespace pucksim
