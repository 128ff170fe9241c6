#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pucksim/kernel/time.hpp>
#include <pucksim/stats/output_options.hpp>
#include <pucksim/stats/summary.hpp>

namespace pucksim {

enum class Ending {
    until,      ///< The clock reached the time that was set.
    condition,  ///< The condition of `run_until` became true.
    stopped,    ///< `stop()` or `finish()` was called.
    exhausted,  ///< Nothing was left that could move. If a time was set, the clock went on to it.
};

/// Describes a puck that was waiting for something other than a time when the run ended.
struct WaitingPuck {
    std::string puck;
    std::string waiting_for;
    Site site;
    std::string description{};
};

/// Says how a run ended, and holds the statistics of its elements. Writing it to a stream prints a report.
struct Result {
    /// A figure that the model gave to `Simulation::output`.
    struct Output {
        std::string name;
        double value;
        OutputOptions options{};
    };

    static constexpr std::size_t most_listed = 1000;

    Ending ending = Ending::exhausted;
    Time end_time;
    Time warmup;
    /// The dates of those two times, if the simulation has a SimulationCalendar.
    std::string end_date;
    std::string warmup_date;
    /// The number of times that a puck or a callback ran.
    std::uint64_t activations = 0;
    /// A hash of which puck ran at what time, in order. Two runs with the same course have the same fingerprint.
    std::uint64_t fingerprint = 0;

    /// The number of pucks that were waiting for something other than a time.
    std::size_t waiting_count = 0;
    /// If the run has stalled, the number of those pucks that are preempted or stand in a waiting line. Servers that
    /// only wait for their next item are not counted.
    std::size_t stranded_count = 0;
    /// If the run has stalled, the oldest waiting pucks, up to `most_listed`.
    std::vector<WaitingPuck> waiting;
    /// A cycle of pucks, each of which waits for the next. It is empty if there is no deadlock.
    std::vector<WaitingPuck> deadlock;
    /// When the last puck of that cycle began to wait. This is known only if all of them stand in waiting lines.
    std::optional<Time> deadlock_time;
    std::string deadlock_date;

    /// What the model had given to `Simulation::output` when the run ended.
    std::vector<Output> outputs;
    /// The elements in order of construction, followed by any groups. Repeated names get a number, as in "inbox (2)".
    std::vector<Summary> elements;

    /// Returns true if nothing could move although pucks still waited. That may mean no more than an idle server.
    bool stalled() const { return ending == Ending::exhausted && waiting_count > 0; }
    /// Finds an element, as in `result["Joe"]["utilisation"]`. Throws std::out_of_range, which lists the valid names.
    const Summary& operator[](std::string_view name) const;
};

}  // namespace pucksim
