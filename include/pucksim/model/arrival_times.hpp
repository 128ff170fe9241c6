#pragma once

#include <vector>

#include <pucksim/kernel/time.hpp>

namespace pucksim {

/// Arrivals at these times, which must be in order.
struct ArrivalTimes {
    std::vector<Time> times;
};

}  // namespace pucksim
