#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// The method of batch means. Makes one run of each scenario, and cuts the time from `warmup` to `until` into equal
/// batches, which take the place of replications in the result. The result has the metrics of the elements, but not the
/// model's outputs. If a run throws, or ends before `until`, its scenario has that failure in place of its batches.
StudyResult run_batches(const Model& model, const Study& study, int batches);

/// What `suggest_warmup` found. It can be printed.
struct WarmupAdvice {
    /// One metric of one scenario, followed over time. It `settles` if it reaches a steady state within the run.
    struct Series {
        std::string scenario;
        std::string metric;
        Time warmup;
        bool settles;
    };

    /// A scenario whose activity stops for good before the end of the run. It has no steady state to warm up to.
    struct Terminating {
        std::string scenario;
        /// The time by which nothing changes any more, in any replication.
        Time end;
    };

    /// The suggested warm-up, which is the longest that any series that settles needs.
    Time warmup;
    /// One for each queue length, contents, level and utilisation.
    std::vector<Series> series;
    /// These scenarios have no series, and no effect on `warmup`.
    std::vector<Terminating> terminating;
};

/// Follows every queue and level from time 0 to `until`, averaged over at least 5 replications, and applies the MSER-5
/// rule to each. By default a group of elements is followed in place of its members. If `elements` has patterns, only
/// the elements that match are followed, and a pattern that matches none throws StudyError.
WarmupAdvice suggest_warmup(const Model& model, const Study& study, const std::vector<std::string>& elements = {});

/// What `check_ties` found. A tie is a set of events with the same time and priority. It can be printed.
struct TieCheck {
    /// A metric that changed when simultaneous events were shuffled.
    struct Change {
        std::string scenario;
        std::string metric;
        /// The replication in which the metric changed most, and its value there without and with shuffling.
        std::uint64_t replication;
        double value;
        double shuffled_value;
    };
    /// One of the events in a tie.
    struct Contender {
        /// Such as "truck#3" or "a callback".
        std::string name;
        /// For a puck, the wait that it is about to leave, or its spawn.
        Site site;
    };
    struct Tie {
        std::string scenario;
        std::uint64_t replication;
        Time time;
        /// The tied events in their usual order. A result changes if the last of them goes first.
        std::vector<Contender> contenders;
    };

    /// Failures, deadlocks and the model's outputs come before the metrics of elements.
    std::vector<Change> changes;
    /// The earliest tie that was found to change a result, in the first run that changed. It is empty if that run also
    /// changes when it is repeated without shuffling.
    std::optional<Tie> first_tie;
};

/// Runs the study again with the events of equal time and priority shuffled, at least 20 times for each scenario, and
/// compares `metrics`, or all metrics if that is empty. A run that fails only when shuffled shows as the metric
/// "failed".
TieCheck check_ties(const Model& model, const StudyResult& result, const std::vector<std::string>& metrics = {});

}  // namespace pucksim
