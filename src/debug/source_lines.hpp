#pragma once

#include <string>
#include <string_view>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim::detail {

/// Whether the path ends with these whole parts.
bool is_file(std::string_view path, std::string_view ending);

/// A line to add to an answer if, by the look of the model's source, no puck can wait there. Otherwise it is empty.
std::string warning_about(const std::string& file, long line, const Simulation& simulation);

}  // namespace pucksim::detail
