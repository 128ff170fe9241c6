#include "run_watch.hpp"

#include <fmt/format.h>

#include <cmath>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/text/one_line.hpp>

#include "crash_notice.hpp"
#include "mpi_calls.hpp"
#include "repeat_command.hpp"

namespace pucksim::detail {
namespace {

constexpr Seconds long_run = 1s;
/// A run is reported as slow once it has taken this long, and also this many times as long as any finished run.
constexpr Seconds shortest_straggler = 2s;
constexpr double straggling_factor = 10;
constexpr std::size_t most_reported = 10;

std::string clock_text(Time time) { return fmt::format("simulated time {:.10g}", double{time}); }

}  // namespace

std::string obstacle_to_processes() {
    if (const std::optional<std::string> path = file_being_written())
        return fmt::format("the program has {} open for writing, and processes cannot share its buffer",
                           one_line(*path));
    // MPI has threads of its own, which no run needs.
    return has_other_threads() && !mpi::has_begun() ? "the program has threads, which a copy of it would lack" : "";
}

RunWatch::RunWatch(const Request& request, std::string obstacle_found)
    : program_(request.program),
      on_terminal_(is_terminal(Descriptor::standard_error) && !request.log && request.trace != "-") {
    obstacle = std::move(obstacle_found);
    mode = is_under_debugger() ? RunMode::calling_thread : obstacle.empty() ? RunMode::processes : RunMode::threads;
    if (request.time_limit && mode == RunMode::threads)
        throw StudyError("--time-limit needs worker processes, but " + obstacle);
    if (request.time_limit) time_limit = Seconds{*request.time_limit};
}

std::function<void(Simulation&)> RunWatch::guard(const Plan& plan, const Scenario& scenario,
                                                 std::function<void(Simulation&)> function) const {
    return with_crash_notice(plan.model.name(), scenario.name, {plan.model, program_, plan.study, scenario},
                             std::move(function));
}

void RunWatch::watch(const Plan& plan, const Progress& progress) {
    for (const ActiveRun& run : progress.active) {
        if (!progress.longest || run.age < std::max(shortest_straggler, straggling_factor * *progress.longest)) break;
        if (reported_.size() < most_reported && reported_.insert(run.order.ticket).second)
            report_slow_run(plan, run,
                            time_limit ? ", far longer than the others"
                                       : ", far longer than the others. --time-limit would fail it");
    }
    const auto now = Clock::now();
    if (!started_) started_ = drawn_ = now;
    if (!on_terminal_ || progress.due == 0 || now - drawn_ < 250ms) return;
    drawn_ = now;
    draw(progress, now - *started_);
}

void RunWatch::draw(const Progress& progress, Seconds elapsed) {
    const auto& [done, due, active, longest] = progress;
    const bool shows_clock = !active.empty() && active.front().clock && (due == 1 || active.front().age >= long_run);
    std::string line;
    if (due > 1) {
        const std::size_t width = shows_clock || !remark.empty() ? 10 : 30;  // A line that wraps could not be erased.
        line = fmt::format("[{:<{}}] {}/{} runs", std::string(width * done / due, '#'), width, done, due);
    }
    if (done > 0 && !shows_clock) {
        const auto left = std::llround(elapsed.count() * static_cast<double>(due - done) / static_cast<double>(done));
        line += fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
        if (!remark.empty()) line += ", " + remark;
    }
    if (shows_clock) line += (due > 1 ? ", the oldest at " : "At ") + clock_text(*active.front().clock);
    if (line.empty()) return;
    fmt::print(stderr, "\r{}\033[K", line);
    is_drawn_ = true;
}

void RunWatch::interrupted(const Plan& plan, const Progress& progress) {
    if (on_terminal_) is_drawn_ = true;  // The terminal has echoed ^C, which must be erased too.
    for (std::size_t i = 0; i < std::min(progress.active.size(), most_reported); ++i)
        if (const ActiveRun& run = progress.active[i]; run.age >= 100ms && run.age > 2 * progress.longest.value_or(0s))
            report_slow_run(plan, run, ", and was interrupted");
}

void RunWatch::report_slow_run(const Plan& plan, const ActiveRun& run, const std::string& ending) {
    erase();
    const auto [scenario, replication, shuffle] = run.order.task;
    fmt::print(stderr, "{}: replication {} of scenario '{}' has taken {:.1f} s{}{}.\n  To repeat it: {}{}\n",
               plan.model.name(), replication, one_line(plan.scenarios[scenario].name), run.age.count(),
               run.clock ? " to reach " + clock_text(*run.clock) : "", ending,
               RepeatCommand{plan.model, program_, plan.study, plan.scenarios[scenario]}.of(replication),
               shuffle != 0 ? " --check-ties" : "");
}

void RunWatch::explain_one_worker(const Plan& plan, const std::string& reason) {
    erase();
    fmt::print(stderr, "{}: the runs are made one at a time, because {}.\n", plan.model.name(), reason);
}

void RunWatch::runs_ended() {
    erase();
    started_.reset();
}

void RunWatch::erase() {
    if (std::exchange(is_drawn_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace pucksim::detail
