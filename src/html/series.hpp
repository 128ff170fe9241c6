#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <pucksim/kernel/time.hpp>

#include "data.hpp"

namespace pucksim::detail {

/// Keeps a level over a run of any length in bounded memory. The run is cut into equal slices, and the series has the
/// mean and the peak of each. When there are too many slices, neighbours are joined, which doubles their width.
class Series {
public:
    static constexpr std::size_t most_slices = 1024;

    void add(Time now, double change) {
        if (now.ticks() > end_of_slice_) begin_slices_until(now.ticks());
        fill_until(now.ticks());
        value_ += change;
        slices_.back().peak = std::max(slices_.back().peak, value_);
    }
    /// Ends the series, in at most this many slices.
    Json finish(Time end, std::size_t slices);

private:
    struct Slice {
        double area = 0;
        double peak = 0;
    };

    void fill_until(std::int64_t ticks) {
        slices_.back().area += value_ * static_cast<double>(ticks - since_);
        since_ = ticks;
    }
    void begin_slices_until(std::int64_t ticks);
    void widen();

    std::vector<Slice> slices_{1};
    /// These three are in ticks of the clock.
    std::int64_t width_ = 1;
    std::int64_t end_of_slice_ = 1;
    std::int64_t since_ = 0;
    double value_ = 0;
};

}  // namespace pucksim::detail
