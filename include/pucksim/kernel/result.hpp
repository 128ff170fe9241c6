#pragma once

#include <cstdint>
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

/// A puck that was waiting, other than for a time, when the run ended.
struct WaitingPuck {
    std::string puck;
    std::string waiting_for;
    Site site;
    std::string description{};
};

/// How a run ended, and the statistics of its elements. It prints as a report.
struct Result {
    /// A result of the model's own.
    struct Output {
        std::string name;
        double value;
        OutputOptions options{};
    };

    static constexpr std::size_t most_listed = 1000;

    Ending ending = Ending::exhausted;
    Time end_time;
    Time warmup;
    /// What the clock showed at those two times, if the simulation has a SimulationCalendar.
    std::string end_date;
    std::string warmup_date;
    /// How often a puck or a callback ran.
    std::uint64_t activations = 0;
    /// A hash of who ran at what time, in order.
    std::uint64_t fingerprint = 0;

    std::size_t waiting_count = 0;
    /// If the run has stalled, how many of them are preempted, or wait in a line for more than their next item.
    std::size_t stranded_count = 0;
    /// If the run has stalled, the oldest `most_listed` of them.
    std::vector<WaitingPuck> waiting;
    /// Pucks that each wait for the next, and the last for the first. Empty if there is no deadlock.
    std::vector<WaitingPuck> deadlock;

    /// What the model had given to `Simulation::output` when the run ended.
    std::vector<Output> outputs;
    /// In order of construction. Repeated names get a number: "inbox", "inbox (2)". Any groups come last.
    std::vector<Summary> elements;

    /// Nothing could move, though pucks still waited. That may be only an idle server.
    bool stalled() const { return ending == Ending::exhausted && waiting_count > 0; }
    /// As in `result["Joe"]["utilisation"]`. Throws std::out_of_range, listing the names that there are.
    const Summary& operator[](std::string_view name) const;
};

}  // namespace pucksim
