#pragma once

#include <concepts>

namespace pucksim::detail {

/// Converts a `std::chrono` duration to the model's unit. A higher layer, which knows simulations, defines it.
template <class Duration>
struct InUnits;

/// A parameter that has the same unit as the draws. It takes any number, a Time or a duration, and converts to a
/// double.
class Quantity {
public:
    /// This marker makes Time accept a Quantity as it accepts a double.
    using is_plain_number = void;

    constexpr Quantity() = default;
    template <std::convertible_to<double> Number>
    constexpr Quantity(const Number& number) : value_(static_cast<double>(number)) {}
    template <class Duration, class = typename Duration::period>
    Quantity(Duration duration, const char* file = __builtin_FILE(), int line = __builtin_LINE())
        : value_(InUnits<Duration>::of(duration, {file, line})) {}

    constexpr operator double() const { return value_; }
    constexpr Quantity& operator+=(double amount) { return *this = value_ + amount; }
    constexpr Quantity& operator-=(double amount) { return *this = value_ - amount; }
    constexpr Quantity& operator*=(double factor) { return *this = value_ * factor; }
    constexpr Quantity& operator/=(double divisor) { return *this = value_ / divisor; }

private:
    double value_ = 0;
};

}  // namespace pucksim::detail
