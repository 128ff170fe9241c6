#pragma once

#include <optional>
#include <string>

namespace pucksim::detail {

/// The cores that this process may use, which in a container or a batch system are not all that the machine has.
unsigned usable_cores();

/// The tightest CPU quota of this process's cgroups, in cores. The system's files are sought below `root`.
std::optional<double> cpu_quota(const std::string& root = "");

}  // namespace pucksim::detail
