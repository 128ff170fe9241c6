#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

/// Makes one run of each scenario, and cuts the time from `warmup` to `until` into equal batches, which the result
/// has in place of replications. It has the metrics of the elements, and not the model's outputs. A scenario whose run
/// throws, or ends before `until`, has that failure in place of its batches.
StudyResult run_batches(const Model& model, const Study& study, int batches);

struct WarmupAdvice {
    struct Series {
        std::string scenario;
        std::string metric;
        Time warmup;
        bool settles;
    };

    /// The longest that any series needs, of those that settle.
    Time warmup;
    /// Each queue length, contents, level and utilisation.
    std::vector<Series> series;
};

/// Follows every level from 0 to `until`, averaged over at least 5 replications, and applies MSER-5 to each. It
/// takes groups in place of their members, or else the elements whose names match one of the patterns.
WarmupAdvice suggest_warmup(const Model& model, const Study& study, const std::vector<std::string>& elements = {});

struct TieCheck {
    /// A metric that changed when simultaneous events were shuffled.
    struct Change {
        std::string scenario;
        std::string metric;
        /// The replication in which it changed most, with its value as written and shuffled.
        std::uint64_t replication;
        double value;
        double shuffled_value;
    };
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
        /// In their order as written. A result changes if the last goes first.
        std::vector<Contender> contenders;
    };

    /// Failures, deadlocks and the model's outputs come before the metrics of elements.
    std::vector<Change> changes;
    /// The earliest tie found to change a result, in the first run that changed. There is none if that run also
    /// changes when it is merely repeated.
    std::optional<Tie> first_tie;
};

/// Runs the study again with the events of equal time and priority shuffled, at least 20 times for each scenario, and
/// compares these metrics, or else all. A run that fails only when shuffled shows as the metric "failed".
TieCheck check_ties(const Model& model, const StudyResult& result, const std::vector<std::string>& metrics = {});

}  // namespace pucksim
