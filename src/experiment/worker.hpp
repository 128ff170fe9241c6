#pragma once

#include <exception>
#include <memory>
#include <set>
#include <vector>

#include <pucksim/experiment/plan.hpp>

namespace pucksim::detail {

/// Turns summaries into the values of a Replication, sharing the list of names from one to the next.
class MetricCollector {
public:
    void add_output(std::string_view name, double value) { add({}, name, value, true); }
    void add_run(std::string_view name, double value) { add({}, name, value, false); }
    void add_elements(const std::vector<Summary>& elements);
    void finish(Replication& replication);

private:
    using Names = std::shared_ptr<const std::vector<MetricName>>;
    struct ByContents {
        bool operator()(const Names& a, const Names& b) const { return *a < *b; }
    };

    void add(std::string_view element, std::string_view metric, double value, bool is_output);

    /// A model with an output that only some runs have goes back and forth between a few lists.
    std::set<Names, ByContents> all_;
    Names known_;
    /// Set as soon as the names differ from the known ones.
    std::shared_ptr<std::vector<MetricName>> fresh_;
    std::vector<double> values_;
};

/// What went wrong, in words for a user, and never empty.
const char* cause_of(const std::exception& error);

/// The result that a simulation has kept, with the outputs that its model function gave after the run.
const Result& result_of_model(Simulation& simulation);

/// Runs one task after another on one thread, with the same stacks.
class Worker {
public:
    Worker(const Plan& plan, const RunOptions& options) : plan_(plan), options_(options) {}
    Finished run(const Task& task);

private:
    const Plan& plan_;
    const RunOptions& options_;
    StackPool stacks_;
    MetricCollector collector_;
};

}  // namespace pucksim::detail
