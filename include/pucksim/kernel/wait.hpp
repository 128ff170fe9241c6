#pragma once

#include <string>
#include <vector>

#include <pucksim/kernel/action.hpp>

namespace pucksim {

class Element;

/// What stands between a wait and its end, for finding deadlocks.
struct Obstacles {
    std::vector<const Element*> elements{};
    std::vector<Puck> pucks{};
};

/// One blocking call, for writing elements. It lives on the waiting puck's stack: call `Simulation::begin_wait`, put
/// the wait in the element's line, and `block`. It ends exactly once: by `grant`, or else through `withdraw`.
class Wait {
public:
    explicit Wait(Simulation& simulation) : record_(*detail::scheduler_of(simulation).active) {}
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;

    Puck puck() const { return record_.handle(); }
    int priority() const { return record_.priority; }
    bool pending() const { return outcome_ == detail::Outcome::pending; }

    /// True if granted. Throws Interrupt or Cancelled.
    [[gnu::always_inline]] bool block() {
        detail::Scheduler& scheduler = *record_.scheduler;
        record_.wait = this;
        detail::Scheduler::jump(record_.disturbed ? scheduler.await_disturbed(record_) : scheduler.hand_over(record_));
        record_.wait = nullptr;
        if (record_.disturbed) [[unlikely]]
            scheduler.deliver(record_, 0);
        return outcome_ == detail::Outcome::granted;
    }
    /// False if the time ran out. A patience of 0 lasts to the end of this instant.
    [[gnu::always_inline]] bool block_for(Time patience) {
        TimeOut time_out{*this, patience};
        return block();
    }
    /// For a call that cannot return without its grant.
    [[gnu::always_inline]] void block_until_granted() {
        if (!block()) [[unlikely]]
            cannot_return();
    }

    /// Makes the puck ready. The element has taken the wait out of its line, and committed what it asked for.
    [[gnu::always_inline]] inline void grant();
    /// As `grant`, to the front of the chain.
    void grant_first();
    /// Ends a pending wait as its time-out would. One that `moves_on` is not counted as having given up.
    void end_early(bool moves_on = false);
    /// The element is being destroyed: `withdraw` and `pass_on` will not be called.
    void orphan() { orphaned_ = true; }

    /// Completes "waits for ...".
    virtual std::string describe() const = 0;
    virtual void list_obstacles(Obstacles&) const {}
    /// For the debugger: the lines in which it stands.
    virtual std::vector<std::pair<const Element*, const Ranked*>> places() const { return {}; }
    virtual bool is_dormant() const { return false; }
    /// Whether it is under way, as a ride on a running belt is, and needs no puck to act.
    virtual bool ends_by_itself() const { return false; }
    /// Whether the puck is only idle, as a server is that waits for its next item.
    virtual bool awaits_work() const { return false; }
    virtual void on_priority_change() {}
    const Action* time_out() const { return time_out_; }
    /// It has a patience, but no time at which that runs out.
    bool is_open_ended() const { return is_open_ended_; }

protected:
    ~Wait() = default;

    bool timed_out() const { return outcome_ == detail::Outcome::timed_out; }
    bool moves_on() const { return moves_on_; }
    bool orphaned() const { return orphaned_; }
    /// The wait has ended without a grant: leave the line, and look again at those behind.
    virtual void withdraw() = 0;
    /// The wait was granted, but an interrupt or a cancellation came before the puck ran: give the grant to another.
    virtual void pass_on() {}

    /// The run is over, and its pucks are being unwound.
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

/// The one routine that ends a wait.
[[gnu::always_inline]] inline void detail::Scheduler::end_wait(Wait& wait, Outcome outcome) {
    Record& waiter = wait.record_;
    wait.outcome_ = outcome;
    if (wait.time_out_ != nullptr) wait.time_out_->cancel();
    const bool is_condition = std::exchange(waiter.kind, Event::Kind::resume) == Event::Kind::retest;
    // A condition that has been found true is at the head of the chain, and runs straight away.
    if (!is_condition || outcome != Outcome::granted) {
        unschedule(waiter);
        make_ready(waiter);
    }
    if ((is_condition || outcome != Outcome::granted) && !wait.orphaned_) wait.withdraw();
}

[[gnu::always_inline]] inline void Wait::grant() { record_.scheduler->end_wait(*this, detail::Outcome::granted); }

}  // namespace pucksim
