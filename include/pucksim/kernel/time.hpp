#pragma once

#include <chrono>
#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <string>

#include <pucksim/kernel/detail/time_parts.hpp>

namespace pucksim {

using namespace std::chrono_literals;

class Delay;

/// A moment or a length of simulated time, held as a whole number of ticks so that equal times are equal. Plain numbers
/// are in the model's unit. `std::chrono` durations need that unit to be declared.
class Time {
public:
    /// With this number, powers of ten down to 1e-7, thirds, sevenths, 1/60, 1/3,600 and 1/86,400 are all whole numbers
    /// of ticks.
    static constexpr std::int64_t ticks_per_unit = 3'780'000'000;
    static constexpr std::int64_t most_units = std::numeric_limits<std::int64_t>::max() / ticks_per_unit;

    constexpr Time() = default;
    template <detail::Number Units>
    constexpr Time(Units units, Site site = Site::here()) {
        const auto real = static_cast<double>(units);
        if (real > -early_units && real < early_units) [[likely]] {
            ticks_ = static_cast<std::int64_t>(detail::nearest_whole(real * ticks_per_unit));
            if (ticks_ == 0 && real != 0 && !std::is_constant_evaluated()) [[unlikely]]
                detail::note_vanished_time(real);
        } else if (real > -most_units && real < most_units) {
            // The whole part is converted separately, because a double cannot hold the ticks of a late time.
            const auto whole = static_cast<std::int64_t>(real);
            const double part = (real - static_cast<double>(whole)) * ticks_per_unit;
            ticks_ = whole * ticks_per_unit + static_cast<std::int64_t>(detail::nearest_whole(part));
        } else {
            *this = detail::time_beyond_range(real, site);
        }
    }
    template <detail::Duration Duration>
    Time(Duration duration, Site site = Site::here())
        : Time(detail::time_of(duration, detail::unit_in_force(site), site)) {}

    static constexpr Time from_ticks(std::int64_t ticks) {
        Time time;
        time.ticks_ = ticks;
        return time;
    }
    /// Returns a time that is later than every other. It converts to and from infinity.
    static constexpr Time never() { return from_ticks(std::numeric_limits<std::int64_t>::max()); }

    constexpr std::int64_t ticks() const { return ticks_; }
    constexpr operator double() const {
        if (is_never()) [[unlikely]]
            return std::numeric_limits<double>::infinity();
        return static_cast<double>(ticks_) / ticks_per_unit;
    }

    constexpr Time& operator+=(Time other) {
        std::int64_t sum = 0;
        if (is_never() || other.is_never() || __builtin_add_overflow(ticks_, other.ticks_, &sum)) [[unlikely]]
            return *this = detail::unusual_sum(*this, other, 1);
        return *this = from_ticks(sum);
    }
    constexpr Time& operator-=(Time other) {
        if (are_usual(*this, other)) [[likely]] {
            ticks_ -= other.ticks_;
            detail::assume(!is_never());  // Spares a conversion to double its test.
            return *this;
        }
        std::int64_t difference = 0;
        if (is_never() || other.is_never() || __builtin_sub_overflow(ticks_, other.ticks_, &difference)) [[unlikely]]
            return *this = detail::unusual_sum(*this, other, -1);
        return *this = from_ticks(difference);
    }
    Time& operator*=(double factor) { return *this = detail::multiplied(*this, factor); }
    Time& operator/=(double divisor) { return *this = detail::divided(*this, divisor); }
    constexpr Time operator-() const { return Time{} -= *this; }

private:
    friend class Delay;

    /// Up to this many units, a double resolves a small fraction of a tick.
    static constexpr std::int64_t early_units = 1 << 16;

    /// Rules out both `never` and overflow with a single test.
    static constexpr bool are_usual(Time a, Time b) {
        return static_cast<std::uint64_t>(a.ticks_ | b.ticks_) >> 62 == 0;
    }
    constexpr bool is_never() const { return ticks_ == never().ticks_; }

    std::int64_t ticks_ = 0;
};

namespace detail {

constexpr Time as_time(Time time, Site = {}) { return time; }
template <class T>
constexpr Time as_time(T value, Site site = {}) {
    return {value, site};
}

/// Converts a value for comparison with a time. Unlike `as_time`, it accepts numbers beyond the range of Time.
template <class T>
constexpr std::int64_t comparable_ticks(T value) {
    if constexpr (Number<T>) {
        const auto real = static_cast<double>(value);
        if (real >= Time::most_units) return Time::never().ticks() - (real < double{Time::never()} ? 1 : 0);
        if (real <= -Time::most_units) return -Time::never().ticks();
    }
    return as_time(value).ticks();
}

}  // namespace detail

// These operators are templates because Time converts to and from double, so plain operators would be ambiguous.
template <class A, detail::TimeOperands<A> B>
constexpr std::strong_ordering operator<=>(A a, B b) {
    return detail::comparable_ticks(a) <=> detail::comparable_ticks(b);
}
template <class A, detail::TimeOperands<A> B>
constexpr bool operator==(A a, B b) {
    return detail::comparable_ticks(a) == detail::comparable_ticks(b);
}
template <class A, detail::TimeOperands<A> B>
constexpr Time operator+(A a, B b) {
    return detail::as_time(a) += detail::as_time(b);
}
template <class A, detail::TimeOperands<A> B>
constexpr Time operator-(A a, B b) {
    return detail::as_time(a) -= detail::as_time(b);
}
/// Returns how far a time is into a cycle, as in `now() % 24h`.
template <class A, detail::TimeOperands<A> B>
constexpr Time operator%(A a, B b) {
    const std::int64_t cycle = detail::as_time(b).ticks();
    if (cycle <= 0) throw_model_error("the right side of % must be a time above 0", {});
    return Time::from_ticks(detail::as_time(a).ticks() % cycle);
}
template <std::same_as<Time> T, detail::Number Factor>
Time operator*(T time, Factor factor) {
    return time *= static_cast<double>(factor);
}
template <std::same_as<Time> T, detail::Number Factor>
Time operator*(Factor factor, T time) {
    return time * factor;
}
template <std::same_as<Time> T, detail::Number Divisor>
Time operator/(T time, Divisor divisor) {
    return time /= static_cast<double>(divisor);
}
/// Returns the ratio as a plain number, as in `now() / 1h`.
template <class A, detail::TimeOperands<A> B>
requires detail::Duration<A> || detail::Duration<B>
double operator/(A a, B b) { return double{detail::as_time(a)} / double{detail::as_time(b)}; }

/// Formats a time in the model's unit, with the fewest digits that tell it from every other time.
std::string to_string(Time time);
/// Prints a time as it would print a `double`.
std::ostream& operator<<(std::ostream& out, Time time);

namespace detail {

/// A time that is given to one particular simulation. A duration is converted later, with that simulation's unit.
class TimeOption {
public:
    TimeOption(Time time) : time_(time) {}
    template <Number Units>
    TimeOption(Units units, Site site = Site::here()) : time_(units, site) {}
    template <Duration Length>
    TimeOption(Length duration) : duration_(duration), is_duration_(true) {}
    /// Takes the current value of a Control.
    template <class Variable>
    requires std::same_as<decltype(std::declval<const Variable&>().get()), const Time&> TimeOption(
        const Variable& variable)
        : time_(variable.get()) {}

    Time in(std::chrono::nanoseconds unit, Site site) const {
        return is_duration_ ? time_of(duration_, unit, site) : time_;
    }

private:
    Time time_;
    Nanoseconds duration_;
    bool is_duration_ = false;
};

}  // namespace detail
}  // namespace pucksim
