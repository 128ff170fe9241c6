#pragma once

// Conversions between numbers and the fixed point of levels and flows.

#include <cmath>

#include <pucksim/flow/detail/amount.hpp>

namespace pucksim::detail {

constexpr double largest_level = 1e12;
/// A rate can be any fraction that a Time holds exactly, and has this many steps between two such fractions.
constexpr int fine_steps = 1 << 20;

/// A double within the relative `error` of a fraction such as 0.1 is taken for that fraction.
inline Amount slope_of_rate(double rate, double error = 0x1p-51) {
    const auto units = static_cast<std::int64_t>(rate);
    const double fractions = (rate - static_cast<double>(units)) * Time::ticks_per_unit;
    const auto nearest = [](double value) { return static_cast<std::int64_t>(std::round(value)); };
    const bool is_exact = std::abs(rate) < Time::most_units &&
                          std::abs(fractions - std::round(fractions)) <= std::abs(rate) * Time::ticks_per_unit * error;
    return Amount{units} * Time::ticks_per_unit * fine_steps +
           (is_exact ? nearest(fractions) * fine_steps : nearest(fractions * fine_steps));
}

/// A slope that has too many digits for a double is split in two parts, so that whole numbers still come out exact.
inline double rate_of_slope(Amount slope) {
    const auto real = static_cast<double>(slope);
    if (static_cast<Amount>(real) == slope) return real / Time::ticks_per_unit / fine_steps;
    const Amount whole = slope / Time::ticks_per_unit;
    const auto rest = static_cast<double>(slope - whole * Time::ticks_per_unit);
    return (static_cast<double>(whole) + rest / Time::ticks_per_unit) / fine_steps;
}

inline double number_of_amount(Amount amount) { return rate_of_slope(amount / Time::ticks_per_unit); }

}  // namespace pucksim::detail
