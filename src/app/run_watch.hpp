#pragma once

#include <chrono>
#include <set>
#include <string>

#include "../experiment/supervisor.hpp"
#include "command_line.hpp"

namespace pucksim::detail {

/// What keeps this program from being copied into worker processes. Empty if nothing does.
std::string obstacle_to_processes();

/// Tells on standard error how a program's runs are going. Progress is shown only on a terminal, and only once a study
/// has lasted long enough to need it.
class RunWatch final : public Supervisor {
public:
    /// Throws StudyError if the obstacle rules out the time limit that was asked for.
    RunWatch(const Request& request, std::string obstacle_found);

private:
    using Clock = std::chrono::steady_clock;

    void watch(const Plan& plan, const Progress& progress) override;
    void interrupted(const Plan& plan, const Progress& progress) override;
    void rest() override;
    void explain_one_worker(const Plan& plan, const std::string& reason) override;

    void draw(const Progress& progress, Seconds elapsed);
    void erase();
    void name(const Plan& plan, const RunInHand& run, const std::string& ending);

    std::string program_;
    /// And with no log or trace that a line of progress would break into.
    bool on_terminal_;
    bool is_drawn_ = false;
    std::optional<Clock::time_point> started_;
    Clock::time_point drawn_;
    /// By their tickets.
    std::set<std::uint64_t> named_;
};

}  // namespace pucksim::detail
