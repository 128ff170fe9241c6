#include <pucksim/debug/debugger.hpp>

#include <fmt/ostream.h>

#include <iostream>

#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>
#include <pucksim/text/one_line.hpp>

#include "fast_forward.hpp"

namespace pucksim {
namespace detail {

Debugger::Alarm::Alarm(Debugger& owner) : Action(owner.simulation()), debugger(owner) { make_foremost(); }

void Debugger::Alarm::fire() {
    if (debugger.goal_.time == debugger.clock()) debugger.stop();
    if (const auto hit = debugger.session_.breakpoints.hit_at(debugger.clock())) debugger.stop(*hit);
}

Debugger::Debugger(Simulation& simulation, Session& session)
    : Narrator(simulation), session_(session), last_event_(event()) {
    session.history.rewind(event());
    goal_.event = std::exchange(session.replay_to, std::nullopt).value_or(0);
    replaying_ = goal_.event > 0;
    stopping_ = !replaying_;
}

void Debugger::stop(const std::string& reason) {
    stopping_ = true;
    if (!reason.empty() && reasons_.empty()) reasons_ = reason;
}

void Debugger::on_happening(const Happening& happening) {
    // Those that run inside a cancellation belong to the event of the puck that cancelled them.
    const bool begins = happening.kind == Kind::run || happening.kind == Kind::callback;
    if (begins && event() == last_event_ + 1) {
        last_puck_ = happening.puck;
        last_site_ = happening.site;
    }
    if (begins && goal_.puck != 0 && happening.puck.id() == goal_.puck) stop();
    if (happening.kind == Kind::finish && happening.puck == last_puck_) {
        last_name_ = last_puck_.name();
        last_site_ = last_puck_.site();
    }
    if (replaying_ || session_.breakpoints.empty()) return;
    if (const auto hit = session_.breakpoints.hit_by(happening)) stop(*hit);
}

void Debugger::on_advance(Time now) {
    session_.history.note_instant({now, event(), view().fingerprint()});
    if (goal_.next_time && now > goal_.after) stop();
}

void Debugger::after_event() {
    last_event_ = event();
    last_event_time_ = clock();
    if (event() >= goal_.event) stop();
    if (session_.history.agrees(event(), view().fingerprint())) return;
    stop(fmt::format(
        "The model is not deterministic: this run differs from the last by event {1}, and agreed at event {0}. Look "
        "for a static variable, a random number from outside pucksim, or an order that depends on addresses.",
        session_.history.last_agreed(), event()));
    session_.history = {};
}

bool Debugger::wants_pause() {
    if (event() != last_event_) after_event();
    if (CtrlC::take()) stop("Paused.");
    // With the alarm due, the clock is where it should stop but the reason has yet to be given.
    if (alarm_.pending() && alarm_.remaining() == 0) return false;
    if (!stopping_ && !replaying_ && session_.replica && session_.replica->has_caught_up(event(), clock()))
        session_.replica->hand_back(goal_, clock());
    return stopping_;
}

void Debugger::say_where() {
    const auto say = [this](const std::string& text) { fmt::print(session_.out, "{}\n", one_line(text)); };
    if (!reasons_.empty()) say(std::exchange(reasons_, {}));
    if (event() == 0 || clock() != last_event_time_)
        return say(fmt::format("event {}, time {}: nothing has run at this time yet", event(), to_string(clock())));
    const std::string start = fmt::format("event {}, time {}: ", event(), to_string(clock()));
    if (!last_puck_)
        say(fmt::format("{}a callback has run ({})", start, last_site().text()));
    else if (last_puck_.finished())
        return say(fmt::format("{}{}#{} has finished", start, last_name_, last_puck_.id()));
    else
        say(fmt::format("{}{} waits for {} ({})", start, last_puck_.label(), last_puck_.waiting_for(),
                        last_site().text()));
    Inspector{simulation(), session_.out}.list(last_site(), 0);
}

void Debugger::take_commands() {
    const Prompt::Completer completer = [this](const std::string& before) { return completions(*this, before); };
    for (moving_ = false; !moving_;) {
        session_.out.flush();
        const auto line = session_.replica ? session_.replica->read(completer) : session_.prompt.read(completer);
        try {
            line ? obey(*this, *line) : quit();
        } catch (const BadCommand& problem) {
            fmt::print(session_.out, "{}\n", one_line(problem.what()));
        }
    }
    session_.out.flush();
}

void Debugger::go_back_in_replica() {
    // Another debugger's breakpoints would not follow into a copy.
    while (session_.replay_to && !session_.replica && !is_under_debugger() && sandbox::is_complete()) {
        const std::optional<Goal> goal = Replica::branch(session_, is_over_ ? Goal{}.event : event(), clock());
        if (session_.replica) return;
        session_.replay_to.reset();
        if (goal) {
            goal_ = *goal;
        } else {
            say_where();
            take_commands();
        }
    }
}

void Debugger::converse() {
    alarm_.cancel();
    replaying_ = stopping_ = false;
    take_commands();
    go_back_in_replica();
    if (session_.replica && !session_.replay_to && (is_over_ || session_.quitting)) session_.replica->hand_back({}, {});
    if (!session_.quitting && !session_.replay_to) return set_alarm();
    is_over_ = true;
    session_.mute();
    throw LeaveRun{};
}

void Debugger::on_pause() {
    session_.unmute();
    say_where();
    converse();
}

void Debugger::stop_for_good(const std::string& news) {
    if (std::exchange(is_over_, true)) return;
    session_.unmute();
    if (event() != last_event_) after_event();
    if (replaying_ && event() < goal_.event && reasons_.empty()) {
        reasons_ = "The model is not deterministic: this run ended sooner than the last.";
        session_.history = {};
    }
    if (!reasons_.empty()) fmt::print(session_.out, "{}\n", one_line(std::exchange(reasons_, {})));
    fmt::print(session_.out, "event {}, time {}: {}\n", event(), to_string(clock()), news);
    converse();
}

void Debugger::on_error(const std::exception_ptr& error) {
    std::string text = "an exception that is no std::exception";
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& known) {
        text = known.what();
    } catch (...) {
    }
    const bool puck_threw = event() != last_event_ && last_puck_ && last_puck_.finished();
    stop_for_good(fmt::format(
        "the run has failed{}: {}",
        puck_threw ? fmt::format(" in {}#{}, after {}", last_name_, last_puck_.id(), last_site_.text()) : "",
        one_line(text)));
}

void Debugger::on_end() {
    if (is_over_) return;
    alarm_.cancel();
    const std::vector<Puck> deadlock = view().deadlock_from({});
    if (!deadlock.empty())
        return stop_for_good("the run has ended in a deadlock. Try: why " + one_line(deadlock.front().label()));
    stop_for_good(view().has_stalled()
                      ? fmt::format("nothing can move, and pucks still wait ({}). Try: pucks", view().held_up().size())
                      : "the run has ended");
}

void Debugger::set_alarm() {
    const Time time = std::min(goal_.time, session_.breakpoints.next_time_after(std::max(clock(), goal_.after)));
    if (time != Time::never() && !is_over_) alarm_.schedule_in_background(time - clock());
}

void Debugger::move(const Goal& goal) {
    if (is_over_) throw BadCommand("The run is over. You can look, go 'back', 'continue' to its report, or 'quit'.");
    goal_ = goal;
    moving_ = true;
}

void Debugger::step(std::uint64_t count) { move({.event = event() + count}); }
void Debugger::follow(Puck puck) { move({.puck = puck.id()}); }
void Debugger::advance() { move({.next_time = true}); }

void Debugger::run_until(Time time) {
    if (time <= clock())
        throw BadCommand(
            fmt::format("The time is already {}. To go backwards, use 'back' or 'goto'.", to_string(clock())));
    move({.time = time});
}

void Debugger::resume() {
    goal_ = {};
    moving_ = true;
}

void Debugger::go_to(std::uint64_t target) {
    if (target > event()) return move({.event = target});
    session_.replay_to = target;
    session_.may_fast_forward = true;
    moving_ = true;
}

void Debugger::back(std::uint64_t count) {
    // If the clock has moved on since the last event, or the run has ended, the first step back is to just after it.
    const bool is_beyond = clock() != last_event_time_ || (is_over_ && !view().has_failed());
    if (event() == 0 && !is_beyond && !is_over_) throw BadCommand("This is the start.");
    go_to(session_.history.before(event(), is_beyond ? count - 1 : count));
}

void Debugger::quit() { session_.quitting = moving_ = true; }

}  // namespace detail

bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options, std::istream& in,
           std::ostream& out) {
    detail::Session session{in, out};
    do {
        const bool may_skip = std::exchange(session.may_fast_forward, false);
        try {
            Simulation simulation{options};
            const detail::FastForward replay{simulation, session,
                                             session.history.milestones_before(may_skip ? *session.replay_to : 0)};
            model(simulation);
        } catch (...) {
            if (!session.quitting && !session.replay_to && !session.replica) throw;
        }
    } while (session.replay_to);
    if (session.replica) session.replica->hand_back({}, {});
    return !session.quitting;
}

bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options) {
    return debug(model, options, std::cin, std::cout);
}

}  // namespace pucksim
