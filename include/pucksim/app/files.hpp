#pragma once

#include <functional>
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

/// Writes a file so that it is either complete or as it was. Throws std::runtime_error with the cause.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);

namespace detail {

/// Throws what `replace_file` would for want of a folder or a permission, so that no work is done in vain.
void check_writable(const std::string& path);

}  // namespace detail
}  // namespace pucksim
