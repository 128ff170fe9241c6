#pragma once

#include <cstdint>

namespace pucksim {

/// The parts of one instant, in the order in which they run. Priority orders the events within each.
enum class Stage : std::uint8_t {
    early,     ///< Shifts, capacity changes and downtime.
    normal,    ///< Pucks and callbacks.
    time_out,  ///< So a grant beats a time-out at the same time.
    settle,    ///< Pucks in `settle()`.
};

}  // namespace pucksim
