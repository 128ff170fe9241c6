#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "wire.hpp"

namespace pucksim::detail {

using Seconds = std::chrono::duration<double>;

/// Where runs are made.
enum class RunMode { calling_thread, threads, processes };

/// A run that a worker is making, and for how long it has been doing so.
struct ActiveRun {
    Order order;
    Seconds age{};
    /// The run's simulated time, if that can be read.
    std::optional<Time> clock{};
};

struct Progress {
    std::uint64_t done = 0;
    std::uint64_t due = 0;
    /// The runs in progress, with the oldest first.
    std::vector<ActiveRun> active{};
    /// The longest time that any finished run took, if any run has finished.
    std::optional<Seconds> longest{};
};

/// Thrown after Ctrl-C, once the finished runs have been saved. It is not a std::exception, so that handlers for errors
/// do not catch it.
struct Stopped {};

/// How `run_program` takes part in the making of runs: it chooses where they are made, sets their time limit, and tells
/// the user about their progress.
class Supervisor {
public:
    virtual ~Supervisor() = default;

    /// Wraps the model function of a scenario, so that a crash inside it is reported with the run's number.
    virtual std::function<void(Simulation&)> guard(const Plan& plan, const Scenario& scenario,
                                                   std::function<void(Simulation&)> function) const = 0;
    /// Called many times a second while runs are being made.
    virtual void watch(const Plan& plan, const Progress& progress) = 0;
    /// Called when the program is about to end by a signal, such as Ctrl-C.
    virtual void interrupted(const Plan& plan, const Progress& progress) = 0;
    /// Called when no run is being made any more.
    virtual void runs_ended() = 0;
    /// Tells the user that the runs are made one at a time, and why.
    virtual void explain_one_worker(const Plan& plan, const std::string& reason) = 0;

    RunMode mode = RunMode::processes;
    /// Why worker processes cannot be used, if they cannot.
    std::string obstacle;
    std::optional<Seconds> time_limit;
    /// A few words to show beside the progress.
    std::string remark;
};

}  // namespace pucksim::detail
