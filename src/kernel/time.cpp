#include <pucksim/kernel/time.hpp>

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <ostream>

#include "internals.hpp"

namespace pucksim {
namespace detail {
namespace {

bool is_in_range(double units) { return std::abs(units) < Time::most_units; }

/// Divides in whole numbers, so that every processor gives the same result. Halves are rounded away from 0.
Time nearest_time(Wide dividend, Wide divisor) {
    const Wide half = (dividend < 0) == (divisor < 0) ? divisor / 2 : -(divisor / 2);
    return Time::from_ticks(static_cast<std::int64_t>((dividend + half) / divisor));
}

/// Holds a double exactly, as `digits` divided by 2 to the power of `places`.
struct Binary {
    explicit Binary(double number) {
        digits = static_cast<std::int64_t>(std::frexp(number, &places) * 0x1p53);
        places = 53 - places;
    }
    Wide power() const { return Wide{1} << std::abs(places); }

    int places = 0;
    Wide digits = 0;
};

/// Returns the result if it is so large or so small that it needs no exact arithmetic, and otherwise nothing.
std::optional<Time> extreme_scaling(double units) {
    if (!is_in_range(units)) return time_beyond_range(units, {});
    return std::abs(units) * Time::ticks_per_unit < 0.25 ? std::optional{Time{units}} : std::nullopt;
}

void watch_delay(double ticks, double error, Site site) {
    if (running == nullptr) return;
    if (running->rare->rounding.is_too_much(ticks, error, running->activations))
        throw_model_error(fmt::format("delays such as {:g} are too short for the clock, which counts in steps of "
                                      "2.6e-10 units. Choose a shorter time unit",
                                      ticks / Time::ticks_per_unit),
                          site);
    if (ticks < Delay::shortest_sure && running->mode == Mode::puck) running->count_step(site);
}

void refuse_delay(double units, Site site) {
    throw_model_error(fmt::format("a delay cannot be {}, as the clock cannot go back. Check what computes it; for a "
                                  "normal distribution, use TruncatedNormal",
                                  std::isnan(units) ? "NaN" : fmt::format("negative ({})", units)),
                      site);
}

}  // namespace

std::string RoundingWatch::complaint(std::string_view what, double units) {
    return fmt::format("{} {:g} is too small, as it is counted in steps of 2.6e-10. Choose a smaller unit", what,
                       units);
}

Time time_beyond_range(double units, Site site) {
    if (units == std::numeric_limits<double>::infinity()) return Time::never();
    if (std::isnan(units)) throw_model_error("a time cannot be NaN. Look for 0/0 or a value that was never set", site);
    throw_model_error(fmt::format("the time {:g} is beyond the range of 2.4e9 units. Choose a longer time unit, or "
                                  "if this is a cost or the like, convert first, as in 5000.0 * double{{now()}}",
                                  units),
                      site);
}

Time unusual_sum(Time a, Time b, int sign) { return time_beyond_range(double{a} + sign * double{b}, {}); }

Time multiplied(Time time, double factor) {
    if (const std::optional<Time> result = extreme_scaling(double{time} * factor)) return *result;
    const Binary by{factor};
    const Wide product = time.ticks() * by.digits;
    return by.places > 0 ? nearest_time(product, by.power()) : nearest_time(product * by.power(), 1);
}

Time divided(Time time, double divisor) {
    if (const std::optional<Time> result = extreme_scaling(double{time} / divisor)) return *result;
    const Binary by{divisor};
    return by.places > 0 ? nearest_time(time.ticks() * by.power(), by.digits)
                         : nearest_time(time.ticks(), by.digits * by.power());
}

void require_unit(std::chrono::nanoseconds unit, Site site) {
    if (unit.count() <= 0)
        throw_model_error(
            "a std::chrono duration needs the model's time unit. Declare it first, as in Simulation sim{{.unit = "
            "1min}}",
            site);
}

std::chrono::nanoseconds unit_in_force(Site site) {
    const std::chrono::nanoseconds unit = running != nullptr ? running->options.unit : 0ns;
    require_unit(unit, site);
    for (const Link* link = running->rare->next; link != running->rare.get(); link = link->next) {
        const auto& other = static_cast<const RareState&>(*link);
        if (other.scheduler.options.unit == unit) continue;
        if (running->mode == Mode::outside)
            throw_model_error(
                "simulations with different units exist on this thread, so a std::chrono duration outside a run is "
                "ambiguous. Give a plain number",
                site);
        if (other.made_in == running && other.made_by == running->active->id && !other.scheduler.ended &&
            other.scheduler.options.unit != 0ns)
            throw_model_error(
                "a nested simulation has another unit, so this std::chrono duration is ambiguous. Give a plain number",
                site);
    }
    return unit;
}

Time time_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site) {
    require_unit(unit, site);
    if (!is_in_range(duration.in(unit))) return time_beyond_range(duration.in(unit), site);
    const auto rest = static_cast<std::int64_t>(nearest_whole(duration.rest * Time::ticks_per_unit));
    const Time time = nearest_time(duration.whole * Time::ticks_per_unit + rest, unit.count());
    if (time.ticks() == 0) note_vanished_time(duration.in(unit));
    return time;
}

void note_vanished_time(double units) {
    constexpr double noise_of_doubles = 1e-15;
    if (running != nullptr && running->mode == Mode::outside && units > noise_of_doubles)
        running->rare->vanished_ticks = units * Time::ticks_per_unit;
}

Time delay_of(Nanoseconds duration, std::chrono::nanoseconds unit, Site site) {
    const Time delay = time_of(duration, unit, site);
    if (delay.ticks() < static_cast<std::int64_t>(Delay::shortest_usual)) unusual_delay(duration.in(unit), site);
    return delay;
}

std::int64_t unusual_delay(double units, Site site) {
    if (!(units >= 0)) refuse_delay(units, site);
    const double ticks = units * Time::ticks_per_unit;
    if (ticks > 0 && ticks < Delay::shortest_usual) watch_delay(ticks, RoundingWatch::error_of(ticks), site);
    return ticks < 0.5 ? 0 : Time{units, site}.ticks();
}

/// The number that a Time was made from is no longer known. So a short Time is assumed to have been rounded, unless it
/// is a multiple of 1e-7. So is a Time of 0, if some time was rounded to 0 while the model was set up.
void check_short_delay(Time delay, Site site) {
    if (delay.ticks() < 0) refuse_delay(delay, site);
    constexpr std::int64_t shortest_exact = Time::ticks_per_unit / 10'000'000;
    if (delay.ticks() > 0)
        watch_delay(static_cast<double>(delay.ticks()), delay.ticks() == shortest_exact ? 0 : 0.5, site);
    else if (running != nullptr && running->rare->vanished_ticks > 0)
        watch_delay(running->rare->vanished_ticks, running->rare->vanished_ticks, site);
}

}  // namespace detail

std::string to_string(Time time) {
    if (time == Time::never()) return "never";
    if (time < Time{}) return '-' + to_string(-time);
    // Ten decimals tell all ticks apart. Whole-number arithmetic is used for speed, since a trace does this for every
    // line.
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
