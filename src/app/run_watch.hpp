#pragma once

#include <chrono>
#include <set>
#include <string>

#include "../experiment/supervisor.hpp"
#include "command_line.hpp"

namespace pucksim::detail {

/// Why this program cannot be forked into worker processes, or an empty text if it can.
std::string obstacle_to_processes();

/// Reports on standard error how a program's runs are going. Progress is shown only on a terminal, and only once a
/// study has lasted long enough to need it.
class RunWatch final : public Supervisor {
public:
    /// Throws StudyError if a time limit was asked for, but `obstacle_found` says that there can be no worker
    /// processes.
    RunWatch(const Request& request, std::string obstacle_found);

private:
    using Clock = std::chrono::steady_clock;

    std::function<void(Simulation&)> guard(const Plan& plan, const Scenario& scenario,
                                           std::function<void(Simulation&)> function) const override;
    void watch(const Plan& plan, const Progress& progress) override;
    void interrupted(const Plan& plan, const Progress& progress) override;
    void runs_ended() override;
    void explain_one_worker(const Plan& plan, const std::string& reason) override;

    void draw(const Progress& progress, Seconds elapsed);
    void erase();
    void report_slow_run(const Plan& plan, const ActiveRun& run, const std::string& ending);

    std::string program_;
    /// Whether standard error is a terminal, with no log or trace that a line of progress would break into.
    bool on_terminal_;
    bool is_drawn_ = false;
    std::optional<Clock::time_point> started_;
    Clock::time_point drawn_;
    /// The tickets of the slow runs that have been reported.
    std::set<std::uint64_t> reported_;
};

}  // namespace pucksim::detail
