#pragma once

#include <optional>
#include <string_view>

#include <pucksim/dates/days.hpp>

// Reads lengths of time and days as people and programs write them. Each function returns nothing for invalid text.
namespace pucksim::detail {

using Length = std::chrono::duration<double, std::nano>;

/// Reads a unit such as "min" or "Hours".
std::optional<Length> parse_time_unit(std::string_view word);
/// Reads a length such as "26:15", "1:02:03.5", "90 min", "1h30min", "1 day, 2:00:00" or "PT1H30M".
std::optional<Length> parse_length(std::string_view text);

/// These read an English name, in full or abbreviated, and return its index. January and Sunday are 0.
std::optional<unsigned> parse_month(std::string_view word);
std::optional<unsigned> parse_weekday(std::string_view word);
/// Reads days such as "Mon-Fri", "Sat, Sun and holidays" or "daily".
std::optional<DaySet> parse_days(std::string_view text);

}  // namespace pucksim::detail
