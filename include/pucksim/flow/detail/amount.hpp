#pragma once

#include <cstdint>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// A quantity in fixed point, so that sums do not drift. A "slope" is the Amount that is added at each tick.
using Amount = Wide;

/// A sum of amounts. It is exact up to what a level can hold, and does not overflow beyond that.
class AmountSum {
public:
    void add(Amount slope, std::int64_t ticks = 1);
    double number() const;

private:
    Amount exact_ = 0;
    double bulk_ = 0;
};

}  // namespace pucksim::detail
