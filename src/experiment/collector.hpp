#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>
#include <pucksim/kernel/result.hpp>

namespace pucksim::detail {

/// Copies the figures of a run's Result into a Replication. Runs that have the same metrics share one list of names.
class MetricCollector {
public:
    void collect(const Result& result, Replication& run);
    void collect(const std::vector<Summary>& elements, Replication& run);

private:
    void collect(std::span<const Result::Output> outputs, const Summary& whole, const std::vector<Summary>& elements,
                 Replication& run);

    /// The figures that every run has, such as "end_time". They are kept as those of an element with no name.
    Summary whole_run_;
    /// Everything that determines the list of names, packed as bytes. It is much cheaper to make and compare than the
    /// names.
    std::string layout_;
    /// The lists of names by their layouts. There are several if some runs have an output that others lack.
    std::map<std::string, std::shared_ptr<const std::vector<MetricName>>> lists_;
};

}  // namespace pucksim::detail
