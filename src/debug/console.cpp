#include <pucksim/debug/debugger.hpp>

#include <fmt/format.h>

#include <iostream>

#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>
#include <pucksim/text/one_line.hpp>

#include "fast_forward.hpp"
#include "gdb_link.hpp"

namespace pucksim {
namespace detail {

Console::Console(Simulation& simulation, Session& session)
    : Debugger(simulation, *session.orders, session.history), session_(session), replaying_(session.is_going_back()) {
    orders_.move = Orders::Move::none;
    heeds_breakpoints_ = !replaying_ || session.search;
    for (Breakpoint& breakpoint : breakpoints()) breakpoint.is_untested = breakpoint.was_true = false;
    breakpoints().prime(inspector(session.out));
}

void Console::stop(const std::string& reason) {
    orders_.goal.is_reached = true;
    if (reason_.empty()) reason_ = reason;
}

void Console::on_hit(const Breakpoint& breakpoint, const Happening* happening) {
    // A search may pass a million hits, so their messages are not formatted.
    const bool is_passed = session_.search && !session_.search->is_over;
    if (hit_.empty()) hit_ = is_passed ? "-" : breakpoint.announcement(happening);
}

void Console::on_advance(Time now) {
    history_.note_instant({now, event(), view().fingerprint()});
    Debugger::on_advance(now);
}

void Console::after_event(bool has_diverged) {
    if (!has_diverged) return;
    stop(fmt::format(
        "The model is not deterministic: this run differs from the last by event {1}, and agreed at event {0}. Look "
        "for a static variable, a random number from outside pucksim, or an order that depends on addresses.",
        history_.last_agreed(), event()));
    history_ = {};
}

void Console::handle_hit() {
    std::optional<Search>& search = session_.search;
    const RunPoint here{event(), clock()};
    const bool is_searching = search && !search->is_over;
    if (is_searching && here >= search->limit) stop("");
    if (hit_.empty()) return;
    if (is_searching && here < search->limit && here > RunPoint{}) search->found = here;
    if (!search || (search->is_over && here >= search->found)) stop(hit_);
    hit_.clear();
}

bool Console::wants_pause() {
    Debugger::wants_pause();
    if (is_alarm_due()) return false;
    handle_hit();
    if (CtrlC::take()) stop("Paused.");
    Goal& goal = orders_.goal;
    if (!goal.is_reached && !replaying_ && session_.replica && session_.replica->has_caught_up(event(), clock())) {
        goal.after = clock();
        session_.replica->hand_back();
    }
    return goal.is_reached;
}

/// Starts the second replay of a search, unless the first was interrupted.
void Console::end_search() {
    std::optional<Search>& search = session_.search;
    if (search && !search->is_over && reason_.empty()) {
        search->is_over = true;
        session_.may_skip_to = search->found ? search->found->first : 0;
        order(Orders::Move::back, search->found ? Goal{} : Goal{.event = 0});
        leave_run();
    }
    if (search && !search->found && reason_.empty()) reason_ = "No breakpoint stops the run before that.";
    search.reset();
    session_.muting.reset();
}

void Console::say(const std::string& text) const {
    if (!text.empty()) session_.out << one_line(text) << '\n';
}

void Console::say_where() {
    say(std::exchange(reason_, {}));
    say(whereabouts());
    if (has_just_waited()) inspector(session_.out).list(last_site(), 0);
}

void Console::take_commands() {
    const Prompt::Completer completer = [this](const std::string& before) { return completions(*this, before); };
    for (orders_.move = Orders::Move::none; orders_.move == Orders::Move::none;) {
        session_.out.flush();
        auto line = session_.replica ? session_.replica->read(completer) : session_.prompt.read(completer);
        const std::string last_move = std::exchange(session_.last_move, {});
        if (line && session_.prompt.on_terminal() && line->find_first_not_of(" \t") == std::string::npos)
            line = last_move;
        try {
            if (execute_command(*this, line.value_or("quit"), session_.out)) session_.last_move = *line;
        } catch (const BadCommand& problem) {
            say(problem.what());
        }
    }
    session_.out.flush();
    session_.may_skip_to = session_.is_going_back() ? orders_.goal.event : 0;
    if (orders_.move != Orders::Move::back_to_breakpoint) return;
    session_.search = Search{{is_over_ ? Goal{}.event : event(), clock()}};
    orders_.move = Orders::Move::back;
}

void Console::go_back_in_replica() {
    // The breakpoints of another debugger, such as gdb, would not work in a forked copy.
    while (session_.is_going_back() && !session_.replica && !is_under_debugger() && sandbox::is_complete()) {
        const bool went_well = Replica::branch(session_, is_over_ ? Goal{}.event : event(), clock());
        if (session_.replica) return;
        session_.search.reset();
        if (went_well) return;
        say_where();
        take_commands();
    }
}

void Console::leave_run() {
    is_over_ = true;
    if (!session_.muting) session_.muting.emplace();
    throw LeaveRun{};
}

void Console::interact() {
    replaying_ = false;
    heeds_breakpoints_ = true;
    take_commands();
    go_back_in_replica();
    if (session_.is_going_back()) leave_run();
    if (session_.replica && (is_over_ || session_.is_quitting())) session_.replica->hand_back();
    if (session_.is_quitting()) leave_run();
    if (!is_over_) breakpoints().prime(inspector(session_.out));
}

void Console::on_pause() {
    end_search();
    say_where();
    interact();
}

void Console::on_over(const std::exception_ptr&) {
    if (!session_.search) {
        if (replaying_ && event() < orders_.goal.event && reason_.empty()) {
            reason_ = "The model is not deterministic: this run ended sooner than the last.";
            history_ = {};
        }
        stop(hit_);
    }
    end_search();
    say(std::exchange(reason_, {}));
    say(ending());
    interact();
}

}  // namespace detail

bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options, std::istream& in,
           std::ostream& out) {
    detail::Session session{in, out};
    do {
        try {
            Simulation simulation{options};
            const detail::FastForward replay{simulation, session,
                                             session.history.milestones_before(std::exchange(session.may_skip_to, 0))};
            model(simulation);
        } catch (...) {
            if (!session.is_quitting() && !session.is_going_back() && !session.replica) throw;
        }
    } while (session.is_going_back());
    if (session.replica) session.replica->hand_back();
    return !session.is_quitting();
}

bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options) {
    if (!detail::is_driven_by_gdb()) return debug(model, options, std::cin, std::cout);
    Simulation simulation{options};
    model(simulation);
    return true;
}

}  // namespace pucksim
