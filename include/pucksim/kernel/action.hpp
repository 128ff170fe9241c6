#pragma once

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// An event without a stack, for writing elements: derive, override `fire`, and schedule it as often as needed.
/// `fire` runs on whichever stack is at hand, and must not wait. Models use `Simulation::schedule`.
class Action : public detail::Event {
public:
    explicit Action(Simulation& simulation, Stage at = Stage::normal) : scheduler_(detail::scheduler_of(simulation)) {
        kind = Kind::action;
        stage = at;
    }
    Action(const Action&) = delete;
    Action& operator=(const Action&) = delete;
    virtual ~Action() { cancel(); }

    /// Each of these replaces an earlier scheduling.
    [[gnu::always_inline]] void schedule_in(Delay delay) {
        cancel();
        scheduler_.schedule(*this, scheduler_.time_after(delay.time().ticks(), delay.site()));
    }
    /// Runs as soon as the active puck waits, ahead of everything else in its stage.
    void schedule_next() {
        cancel();
        scheduler_.make_first(*this, first_rank(stage));
    }
    /// For what repeats for ever: it keeps a run with no `until` going only while `needed()`.
    void schedule_in_background(Delay delay) {
        cancel();
        scheduler_.schedule_in_background(*this, scheduler_.time_after(delay.time().ticks(), delay.site()));
    }
    void cancel() {
        if (pending()) scheduler_.unschedule(*this);
    }
    bool pending() const { return place != Place::nowhere; }
    Time remaining() const { return Time::from_ticks(pending() && place != Place::chain ? rank - scheduler_.now : 0); }

    /// Whether any event of that stage, or an earlier one, has yet to run at this time.
    bool others_are_due(Stage by) const {
        return !scheduler_.chain.empty() && scheduler_.chain.front().rank < first_rank(by) + rank_step;
    }

    virtual void fire() = 0;
    virtual bool needed() const { return true; }
    /// For one in the background: whether it ends something by calling the model, so that any waiter may gain by it.
    virtual bool may_wake_anyone() const { return false; }
    /// For the debugger's lists.
    virtual std::string describe() const { return "an action"; }
    /// The puck on whose behalf it was scheduled, if any.
    virtual Puck puck() const { return {}; }
    /// The line of the model that errors in `fire` should name.
    virtual Site site() const { return {}; }

protected:
    Simulation& host() const { return scheduler_.simulation; }
    Time present() const { return Time::from_ticks(scheduler_.now); }

private:
    friend class Reminder;
    friend class Wait;
    friend class detail::DelayList;

    detail::Scheduler& scheduler_;
};

}  // namespace pucksim
