#pragma once

#include <string>
#include <string_view>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim::detail {

/// Returns whether the last components of the path are exactly `ending`.
bool is_file(std::string_view path, std::string_view ending);

/// Returns a warning if the model's source suggests that no puck can wait at that line, and otherwise an empty text.
std::string warning_about(const std::string& file, long line, const Simulation& simulation);

}  // namespace pucksim::detail
