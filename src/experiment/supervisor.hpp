#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "wire.hpp"

namespace pucksim::detail {

using Seconds = std::chrono::duration<double>;

/// Where runs are made.
enum class Venue { calling_thread, threads, processes };

struct RunInHand {
    Order order;
    Seconds age{};
    /// Its simulated time, if that can be read.
    std::optional<Time> clock{};
};

struct Progress {
    std::uint64_t done = 0;
    std::uint64_t due = 0;
    /// The oldest first.
    std::vector<RunInHand> in_hand{};
    /// Of the runs that have succeeded or thrown, if any has.
    std::optional<Seconds> longest{};
};

/// Thrown after Ctrl-C, once the finished runs have been kept. It is no std::exception, so that it passes all handlers.
struct Stopped {};

/// What a model's program adds to the making of runs, whatever they are for.
class Supervisor {
public:
    virtual ~Supervisor() = default;

    /// Called many times a second.
    virtual void watch(const Plan& plan, const Progress& progress) = 0;
    /// The program is about to end by a signal, such as Ctrl-C.
    virtual void interrupted(const Plan& plan, const Progress& progress) = 0;
    /// No run is being made any more.
    virtual void rest() = 0;
    /// Tells the user that the runs are made one at a time, and why.
    virtual void explain_one_worker(const Plan& plan, const std::string& reason) = 0;

    Venue venue = Venue::processes;
    /// Why the venue is a thread, if it is.
    std::string obstacle;
    std::optional<Seconds> time_limit;
    /// A few words to show beside the progress.
    std::string remark;
};

}  // namespace pucksim::detail
