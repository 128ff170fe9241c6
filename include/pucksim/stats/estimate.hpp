#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>

namespace pucksim {

/// A mean with its confidence interval. Whatever there are too few values for is NaN.
struct Estimate {
    std::size_t count = 0;
    double mean = std::numeric_limits<double>::quiet_NaN();
    double deviation = std::numeric_limits<double>::quiet_NaN();
    double half_width = std::numeric_limits<double>::quiet_NaN();
    /// Why there is no interval, if the batches of a run cannot be trusted to give one. `half_width` is then NaN.
    std::string_view withheld{};

    double low() const { return mean - half_width; }
    double high() const { return mean + half_width; }
    bool covers(double value) const { return low() <= value && value <= high(); }
};

/// Student's interval, for independent values. Those that are NaN are left out.
Estimate estimate_mean(std::span<const double> values, double confidence = 0.95);

/// The third moment about the mean, in deviations, without the values that are NaN. It is 0 if they are all the same.
double skewness(std::span<const double> values);

struct Truncation {
    /// How many of the first values to leave out.
    std::size_t count = 0;
    /// False if the series is still rising in its second half, so that no warm-up will do.
    bool settles = true;
};

/// White's MSER-5 rule: the truncation, in fives, that gives the mean of the rest the least standard error.
Truncation mser5(std::span<const double> series);

}  // namespace pucksim
