#include <pucksim/input/time_zone.hpp>

#include <stdexcept>

#ifdef PUCKSIM_WITH_TIME_ZONES
#include <cctz/time_zone.h>
#endif

namespace pucksim {

TimeZone find_time_zone(const std::string& name) {
#ifdef PUCKSIM_WITH_TIME_ZONES
    cctz::time_zone zone;
    if (name.empty() || !cctz::load_time_zone(name, &zone))
        throw std::invalid_argument("there is no time zone '" + name +
                                    "'. Give a name such as Europe/London or America/New_York");
    return TimeZone{
        [zone](std::chrono::sys_seconds moment) { return std::chrono::seconds{zone.lookup(moment).offset}; }};
#else
    throw std::invalid_argument("this pucksim was built with PUCKSIM_TIME_ZONES=OFF, so it does not know " + name);
#endif
}

}  // namespace pucksim
