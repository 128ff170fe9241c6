#pragma once

#include <pucksim/dates/date_time.hpp>

namespace pucksim {

/// Finds a time zone by its name in the system's database, such as "Europe/London". Throws std::invalid_argument if
/// there is none.
TimeZone find_time_zone(const std::string& name);

}  // namespace pucksim
