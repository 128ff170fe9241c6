#pragma once

#include <concepts>
#include <type_traits>

#include <pucksim/kernel/delay_list.hpp>
#include <pucksim/kernel/wait.hpp>

namespace pucksim {
namespace detail {

/// While this lives, reads are recorded, and writes and waits are errors.
class TestingCondition {
public:
    explicit TestingCondition(Scheduler& scheduler) : scheduler_(scheduler) {
        scheduler.mode = Mode::condition;
        scheduler.alone_until = 0;
        scheduler.reads.clear();
        scheduler.alarm = Scheduler::never;
        scheduler.clock_was_read = false;
    }
    TestingCondition(const TestingCondition&) = delete;
    TestingCondition& operator=(const TestingCondition&) = delete;
    ~TestingCondition() { scheduler_.mode = Mode::puck; }

private:
    Scheduler& scheduler_;
};

class ConditionWait : public Wait {
public:
    /// Joins the delay lists of what `condition` has just read.
    template <class Condition>
    ConditionWait(Scheduler& scheduler, Condition& condition)
        : Wait(scheduler.simulation),
          condition_(&condition),
          test_([](void* erased) -> bool { return static_cast<bool>((*static_cast<Condition*>(erased))()); }) {
        follow_reads();
    }

    /// Ends the wait if the condition is true now.
    bool retest();
    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    std::vector<const DelayList*> delay_lists() const override;

protected:
    void withdraw() override;

private:
    friend class DelayList;

    void follow_reads();
    void follow_other_reads();
    void drop(Watch*& watch);

    void* condition_;
    bool (*test_)(void*);
    Watch* watches_ = nullptr;
    std::int64_t alarm_ = Scheduler::never;
};

template <class Condition>
[[gnu::always_inline]] inline bool is_true_now(Scheduler& scheduler, Condition& condition) {
    const TestingCondition testing{scheduler};
    return static_cast<bool>(condition());
}

template <class Condition>
[[gnu::always_inline]] inline bool wait_for_condition(Condition condition, Site site) {
    Scheduler& scheduler = current_scheduler(site);
    scheduler.enter(site);
    return is_true_now(scheduler, condition) || ConditionWait{scheduler, condition}.block();
}

template <class Condition>
[[gnu::always_inline]] inline bool wait_for_condition(Condition condition, Delay patience) {
    Scheduler& scheduler = current_scheduler(patience.site());
    scheduler.simulation.begin_wait(patience.site(), patience.time());
    return is_true_now(scheduler, condition) || ConditionWait{scheduler, condition}.block_for(patience.time());
}

void depend_on_polling();

template <class Condition>
auto polled(Condition& condition) {
    return [&condition] {
        if (condition()) return true;
        depend_on_polling();
        return false;
    };
}

template <class T>
constexpr bool check_condition() {
    static_assert(std::is_invocable_v<T&>,
                  "a condition must be a function, so that it can be tested again: write [&] { return x > 3; }");
    return std::is_invocable_v<T&>;
}

}  // namespace detail

/// Returns once `condition` is true, and at once if it already is. The condition is tested again whenever a Control or
/// an element that it read changes, and at each time that it passed to `reached`.
template <class Condition>
requires(!detail::TimeLike<Condition>)
    [[gnu::always_inline]] inline void wait_until(Condition condition, Site site = Site::here()) {
    if constexpr (detail::check_condition<Condition>()) detail::wait_for_condition(std::move(condition), site);
}

/// False if `patience` ran out first.
template <class Condition>
[[nodiscard, gnu::always_inline]] inline bool wait_until(Condition condition, detail::Delay patience) {
    if constexpr (detail::check_condition<Condition>())
        return detail::wait_for_condition(std::move(condition), patience);
    return false;
}

/// For a condition on plain variables. It is tested again at the end of each instant, before time-outs.
template <class Condition>
void wait_until_polled(Condition condition, Site site = Site::here()) {
    if constexpr (detail::check_condition<Condition>()) detail::wait_for_condition(detail::polled(condition), site);
}

template <class Condition>
[[nodiscard]] bool wait_until_polled(Condition condition, detail::Delay patience) {
    if constexpr (detail::check_condition<Condition>())
        return detail::wait_for_condition(detail::polled(condition), patience);
    return false;
}

/// Whether the clock has reached `time`. In a condition, it also wakes the puck at exactly that time.
inline bool reached(Time time, Site site = Site::here()) {
    detail::Scheduler& scheduler = detail::current_scheduler(site);
    scheduler.clock_was_read = true;
    if (time.ticks() <= scheduler.now) return true;
    scheduler.alarm = std::min(scheduler.alarm, time.ticks());
    return false;
}

}  // namespace pucksim
