#pragma once

#include <pucksim/dates/date_time.hpp>

namespace pucksim {

/// By its name in the system's time zone database, such as "Europe/London". Throws std::invalid_argument if there is
/// none.
TimeZone find_time_zone(const std::string& name);

}  // namespace pucksim
