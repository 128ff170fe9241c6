#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/model.hpp>
#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// From a TOML file with one table of parameter values for each scenario. The paths in it are relative to the file.
std::vector<Scenario> read_scenarios(const std::string& path, const Model& model);

/// The settings, each scenario's estimates, and every replication. An undefined value is null.
void write_json(std::ostream& out, const StudyResult& result);

}  // namespace pucksim
