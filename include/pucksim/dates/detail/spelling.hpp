#pragma once

#include <optional>
#include <string_view>

#include <pucksim/dates/days.hpp>

// How people and programs write lengths of time and days.
namespace pucksim::detail {

using Length = std::chrono::duration<double, std::nano>;

/// Such as "min" or "Hours".
std::optional<Length> parse_time_unit(std::string_view word);
/// Such as "26:15", "1:02:03.5", "90 min", "1h30min", "1 day, 2:00:00" or "PT1H30M".
std::optional<Length> parse_length(std::string_view text);

/// An English name, in full or cut short. Each gives its place, from 0 for January or Sunday.
std::optional<unsigned> parse_month(std::string_view word);
std::optional<unsigned> parse_weekday(std::string_view word);
/// Such as "Mon-Fri", "Sat, Sun and holidays" or "daily".
std::optional<DaySet> parse_days(std::string_view text);

}  // namespace pucksim::detail
