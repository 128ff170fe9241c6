#pragma once

#include <concepts>
#include <type_traits>

#include <pucksim/kernel/detail/delay_list.hpp>
#include <pucksim/kernel/wait.hpp>

namespace pucksim::detail {

/// While this object exists, reads of Controls and elements are noted, and writes and waits are errors.
class TestingCondition {
public:
    explicit TestingCondition(Scheduler& scheduler) : scheduler_(scheduler) {
        scheduler.mode = Mode::condition;
        scheduler.stop_running_alone();
        scheduler.reads.clear();
        scheduler.alarm = Scheduler::never;
    }
    TestingCondition(const TestingCondition&) = delete;
    TestingCondition& operator=(const TestingCondition&) = delete;
    ~TestingCondition() { scheduler_.mode = Mode::puck; }

private:
    Scheduler& scheduler_;
};

/// The common part of a waiting condition and a Reminder. Its event is made ready when something that its test has read
/// changes, or at a time that the test passed to `reached`.
class Reader {
public:
    /// Runs the test outside any event and without changing any list. Returns the test's result.
    bool would_go_on(Scheduler& scheduler);
    /// For a reader whose test is true although nothing woke it. Returns false if the passing of time explains that, as
    /// when the test reads a mean over time, and true if a wake-up was missed.
    bool was_missed(Scheduler& scheduler);
    /// Joins the delay lists of whatever the test has just read. Leaves all other delay lists, unless `keeps_earlier`.
    void follow(Scheduler& scheduler, Event& event, bool keeps_earlier = false);
    void leave_lists(Scheduler& scheduler);
    bool starts_with(const Watch& watch) const { return watches_ == &watch; }
    static Reader& of(Event& event);

    /// The audit (see audit.cpp) uses these two. `complaint` is the error message for a missed wake-up.
    virtual std::string complaint() const = 0;
    virtual bool has_read_now() const { return false; }

protected:
    ~Reader() = default;
    virtual bool test() = 0;

    Watch* watches_ = nullptr;

private:
    void follow_others(Scheduler& scheduler, Event& event, bool keeps_earlier);
    static void drop(Scheduler& scheduler, Watch*& watch);

    std::int64_t tested_at_;
};

class ConditionWait : public Wait, public Reader {
public:
    /// Joins the delay lists of whatever `condition` has just read.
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
    std::string complaint() const override;
    std::vector<const DelayList*> delay_lists() const;

protected:
    void withdraw() override;

private:
    friend class DelayList;

    bool test() final { return test_(condition_); }
    void follow_reads();

    void* condition_;
    bool (*test_)(void*);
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

/// These make the condition under test depend on the polling at the end of each instant, or on the clock alone.
void depend_on_polling();
void depend_on_clock();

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

}  // namespace pucksim::detail
