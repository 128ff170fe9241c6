#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim::detail {

struct Task {
    std::size_t scenario;
    std::uint64_t replication;
    std::uint64_t shuffle_ties = 0;
};

/// A study that has been checked, with its grid laid out and its files read.
class Plan {
public:
    Plan(const Model& model, Study study);

    /// The options of one run. It has no stacks to borrow yet.
    SimulationOptions options_of(const Task& task) const;
    /// With no replications yet.
    StudyResult empty_result() const;
    unsigned workers() const;
    bool is_one_run() const;

    const Model& model;
    Study study;
    std::vector<Scenario> scenarios;
    std::vector<std::function<void(Simulation&)>> functions;

private:
    SimulationOptions options_;
};

}  // namespace pucksim::detail
