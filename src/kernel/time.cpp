#include <pucksim/kernel/time.hpp>

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "internals.hpp"

namespace pucksim {
namespace detail {
namespace {

constexpr long double most_ticks = static_cast<long double>(Time::most_units) * Time::ticks_per_unit;

Time rounded(long double ticks, Site site) {
    if (!(std::abs(ticks) < most_ticks))
        return time_beyond_range(static_cast<double>(ticks / Time::ticks_per_unit), site);
    return Time::from_ticks(std::llround(ticks));
}

/// Rounding is harmless if it is rare among all waits, or small against the short delays as a whole.
void watch_rounding(double ticks, Site site) {
    if (running == nullptr) return;
    RareState& state = *running->rare;
    const double error = std::abs(std::round(ticks) - ticks);
    ++state.short_delays;
    state.short_delay_ticks += ticks;
    state.rounding_ticks += error;
    if (error <= 1e-3 * ticks) return;
    const std::uint64_t events = std::max(running->activations, state.short_delays);
    if (++state.distorted_delays < 32 + events / 10 || state.rounding_ticks <= 1e-3 * state.short_delay_ticks) return;
    throw_model_error(fmt::format("delays such as {:g} are too short for the clock, which counts in steps of 2.6e-10 "
                                  "units. Choose a shorter time unit",
                                  ticks / Time::ticks_per_unit),
                      site);
}

}  // namespace

Time time_beyond_range(double units, Site site) {
    if (units == std::numeric_limits<double>::infinity()) return Time::never();
    if (std::isnan(units)) throw_model_error("a time cannot be NaN. Look for 0/0 or a value that was never set", site);
    throw_model_error(fmt::format("the time {:g} is beyond the range of 2.4e9 units. Choose a longer time unit, or "
                                  "convert to double first if this is not a time",
                                  units),
                      site);
}

Time unusual_sum(Time a, Time b, int sign) { return time_beyond_range(double{a} + sign * double{b}, {}); }

Time scaled(Time time, long double factor, long double divisor) {
    if (time == Time::never()) return time_beyond_range(static_cast<double>(double{time} * factor / divisor), {});
    return rounded(static_cast<long double>(time.ticks()) * factor / divisor, {});
}

Time time_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site) {
    if (unit.count() <= 0)
        throw_model_error(
            "a std::chrono duration needs the model's time unit. Declare it first, as in Simulation sim{{.unit = "
            "1min}}",
            site);
    return rounded(duration.count() * Time::ticks_per_unit / static_cast<long double>(unit.count()), site);
}

Time time_of(Nanoseconds duration, Site site) {
    if (running == nullptr) return time_of(duration, {}, site);
    const std::chrono::nanoseconds unit = running->options.unit;
    for (const Link* link = running->rare->next; running->mode == Mode::outside && link != running->rare.get();
         link = link->next)
        if (static_cast<const RareState*>(link)->scheduler.options.unit != unit)
            throw_model_error(
                "simulations with different units exist on this thread, so a std::chrono duration outside a run is "
                "ambiguous. Give a plain number",
                site);
    return time_of(duration, unit, site);
}

Time delay_of(Nanoseconds duration, Site site) {
    const Time delay = time_of(duration, site);
    if (duration.count() > 0 && static_cast<std::uint64_t>(delay.ticks()) < Delay::shortest_usual)
        watch_rounding(static_cast<double>(duration * Time::ticks_per_unit / running->options.unit), site);
    return delay;
}

std::int64_t unusual_delay(double units, Site site) {
    if (!(units >= 0))
        throw_model_error(
            fmt::format("a delay cannot be {}, as the clock cannot go back. Check what computes it; for a "
                        "normal distribution, use TruncatedNormal",
                        std::isnan(units) ? "NaN" : fmt::format("negative ({})", units)),
            site);
    const double ticks = units * Time::ticks_per_unit;
    if (ticks > 0 && ticks < Delay::shortest_usual) watch_rounding(ticks, site);
    return Time{units, site}.ticks();
}

}  // namespace detail

std::string to_string(Time time) {
    if (time == Time::never()) return "never";
    if (time < Time{}) return '-' + to_string(-time);
    // Ten decimals tell all ticks apart. In whole numbers, since a trace does this for every line.
    const std::int64_t whole = time.ticks() / Time::ticks_per_unit;
    const std::int64_t ticks = time.ticks() % Time::ticks_per_unit;
    if (ticks == 0) return fmt::to_string(whole);
    const auto nearest = [](std::int64_t dividend, std::int64_t divisor) { return (dividend + divisor / 2) / divisor; };
    static_assert(Time::ticks_per_unit == 378 * 10'000'000LL);
    std::int64_t scale = 10;
    for (; scale < 10'000'000'000; scale *= 10) {
        const std::int64_t digits = nearest(ticks * scale, Time::ticks_per_unit);
        if (nearest(digits * Time::ticks_per_unit, scale) == ticks) break;
    }
    const std::int64_t digits =
        scale < 10'000'000'000 ? nearest(ticks * scale, Time::ticks_per_unit) : nearest(ticks * 1000, 378);
    return fmt::to_string(whole) + '.' + (fmt::format_int{scale + digits}.c_str() + 1);
}

std::ostream& operator<<(std::ostream& out, Time time) { return out << double{time}; }

}  // namespace pucksim
