#pragma once

#include <cstdint>

namespace pucksim {

/// An instant is everything that happens at one simulated time. It has these stages, in this order. Within a stage,
/// events run in order of priority.
enum class Stage : std::uint8_t {
    early,     ///< Shifts, capacity changes and downtime.
    normal,    ///< Pucks and callbacks.
    time_out,  ///< Time-outs, which come later so that a puck that is served at the last moment does not time out.
    settle,    ///< Pucks in `settle()`.
};

}  // namespace pucksim
