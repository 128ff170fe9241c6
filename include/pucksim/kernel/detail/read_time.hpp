#pragma once

#include <string>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// Reads a plain number in the model's unit, or a length such as "90s", "5d", "1h30min" or "8:00". Throws
/// std::invalid_argument for any other text.
Time read_time(const std::string& text, std::chrono::nanoseconds unit);

/// Reads exactly what `to_string` has written.
Time time_from_string(const std::string& text);

}  // namespace pucksim::detail
