#pragma once

#include <bit>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <pucksim/kernel/detail/hints.hpp>
#include <pucksim/kernel/error.hpp>

namespace pucksim {
class Time;
}

namespace pucksim::detail {

template <class T>
concept Number = (std::is_arithmetic_v<T> && !std::same_as<T, bool>) || requires {
    typename T::is_plain_number;
};

template <class T>
inline constexpr bool is_duration = false;
template <class Rep, class Period>
inline constexpr bool is_duration<std::chrono::duration<Rep, Period>> = true;

template <class T>
concept Duration = is_duration<T>;
template <class T>
concept TimeLike = Number<T> || Duration<T> || std::same_as<T, Time>;
template <class A, class B>
concept TimeOperands = TimeLike<A> && TimeLike<B> &&(std::same_as<A, Time> || std::same_as<B, Time>);

template <class T>
concept Fraction = std::floating_point<T> || std::same_as<T, Time> || requires(const T& control) {
    { control.get() } -> std::same_as<const double&>;
};

/// Holds any `std::chrono` duration exactly.
struct Nanoseconds {
    Nanoseconds() = default;
    template <Duration Length>
    Nanoseconds(Length length) {
        using Scale = std::ratio_divide<typename Length::period, std::nano>;
        if constexpr (std::integral<typename Length::rep> && Scale::den == 1) {
            whole = Wide{length.count()} * Scale::num;
        } else {
            rest = static_cast<double>(length.count()) * Scale::num / Scale::den;
            if (rest > -1e28 && rest < 1e28) rest -= static_cast<double>(whole = static_cast<Wide>(rest));
        }
    }
    double in(std::chrono::nanoseconds unit) const {
        return (static_cast<double>(whole) + rest) / static_cast<double>(unit.count());
    }

    Wide whole = 0;
    double rest = 0;
};

void require_unit(std::chrono::nanoseconds unit, Site site);
/// Returns the unit in which to read a duration when the caller does not say which simulation it is for.
std::chrono::nanoseconds unit_in_force(Site site);
Time time_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site);
[[gnu::cold]] void note_vanished_time(double units);
[[gnu::cold]] Time time_beyond_range(double units, Site site);
[[gnu::cold]] Time unusual_sum(Time a, Time b, int sign);
Time multiplied(Time time, double factor);
Time divided(Time time, double divisor);

/// Rounds a value below 2^51 in size to a whole number in two's complement. The addition pushes the fraction out of the
/// double's digits. Any other value, including NaN, gives a result outside that range.
constexpr std::uint64_t nearest_whole(double value) {
    return std::bit_cast<std::uint64_t>(value + 0x1.8p52) - std::bit_cast<std::uint64_t>(0x1.8p52);
}

[[gnu::cold]] std::int64_t unusual_delay(double units, Site site);
[[gnu::cold]] void check_short_delay(Time delay, Site site);
Time delay_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site);

}  // namespace pucksim::detail
