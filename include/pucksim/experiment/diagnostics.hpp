#pragma once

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

/// Follows every level from 0 to `until`, averaged over at least 5 replications, and applies MSER-5 to each.
WarmupAdvice suggest_warmup(const Model& model, const Study& study);

/// A metric that changed when simultaneous events were shuffled.
struct TieDependence {
    std::string scenario;
    std::string metric;
    /// The replication in which it changed most, with its value as written and shuffled.
    std::uint64_t replication;
    double value;
    double shuffled_value;
};

/// Runs the study again with the events of equal time and priority shuffled, at least 20 times for each scenario. A
/// run that fails only when shuffled shows as the metric "failed".
std::vector<TieDependence> check_ties(const Model& model, const StudyResult& result);

}  // namespace pucksim
