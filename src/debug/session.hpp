#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include <pucksim/kernel/action.hpp>
#include <pucksim/platform/redirect.hpp>

#include "breakpoints.hpp"
#include "history.hpp"
#include "prompt.hpp"
#include "replica.hpp"

namespace pucksim::detail {

/// What lasts from one replay to the next.
struct Session {
    Session(std::istream& in, std::ostream& answers) : prompt(in), out(answers) {}

    void mute() {
        if (muted_output) return;
        muted_output.emplace(1, Redirect::nowhere);
        muted_errors.emplace(2, Redirect::nowhere);
    }
    void unmute() {
        muted_errors.reset();
        muted_output.reset();
    }

    Prompt prompt;
    std::ostream& out;
    Breakpoints breakpoints;
    History history;
    std::string last_move;
    /// Set while the run is being given up, to start again and stop after this event.
    std::optional<std::uint64_t> replay_to;
    /// Holds for the first attempt at a replay only.
    bool may_fast_forward = false;
    bool quitting = false;
    /// Set in the copy of the process that goes back.
    std::unique_ptr<Replica> replica;
    std::optional<Redirect> muted_output;
    std::optional<Redirect> muted_errors;
};

/// Thrown through the model function to give up a run. It is no std::exception, so that the model lets it pass.
struct LeaveRun {};

/// Attends one run, from its start or from a milestone: it decides where that stops, and takes commands there.
class Debugger final : public Narrator {
public:
    Debugger(Simulation& simulation, Session& session);

    // The commands that move. Each throws BadCommand, or returns with the run set to go on.
    void step(std::uint64_t count);
    void follow(Puck puck);
    void advance();
    void run_until(Time time);
    void resume();
    void go_to(std::uint64_t target);
    void back(std::uint64_t count);
    void quit();

    Simulation& model() const { return simulation(); }
    Session& session() const { return session_; }
    /// The puck that ran last, which may have finished.
    Puck subject() const { return last_puck_; }
    Site last_site() const { return last_puck_.finished() ? last_site_ : last_puck_.site(); }

private:
    /// Stops the clock at a time when nothing of the model's may be due.
    struct Alarm final : Action {
        explicit Alarm(Debugger& owner);
        void fire() override;
        bool needed() const override { return false; }
        Debugger& debugger;
    };

    void on_happening(const Happening& happening) override;
    void on_advance(Time now) override;
    bool wants_pause() override;
    void on_pause() override;
    void on_error(const std::exception_ptr& error) override;
    void on_end() override;

    void move(const Goal& goal);
    void stop(const std::string& reason = "");
    void after_event();
    void set_alarm();
    void say_where();
    void stop_for_good(const std::string& news);
    void converse();
    void take_commands();
    void go_back_in_replica();

    Session& session_;
    Alarm alarm_{*this};
    Goal goal_;
    bool replaying_ = false;
    bool stopping_ = false;
    bool moving_ = false;
    bool is_over_ = false;
    std::string reasons_;

    std::uint64_t last_event_;
    Time last_event_time_;
    Puck last_puck_;
    Site last_site_;
    /// The name of the last puck, if it has finished.
    std::string last_name_;
};

/// Carries out one line that the user typed. Throws BadCommand.
void obey(Debugger& debugger, const std::string& line);
std::vector<std::string> completions(Debugger& debugger, const std::string& before);

}  // namespace pucksim::detail
