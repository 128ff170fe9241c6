#pragma once

#include <optional>
#include <string>

namespace pucksim::detail {

/// Returns the number of cores that this process may use. A container or a batch system may allow fewer than all.
unsigned usable_cores();

/// Returns the tightest CPU quota of this process's cgroups, in cores. The system's files are looked for below `root`.
std::optional<double> cpu_quota(const std::string& root = "");

}  // namespace pucksim::detail
