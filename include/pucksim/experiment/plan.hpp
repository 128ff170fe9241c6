#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include <pucksim/experiment/hypercube.hpp>
#include <pucksim/experiment/run.hpp>

namespace pucksim::detail {

/// One run that is to be made. If `shuffle_ties` is not 0, it seeds a shuffle of simultaneous events.
struct Task {
    std::size_t scenario;
    std::uint64_t replication;
    std::uint64_t shuffle_ties = 0;
};

/// Like ParameterInfo::checked, but if the value looks like a range, such as "1-8", the error says how to write one.
Value checked_in_sweep(const ParameterInfo& parameter, const Value& value);

/// Rewrites the name of the baseline with its values in their standard spelling, as the names of swept scenarios have
/// them. Throws StudyError if no scenario has that name.
void settle_baseline(const Model& model, StudyResult& result);

/// Adds "NAME=VALUE" to the name of a scenario.
void add_to_name(Scenario& scenario, const std::string& name, const Value& value);

/// A study that has been checked, with its sweeps expanded into scenarios and its input files read.
class Plan {
public:
    /// A search passes `will_change`, since it replaces the scenarios in each round. The first scenarios then need not
    /// keep the model's rules, as they are never run.
    Plan(const Model& model, Study study, bool will_change = false);

    /// Replaces the scenarios with others that have a value for every parameter. No run may be in progress.
    void change_to(std::vector<Scenario> others);

    /// The options of the Simulation for one run, except for the pool of stacks, which the worker adds.
    SimulationOptions options_of(const Task& task) const;
    /// A result that has the scenarios, and no replications yet.
    StudyResult empty_result() const;
    unsigned workers() const;
    bool is_one_run() const;

    const Model& model;
    Study study;
    std::vector<Scenario> scenarios;
    /// For each scenario, the model function bound to the scenario's values.
    std::vector<std::function<void(Simulation&)>> functions;
    /// The values of the uncertain inputs.
    Hypercube samples;
    bool changes;

private:
    void apply_rules();
    std::function<void(Simulation&)> bind(const Scenario& scenario) const;

    SimulationOptions options_;
    std::map<std::string, std::size_t> left_out_;
};

}  // namespace pucksim::detail
