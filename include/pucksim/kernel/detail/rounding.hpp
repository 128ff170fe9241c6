#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// Times, amounts and lengths are held as whole numbers of ticks. This class detects values that are so small that
/// rounding to ticks distorts them.
class RoundingWatch {
public:
    static double error_of(double ticks) { return std::abs(std::round(ticks) - ticks); }
    /// Checks a number that will be used again and again, such as a speed, so that a single distortion already matters.
    static bool distorts(double units) {
        const double ticks = units * Time::ticks_per_unit;
        return ticks < 1000 && matters(error_of(ticks), ticks);
    }

    static std::string complaint(std::string_view what, double units);

    /// Notes one small value, where `all` counts the values of any size. Returns true once rounding matters. Rounding
    /// is harmless if it is rare, or slight compared with the sum of the small values, so a random draw may now and
    /// then be tiny.
    bool is_too_much(double ticks, double error, std::uint64_t all) {
        ++count_;
        ticks_ += ticks;
        errors_ += error;
        return matters(error, ticks) && ++distorted_ >= 32 + std::max(all, count_) / 10 && matters(errors_, ticks_);
    }

private:
    static bool matters(double error, double ticks) { return error > 1e-3 * std::abs(ticks); }

    std::uint64_t count_ = 0;
    std::uint64_t distorted_ = 0;
    double ticks_ = 0;
    double errors_ = 0;
};

}  // namespace pucksim::detail
