#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pucksim::detail {

/// The index of the last element that is at most `value`, or 0 if there is none. Unlike std::upper_bound it needs no
/// branch on the comparisons, which random values would mispredict half the time.
inline std::size_t last_at_most(const std::vector<double>& sorted, double value) {
    std::size_t first = 0;
    for (std::size_t count = sorted.size(); count > 1; count -= count / 2)
        first += count / 2 * static_cast<std::size_t>(sorted[first + count / 2] <= value);
    return first;
}

/// The point `share` of the way from `low` to `high`, which rounding cannot carry past `high`.
inline double part_way(double low, double high, double share) { return std::min(low + (high - low) * share, high); }

}  // namespace pucksim::detail
