#pragma once

#include <concepts>

namespace pucksim::detail {

/// Turns a `std::chrono` duration into the model's unit. It is defined where simulations are known.
template <class Duration>
struct InUnits;

/// A parameter that is measured as the draws are. It reads as a double, and takes any number, a Time or a duration.
class Quantity {
public:
    template <std::convertible_to<double> Number>
    constexpr Quantity(const Number& number) : value_(static_cast<double>(number)) {}
    template <class Duration, class = typename Duration::period>
    Quantity(Duration duration, const char* file = __builtin_FILE(), int line = __builtin_LINE())
        : value_(InUnits<Duration>::of(duration, {file, line})) {}

    constexpr operator double() const { return value_; }
    constexpr double get() const { return value_; }

private:
    double value_;
};

}  // namespace pucksim::detail
