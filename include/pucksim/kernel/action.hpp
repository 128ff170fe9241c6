#pragma once

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// An event without a stack, for authors of elements. Derive from it, override `fire`, and schedule it as often as
/// needed. `fire` runs on the stack of whichever puck ran last, so it must not wait. A model uses
/// `Simulation::schedule` instead.
class Action : public detail::Event {
public:
    explicit Action(Simulation& simulation, Stage at = Stage::normal) : scheduler_(detail::scheduler_of(simulation)) {
        kind = Kind::action;
        stage = at;
    }
    Action(const Action&) = delete;
    Action& operator=(const Action&) = delete;
    virtual ~Action() { cancel(); }

    /// Schedules `fire` after the delay. Each way of scheduling replaces any earlier scheduling of this action.
    [[gnu::always_inline]] void schedule_in(Delay delay) {
        cancel();
        scheduler_.schedule(*this, scheduler_.time_after(delay.time().ticks(), delay.site()));
    }
    /// Schedules `fire` for when the active puck next waits, ahead of everything else in the action's stage.
    void schedule_next() {
        cancel();
        scheduler_.make_first(*this, first_rank(stage));
    }
    /// Schedules something that repeats for ever, such as a change of shift. Such a background action keeps a run that
    /// has no `until` going only while `needed()` is true.
    void schedule_in_background(Delay delay) {
        cancel();
        scheduler_.schedule_in_background(*this, scheduler_.time_after(delay.time().ticks(), delay.site()));
    }
    void cancel() {
        if (pending()) scheduler_.unschedule(*this);
    }
    bool pending() const { return place != Place::nowhere; }
    /// Returns the time until the action fires, or 0 if it is not scheduled.
    Time remaining() const { return Time::from_ticks(pending() && place != Place::chain ? rank - scheduler_.now : 0); }

    /// Returns whether any event of the stage `by`, or of an earlier stage, has yet to run at the current time.
    bool others_are_due(Stage by) const {
        return !scheduler_.chain.empty() && scheduler_.chain.front().rank < first_rank(by) + rank_step;
    }

    virtual void fire() = 0;
    /// For a background action: whether the run has to go on until it has fired.
    virtual bool needed() const { return true; }
    /// For a background action: whether firing calls the model's own code, which could let any waiting puck go on.
    virtual bool may_wake_anyone() const { return false; }
    /// Returns the text that stands for the action in the debugger's lists.
    virtual std::string describe() const { return "an action"; }
    /// Returns the puck on whose behalf the action was scheduled, if there is one.
    virtual Puck puck() const { return {}; }
    /// Returns the line of the model that an error in `fire` should name.
    virtual Site site() const { return {}; }

protected:
    /// Returns the simulation that the action belongs to.
    Simulation& host() const { return scheduler_.simulation; }
    /// Returns the simulated time.
    Time present() const { return Time::from_ticks(scheduler_.now); }

private:
    friend class Reminder;
    friend class Wait;
    friend class detail::DelayList;

    detail::Scheduler& scheduler_;
};

}  // namespace pucksim
