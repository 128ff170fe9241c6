#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>
#include <pucksim/kernel/result.hpp>

namespace pucksim::detail {

/// Turns results into the values of Replications. Those that have the same metrics share one list of names.
class MetricCollector {
public:
    void collect(const Result& result, Replication& run);
    void collect(const std::vector<Summary>& elements, Replication& run);

private:
    void collect(std::span<const Result::Output> outputs, const Summary& whole, const std::vector<Summary>& elements,
                 Replication& run);

    /// The figures that every run has, as those of an element with no name.
    Summary whole_run_;
    /// All that decides a list of names, as bytes, which are much cheaper to make and to compare than the names.
    std::string layout_;
    /// A model with an output that only some runs have goes back and forth between a few lists.
    std::map<std::string, std::shared_ptr<const std::vector<MetricName>>> lists_;
};

}  // namespace pucksim::detail
