#pragma once

#include <cstdint>
#include <vector>

#include <pucksim/kernel/time.hpp>

#include "data.hpp"

namespace pucksim::detail {

/// A level over a run of any length, in bounded memory: the mean and the peak of equal slices, which double in width.
class Series {
public:
    static constexpr std::size_t most_slices = 1024;

    double value() const { return value_; }
    void set(Time now, double value);
    void add(Time now, double change) { set(now, value_ + change); }
    /// Ends the series, in at most this many slices.
    Json finish(Time end, std::size_t slices);

private:
    struct Slice {
        double area = 0;
        double peak = 0;
    };

    void widen();

    std::vector<Slice> slices_{1};
    std::int64_t width_ = 1;
    std::int64_t since_ = 0;
    double value_ = 0;
};

}  // namespace pucksim::detail
