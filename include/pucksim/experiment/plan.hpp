#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include <pucksim/experiment/hypercube.hpp>
#include <pucksim/experiment/run.hpp>

namespace pucksim::detail {

struct Task {
    std::size_t scenario;
    std::uint64_t replication;
    std::uint64_t shuffle_ties = 0;
};

/// As ParameterInfo::checked, with advice for a range that is written in some other way.
Value checked_in_sweep(const ParameterInfo& parameter, const Value& value);

/// Spells the values in the name of the baseline as a sweep's names do. Throws StudyError if it is no scenario.
void settle_baseline(const Model& model, StudyResult& result);

/// Adds "NAME=VALUE" to the name of a scenario.
void add_to_name(Scenario& scenario, const std::string& name, const Value& value);

/// A study that has been checked, with its grid laid out and its files read.
class Plan {
public:
    /// The scenarios of a plan that will change need not keep the model's rules, as they are not the ones to be run.
    Plan(const Model& model, Study study, bool will_change = false);

    /// Puts complete scenarios in the place of those that it has, while no run is being made.
    void change_to(std::vector<Scenario> others);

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
    /// The values of the uncertain inputs.
    Hypercube samples;
    bool changes;

private:
    void keep_to_rules();
    std::function<void(Simulation&)> bind(const Scenario& scenario) const;

    SimulationOptions options_;
    std::map<std::string, std::size_t> left_out_;
};

}  // namespace pucksim::detail
