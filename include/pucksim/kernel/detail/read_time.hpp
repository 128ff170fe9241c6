#pragma once

#include <string>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// From "480", in the model's unit, or such as "90s", "5d", "1h30min" or "8:00". Throws std::invalid_argument.
Time read_time(const std::string& text, std::chrono::nanoseconds unit);

/// The inverse of `to_string`.
Time time_from_string(const std::string& text);

}  // namespace pucksim::detail
