#include "debugger.hpp"

#include <fmt/format.h>

#include <iostream>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {

Debugger::Alarm::Alarm(Debugger& owner) : Action(owner.simulation()), debugger(owner) { make_foremost(); }

void Debugger::Alarm::fire() {
    const Time time = std::exchange(debugger.alarm_time_, Time::never());
    debugger.reach_goal_if(debugger.orders_.goal.time == time);
    for (const Breakpoint& breakpoint : debugger.breakpoints())
        if (debugger.heeds_breakpoints_ && breakpoint.kind == Breakpoint::Kind::time && breakpoint.time == time)
            debugger.on_hit(breakpoint, nullptr);
}

Debugger::Debugger(Simulation& simulation, Orders& orders, History& history)
    : Narrator(simulation), orders_(orders), history_(history), last_event_(event()) {
    history.rewind(event());
}

void Debugger::reach_goal_if(bool is_reached) {
    if (is_reached && heeds_goal_) orders_.goal.is_reached = true;
}

void Debugger::on_happening(const Happening& happening) {
    // Pucks that run inside a cancellation belong to the event of the puck that cancelled them.
    const bool begins = happening.kind == Kind::run || happening.kind == Kind::callback;
    if (begins && event() == last_event_ + 1) {
        last_puck_ = happening.puck;
        last_site_ = happening.site;
    }
    reach_goal_if(begins && happening.puck && happening.puck.id() == orders_.goal.puck);
    if (happening.kind == Kind::finish && happening.puck == last_puck_) {
        last_name_ = last_puck_.name();
        last_site_ = last_puck_.site();
    }
    // A front end may stop inside `on_hit`, where the user may delete breakpoints.
    for (auto next = breakpoints().begin(); next < breakpoints().end() && heeds_breakpoints_; ++next)
        if (next->is_hit_by(happening)) on_hit(*next, &happening);
}

void Debugger::on_advance(Time now) { reach_goal_if(orders_.goal.next_time && now > orders_.goal.after); }

void Debugger::end_event() {
    if (std::exchange(last_event_, event()) == event()) return;
    last_event_time_ = clock();
    after_event(!history_.agrees(event(), view().fingerprint()));
}

bool Debugger::wants_pause() {
    end_event();
    // The clock has reached the time to stop at, but the alarm has yet to fire and give the reason.
    if (is_alarm_due()) return false;
    reach_goal_if(event() >= orders_.goal.event);
    for (Breakpoint& condition : breakpoints())
        if (heeds_breakpoints_ && (std::exchange(condition.is_untested, false) || condition.follows_tank) &&
            condition.becomes_true(figure_of(condition, inspector(std::cout))))
            on_hit(condition, nullptr);
    set_alarm();
    return heeds_goal_ && orders_.goal.is_reached;
}

void Debugger::set_alarm() {
    const Goal& goal = orders_.goal;
    Time time = heeds_goal_ && goal.time > clock() ? goal.time : Time::never();
    if (heeds_breakpoints_) time = std::min(time, breakpoints().next_time_after(std::max(clock(), goal.after)));
    for (const Breakpoint& condition : breakpoints())
        if (heeds_breakpoints_ && condition.follows_tank)
            time = std::min(time, next_crossing(condition, inspector(std::cout), clock()));
    if (std::exchange(alarm_time_, time) == time) return;
    time == Time::never() ? alarm_.cancel() : alarm_.schedule_in_background(time - clock());
}

void Debugger::on_error(const std::exception_ptr& error) {
    if (std::exchange(is_over_, true)) return;
    alarm_.cancel();
    if (error) {
        const bool puck_threw = event() != last_event_ && last_puck_ && last_puck_.finished();
        failure_ =
            puck_threw ? fmt::format(" in {}#{}, after {}: ", last_name_, last_puck_.id(), last_site_.text()) : ": ";
        try {
            std::rethrow_exception(error);
        } catch (const std::exception& known) {
            failure_ += known.what();
        } catch (...) {
            failure_ += "an exception that is not a std::exception";
        }
    }
    end_event();
    on_over(error);
}

std::string Debugger::moment() const {
    return fmt::format("event {}, time {}: ", event(), time_and_date(simulation(), clock()));
}

std::string Debugger::whereabouts() const {
    if (event() == 0 || clock() != last_event_time_) return moment() + "nothing has run at this time yet";
    if (!last_puck_) return fmt::format("{}a callback has run ({})", moment(), last_site().text());
    if (last_puck_.finished()) return fmt::format("{}{}#{} has finished", moment(), last_name_, last_puck_.id());
    return fmt::format("{}{} waits for {} ({})", moment(), described(last_puck_), last_puck_.waiting_for(),
                       last_site().text());
}

std::string Debugger::ending() const {
    if (!failure_.empty()) return moment() + "the run has failed" + failure_;
    if (std::uncaught_exceptions() > 0) return moment() + "an exception is leaving the model's function";
    if (const std::vector<Puck> deadlock = view().deadlock_from({}); !deadlock.empty())
        return fmt::format("{}the run has ended in a deadlock, {}. Try: why {}", moment(),
                           age_of_deadlock(simulation(), deadlock), deadlock.front().label());
    if (!view().has_stalled()) return moment() + "the run has ended";
    return fmt::format("{}nothing can move, and pucks still wait ({}). Try: pucks", moment(), view().held_up().size());
}

void Debugger::order(Orders::Move move, const Goal& goal) {
    orders_.move = move;
    orders_.goal = goal;
}

void Debugger::move(const Goal& goal) {
    if (is_over_) throw BadCommand("The run is over. You can look, go 'back', 'continue' to its report, or 'quit'.");
    order(Orders::Move::on, goal);
}

void Debugger::run_until(Time time) {
    if (time <= clock())
        throw BadCommand(
            fmt::format("The time is already {}. To go backwards, use 'back' or 'goto'.", to_string(clock())));
    move({.time = time});
}

void Debugger::go_to(std::uint64_t target) {
    // If the run has stopped inside an event, the end of that event still lies ahead.
    target > last_event_ ? move({.event = target}) : order(Orders::Move::back, {.event = target});
}

void Debugger::back(std::uint64_t count) {
    // If the run has moved on since the last event, or has ended, the first step back is to just after it.
    const bool is_beyond = clock() != last_event_time_ || event() != last_event_ || (is_over_ && !view().has_failed());
    if (event() == 0 && !is_beyond && !is_over_) throw BadCommand("This is the start.");
    go_to(history_.before(last_event_, is_beyond ? count - 1 : count));
}

void Debugger::reverse() {
    if (event() == 0 && clock() == 0 && !is_over_) throw BadCommand("This is the start.");
    order(Orders::Move::back_to_breakpoint);
}

}  // namespace pucksim::detail
