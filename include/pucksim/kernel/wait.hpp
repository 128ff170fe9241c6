#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/action.hpp>

namespace pucksim {

class Element;

/// Lists the elements and pucks that a wait depends on, for finding deadlocks.
struct Obstacles {
    std::vector<const Element*> elements{};
    std::vector<Puck> pucks{};
};

/// One blocking call, for authors of elements. The object lives on the waiting puck's stack. Call
/// `Simulation::begin_wait`, put the wait in the element's line, and call `block`. A wait ends exactly once: either the
/// element calls `grant`, or the scheduler calls `withdraw`.
class Wait {
public:
    explicit Wait(Simulation& simulation) : record_(*detail::scheduler_of(simulation).active) {}
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;

    Puck puck() const { return record_.handle(); }
    int priority() const { return record_.priority; }
    bool pending() const { return outcome_ == detail::Outcome::pending; }

    /// Suspends the puck until the wait ends. Returns true if the wait was granted. Throws Interrupt or Cancelled.
    [[gnu::always_inline]] bool block() {
        detail::Scheduler& scheduler = *record_.scheduler;
        record_.wait = this;
        detail::Scheduler::jump(record_.disturbed ? scheduler.await_disturbed(record_) : scheduler.hand_over(record_));
        record_.wait = nullptr;
        if (record_.disturbed) [[unlikely]]
            scheduler.deliver(record_, 0);
        return outcome_ == detail::Outcome::granted;
    }
    /// Like `block`, but returns false if the time runs out. A patience of 0 lasts to the end of the current instant.
    [[gnu::always_inline]] bool block_for(Time patience) {
        TimeOut time_out{*this, patience};
        return block();
    }
    /// Like `block`, for a call that has no way to return without its grant.
    [[gnu::always_inline]] void block_until_granted() {
        if (!block()) [[unlikely]]
            cannot_return();
    }

    /// Ends the wait and makes the puck ready. The element must first take the wait out of its line, and set aside what
    /// the puck asked for.
    [[gnu::always_inline]] inline void grant();
    /// Like `grant`, but the puck runs before the other ready pucks.
    void grant_first();
    /// Ends a pending wait as its time-out would. With `moves_on`, the puck is not counted as having given up.
    void end_early(bool moves_on = false);
    /// Call this when the element is being destroyed. `withdraw` and `pass_on` will then not be called.
    void orphan() { orphaned_ = true; }

    /// Returns the words that complete "waits for ..." in messages.
    virtual std::string describe() const = 0;
    virtual void list_obstacles(Obstacles&) const {}
    /// Returns each element in whose line the puck stands, with its entry in that line. The debugger uses this.
    virtual std::vector<std::pair<const Element*, const Ranked*>> places() const { return {}; }
    /// Returns the time at which the wait began, if the element keeps it. Messages about a deadlock use this.
    virtual std::optional<Time> waiting_since() const { return {}; }
    virtual bool is_dormant() const { return false; }
    /// Returns whether the wait will end without any puck acting, as a ride on a running belt does.
    virtual bool ends_by_itself() const { return false; }
    /// Returns whether the puck is merely idle, like a server that waits for its next item.
    virtual bool awaits_work() const { return false; }
    virtual void on_priority_change() {}
    const Action* time_out() const { return time_out_; }
    /// Returns whether the wait has a patience that never runs out, such as `give_up_when` without a limit.
    bool is_open_ended() const { return is_open_ended_; }

protected:
    ~Wait() = default;

    bool timed_out() const { return outcome_ == detail::Outcome::timed_out; }
    bool moves_on() const { return moves_on_; }
    bool orphaned() const { return orphaned_; }
    /// Is called when the wait has ended without a grant. Leave the line, and check whether those behind can be served.
    virtual void withdraw() = 0;
    /// Is called if the wait was granted but the puck was interrupted or cancelled before it ran. Give what was granted
    /// to another puck.
    virtual void pass_on() {}

    /// Returns true while the pucks are unwound at the end of the run.
    bool run_has_ended() const { return record_.scheduler->ended; }

private:
    friend class detail::ConditionWait;
    friend class detail::Scheduler;

    struct TimeOut final : Action {
        [[gnu::always_inline]] TimeOut(Wait& limited, Time patience)
            : Action(limited.record_.scheduler->simulation, Stage::time_out), wait(limited) {
            // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): links are set when they are linked.
            if (patience != Time::never()) start(patience);
        }
        [[gnu::always_inline]] ~TimeOut() override = default;
        void start(Time patience);
        void fire() override;
        std::string describe() const override { return "the time-out of " + wait.puck().label(); }
        Site site() const override { return wait.record_.site; }
        Puck puck() const override { return wait.puck(); }

        Wait& wait;
    };

    [[noreturn]] void cannot_return() const;

    detail::Record& record_;
    Action* time_out_ = nullptr;
    detail::Outcome outcome_ = detail::Outcome::pending;
    bool orphaned_ = false;
    bool moves_on_ = false;
    bool is_open_ended_ = false;
};

/// Every wait ends here, whether by a grant, a time-out, an interrupt or a cancellation.
[[gnu::always_inline]] inline void detail::Scheduler::end_wait(Wait& wait, Outcome outcome) {
    Record& waiter = wait.record_;
    wait.outcome_ = outcome;
    if (wait.time_out_ != nullptr) wait.time_out_->cancel();
    const bool is_condition = std::exchange(waiter.kind, Event::Kind::resume) == Event::Kind::retest;
    // A condition that has been found true has just been taken from the head of the chain, and runs straight away.
    if (!is_condition || outcome != Outcome::granted) {
        unschedule(waiter);
        make_ready(waiter);
    }
    if ((is_condition || outcome != Outcome::granted) && !wait.orphaned_) wait.withdraw();
}

[[gnu::always_inline]] inline void Wait::grant() { record_.scheduler->end_wait(*this, detail::Outcome::granted); }

}  // namespace pucksim
