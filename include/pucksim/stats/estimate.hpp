#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>

namespace pucksim {

/// A mean with its confidence interval. A figure for which there are too few values is NaN.
struct Estimate {
    std::size_t count = 0;
    double mean = std::numeric_limits<double>::quiet_NaN();
    double deviation = std::numeric_limits<double>::quiet_NaN();
    double half_width = std::numeric_limits<double>::quiet_NaN();
    /// The reason why there is no interval, if a run's batches cannot be trusted to give one. `half_width` is then NaN.
    std::string_view withheld{};

    double low() const { return mean - half_width; }
    double high() const { return mean + half_width; }
    bool covers(double value) const { return low() <= value && value <= high(); }
};

/// Estimates the mean of independent values, with Student's confidence interval. NaNs are left out.
Estimate estimate_mean(std::span<const double> values, double confidence = 0.95);

/// Returns the standardised third moment of the values, leaving out NaNs. It is 0 if the values are all the same.
double skewness(std::span<const double> values);

struct Truncation {
    /// How many of the first values to leave out.
    std::size_t count = 0;
    /// This is false if the series is still rising or falling at its end, so that no warm-up is long enough.
    bool settles = true;
};

/// Finds the warm-up by White's MSER-5 rule. It drops the multiple of five values that gives the mean of the rest the
/// least standard error.
Truncation mser5(std::span<const double> series);

}  // namespace pucksim
