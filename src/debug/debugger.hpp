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
    /// The user has seen the clock get this far already.
    Time after{};
    /// The run stops as soon as the event in hand is over.
    bool is_reached = false;
};

/// What the user has asked for. It lies in memory that every copy of the process shares.
struct Orders {
    enum class Move : char { none = ' ', on = '>', back = '<', back_to_breakpoint = '^', quit = '.' };

    /// What the last command has left the front end to do.
    Move move = Move::none;
    Goal goal;
    Breakpoints breakpoints;
};

/// Attends one run and decides where it stops. A front end, which is the console or gdb, derives from it.
class Debugger : public Narrator {
public:
    Debugger(Simulation& simulation, Orders& orders, History& history);

    // The commands that move. Each throws BadCommand, or leaves its orders.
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
    /// With no happening, it is between two events.
    virtual void on_hit(const Breakpoint& breakpoint, const Happening* happening) = 0;
    /// `has_strayed` if an earlier run had another fingerprint here.
    virtual void after_event(bool has_strayed) = 0;
    /// The run is over, and the model is still there.
    virtual void on_over(const std::exception_ptr& error) = 0;

    void on_happening(const Happening& happening) override;
    void on_advance(Time now) override;
    bool wants_pause() override;
    void end_event();
    void order(Orders::Move move, const Goal& goal = {});
    /// Between events: the last has left a line of the model's to show.
    bool has_just_waited() const {
        return event() > 0 && clock() == last_event_time_ && (!last_puck_ || !last_puck_.finished());
    }
    bool is_alarm_due() const { return alarm_time_ == clock(); }

    /// The event and the time, with which the other two begin.
    std::string moment() const;
    std::string whereabouts() const;
    std::string ending() const;

    Orders& orders_;
    History& history_;
    bool heeds_goal_ = true;
    bool heeds_breakpoints_ = true;
    bool is_over_ = false;

private:
    /// Stops the clock at a time when nothing of the model's may be due.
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

/// Carries out one line that the user typed, and tells whether it is one to repeat. Throws BadCommand.
bool obey(Debugger& debugger, const std::string& line, std::ostream& out);
std::vector<std::string> completions(const Debugger& debugger, const std::string& before);

}  // namespace pucksim::detail
