#pragma once

#include <iosfwd>
#include <limits>
#include <optional>
#include <string>

#include <pucksim/kernel/action.hpp>

#include "breakpoints.hpp"
#include "history.hpp"

namespace pucksim::detail {

/// Where the run is to stop next, besides at breakpoints.
struct Goal {
    std::uint64_t event = std::numeric_limits<std::uint64_t>::max();
    /// The id of a puck, or 0.
    std::uint64_t puck = 0;
    bool next_time = false;
    Time time = Time::never();
    /// The user has already seen the clock reach this time.
    Time after{};
    /// The run stops as soon as the current event is over.
    bool is_reached = false;
};

/// Holds what the user has asked for. It lies in memory that every forked copy of the process shares.
struct Orders {
    enum class Move : char { none = ' ', on = '>', back = '<', back_to_breakpoint = '^', quit = '.' };

    /// The move that the last command has asked the front end to make.
    Move move = Move::none;
    Goal goal;
    Breakpoints breakpoints;
};

/// Observes one run and decides where it stops. Each front end, the console and the link to gdb, derives from it.
class Debugger : public Narrator {
public:
    Debugger(Simulation& simulation, Orders& orders, History& history);

    // These are the commands that move the run. Each one either throws BadCommand or writes its request to the Orders.
    void step(std::uint64_t count) { move({.event = event() + count}); }
    void follow(Puck puck) { move({.puck = puck.id()}); }
    void advance() { move({.next_time = true, .after = clock()}); }
    void run_until(Time time);
    void resume() { order(Orders::Move::on); }
    void go_to(std::uint64_t target);
    void back(std::uint64_t count);
    void reverse();
    void quit() { order(Orders::Move::quit); }

    Inspector inspector(std::ostream& out) const { return {simulation(), out}; }
    Breakpoints& breakpoints() const { return orders_.breakpoints; }
    /// The puck that is running or ran last, which may have finished.
    Puck subject() const { return last_puck_; }
    Site last_site() const { return last_puck_.finished() ? last_site_ : last_puck_.site(); }

protected:
    /// Is called when a breakpoint is hit. `happening` is null if the run is between two events.
    virtual void on_hit(const Breakpoint& breakpoint, const Happening* happening) = 0;
    /// `has_diverged` is true if an earlier run had a different fingerprint after this event.
    virtual void after_event(bool has_diverged) = 0;
    /// Is called when the run is over, while the model still exists.
    virtual void on_over(const std::exception_ptr& error) = 0;

    void on_happening(const Happening& happening) override;
    void on_advance(Time now) override;
    bool wants_pause() override;
    void end_event();
    void order(Orders::Move move, const Goal& goal = {});
    /// Between events, returns whether the last event stopped at a line of the model that can be shown.
    bool has_just_waited() const {
        return event() > 0 && clock() == last_event_time_ && (!last_puck_ || !last_puck_.finished());
    }
    bool is_alarm_due() const { return alarm_time_ == clock(); }

    /// Returns the event and the time. The texts of `whereabouts` and `ending` begin with these.
    std::string moment() const;
    std::string whereabouts() const;
    std::string ending() const;

    Orders& orders_;
    History& history_;
    bool heeds_goal_ = true;
    bool heeds_breakpoints_ = true;
    bool is_over_ = false;

private:
    /// Stops the clock at a given time, even if the model has no event then.
    struct Alarm final : Action {
        explicit Alarm(Debugger& owner);
        void fire() override;
        bool needed() const override { return false; }
        Debugger& debugger;
    };

    void on_error(const std::exception_ptr& error) final;
    void on_end() final { on_error(nullptr); }
    void move(const Goal& goal);
    void reach_goal_if(bool is_reached);
    void set_alarm();

    Alarm alarm_{*this};
    Time alarm_time_ = Time::never();
    std::string failure_;

    std::uint64_t last_event_;
    Time last_event_time_;
    Puck last_puck_;
    Site last_site_;
    /// The name of the last puck, if it has finished.
    std::string last_name_;
};

/// Carries out one line that the user typed. Returns whether an empty line should repeat it. Throws BadCommand.
bool execute_command(Debugger& debugger, const std::string& line, std::ostream& out);
std::vector<std::string> completions(const Debugger& debugger, const std::string& before);

}  // namespace pucksim::detail
