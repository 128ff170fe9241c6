#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/model.hpp>
#include <pucksim/experiment/results.hpp>
#include <pucksim/flow/network.hpp>
#include <pucksim/input/table.hpp>
#include <pucksim/model/roster.hpp>
#include <pucksim/search/findings.hpp>

namespace pucksim {

/// Reads a TOML file that has one table of parameter values for each scenario. Paths in the file are relative to the
/// file itself. The `encoding` is as for `read_table`.
std::vector<Scenario> read_scenarios(const std::string& path, const Model& model,
                                     const std::string& encoding = "UTF-8");

/// Reads a roster from a table with the columns `start` and `end`, and optionally `units`, `days`, `kind` and
/// `fresh_crew`. Throws InputError. It is a function object, so that it can be passed as the reader of a Parameter.
inline constexpr struct ReadRoster {
    DutyRoster operator()(const std::string& path, const TableOptions& options = {}) const;
} read_roster;

/// Reads a network from a table of paths with the columns `from` and `to`, and optionally `length`, `one_way`,
/// `capacity` and `speed_limit`. An optional table of `locations` has the columns `name`, `x` and `y`. Throws
/// InputError.
inline constexpr struct ReadNetwork {
    NetworkPlan operator()(const std::string& paths, const std::string& locations = {},
                           const TableOptions& options = {}) const;
} read_network;

/// Reads a network from a from-to matrix, whose first column and header have the same names. Throws InputError.
inline constexpr struct ReadDistances {
    NetworkPlan operator()(const std::string& path, const TableOptions& options = {}) const;
} read_distances;

/// Writes the study's settings, each scenario's estimates, and every replication. An undefined value is null.
void write_json(std::ostream& out, const StudyResult& result, const Findings& findings = {});

}  // namespace pucksim
