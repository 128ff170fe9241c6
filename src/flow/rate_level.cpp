#include <pucksim/flow/rate_level.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/detail/rounding.hpp>

namespace pucksim {
namespace {

constexpr double largest_level = 1e12;
/// A rate has the exact fractions of a time, and this many steps between each two.
constexpr int fine_steps = 1 << 20;

/// A number of ticks, in units. The whole units come apart, so that they stay exact.
double in_units(detail::Wide ticks) {
    const detail::Wide whole = ticks / Time::ticks_per_unit;
    return static_cast<double>(whole) +
           static_cast<double>(ticks - whole * Time::ticks_per_unit) / Time::ticks_per_unit;
}

/// From whole fine steps, which for any exact fraction is a double that holds all their digits.
double number_of(detail::Wide steps) {
    const auto real = static_cast<double>(steps);
    return (static_cast<detail::Wide>(real) == steps ? real / Time::ticks_per_unit : in_units(steps)) / fine_steps;
}

double level_number(detail::Wide amount) { return number_of(amount / Time::ticks_per_unit); }

/// How many ticks of `slope` it takes to cover `distance`, which has the same sign.
template <class Amount>
Amount ticks_to_cover(Amount distance, Amount slope) {
    return distance / slope + (distance % slope != 0 ? 1 : 0);
}

}  // namespace

RateLevel::RateLevel(Simulation& simulation, std::string name, const RateLevelOptions& options, Site site)
    : Element(simulation, "rate level", std::move(name), site),
      low_(amount_of(options.low, "low", site)),
      high_(amount_of(options.high, "high", site)),
      past_{.min = options.value, .max = options.value} {
    const Amount value = amount_of(options.value, "a value", site);
    if (value < low_ || value > high_)
        reject(
            fmt::format("its value ({}) must be from low ({}) to high ({})", options.value, options.low, options.high),
            site);
    for (const double number : {options.value, options.rate, options.high})
        if (detail::RoundingWatch::distorts(std::abs(number) * fine_steps))
            reject(fmt::format("{:g} is too small, as it counts in steps of 2.5e-16. Choose a smaller unit", number),
                   site);
    set_course(value, slope_of(options.rate, "a rate", site));
}

RateLevel::Amount RateLevel::slope_of(double number, const char* what, Site site) const {
    if (std::isnan(number) || std::abs(number) > largest_level)
        reject(fmt::format("{} must be from -1e12 to 1e12, not {}", what, number), site);
    // A double such as 0.1 is taken for the fraction that it stands for.
    const auto units = static_cast<std::int64_t>(number);
    const double fractions = (number - static_cast<double>(units)) * Time::ticks_per_unit;
    const auto nearest = [](double value) { return static_cast<std::int64_t>(std::round(value)); };
    const bool is_exact = std::abs(number) < Time::most_units && std::abs(fractions - std::round(fractions)) <=
                                                                     std::abs(number) * Time::ticks_per_unit * 0x1p-51;
    return Amount{units} * Time::ticks_per_unit * fine_steps +
           (is_exact ? nearest(fractions) * fine_steps : nearest(fractions * fine_steps));
}

RateLevel::Amount RateLevel::amount_of(double number, const char* what, Site site) const {
    return slope_of(number, what, site) * Time::ticks_per_unit;
}

void RateLevel::set_course(Amount value, Amount slope) {
    const Amount bound = slope > 0 ? high_ : low_;
    slope_ = slope;
    start_ = slope == 0 || value == bound ? Course{value} : Course{value, slope, ticks_to_cover(bound - value, slope)};
    start_number_ = level_number(value);
    since_ = clock();
}

RateLevel::Course RateLevel::course() const {
    if (start_.slope == 0) return start_;
    const std::int64_t elapsed = (clock() - since_).ticks();
    if (elapsed >= start_.ticks) return {slope_ > 0 ? high_ : low_};
    return {start_.value + slope_ * elapsed, slope_, start_.ticks - elapsed};
}

/// In a condition, it also has the puck woken when the answer may next change.
std::strong_ordering RateLevel::compare(const Course& other) const {
    const Course own = read(course());
    const Amount lead = own.value - other.value;
    const Amount gain = own.slope - other.slope;
    if (in_condition()) {
        const Amount never = Time::never().ticks();
        const Amount straight_for = std::min(own.ticks, other.ticks);
        Amount ticks = never;
        if (gain != 0 && lead == 0) ticks = 1;
        if (gain != 0 && lead != 0 && (lead < 0) != (gain < 0)) ticks = ticks_to_cover(-lead, gain);
        // Once one of them has reached a bound, only the other can change the answer.
        if (ticks > straight_for) ticks = own.slope != 0 && other.slope != 0 ? straight_for : never;
        if (const Amount due = clock().ticks() + ticks; due < never)
            reached(Time::from_ticks(static_cast<std::int64_t>(due)));
    }
    return own.value <=> other.value;
}

std::strong_ordering RateLevel::operator<=>(double threshold) const {
    if (std::abs(threshold) > largest_level)
        return read(threshold) > 0 ? std::strong_ordering::less : std::strong_ordering::greater;
    return compare({amount_of(threshold, "a threshold", {})});
}

std::strong_ordering RateLevel::operator<=>(const RateLevel& other) const {
    return compare(other.read(other.course()));
}

double RateLevel::value(Site site) const {
    refuse_clock_in_condition(
        "a condition cannot follow value(), which changes all the time. Compare the level itself: level >= 80", site);
    note_read();
    return level_number(course().value);
}

double RateLevel::rate() const { return number_of(read(slope_)); }

void RateLevel::change(Amount value, Amount slope, Site site) {
    if (!may_record(site)) return;
    note_change();
    past_ = history();
    set_course(std::clamp(value, low_, high_), slope);
    announce(Happened::set, start_number_);
}

void RateLevel::set_rate(double rate, Site site) { change(course().value, slope_of(rate, "a rate", site), site); }

void RateLevel::add_rate(double change_of_rate, Site site) {
    slope_of(rate() + change_of_rate, "a rate", site);
    change(course().value, slope_ + slope_of(change_of_rate, "a rate", site), site);
}

void RateLevel::set(double value, Site site) { change(amount_of(value, "a value", site), slope_, site); }

void RateLevel::add(double amount, Site site) {
    change(course().value + amount_of(amount, "an amount", site), slope_, site);
}

RateLevel::History RateLevel::history() const {
    enum State : std::size_t { rising, falling, steady, at_high, at_low };
    const std::int64_t elapsed = (clock() - since_).ticks();
    const Amount end = course().value;
    const auto moving = static_cast<std::int64_t>(start_.slope == 0 ? 0 : std::min<Amount>(elapsed, start_.ticks));
    const double first = start_number_;
    const double last = moving == 0 ? first : level_number(end);

    History all = past_;
    all.area += (first + last) / 2 * static_cast<double>(moving) + last * static_cast<double>(elapsed - moving);
    all.min = std::min({all.min, first, last});
    all.max = std::max({all.max, first, last});
    all.ticks[slope_ > 0 ? rising : falling] += moving;
    const State unless_high = end == low_ ? at_low : steady;
    all.ticks[end == high_ ? at_high : unless_high] += elapsed - moving;
    return all;
}

double RateLevel::mean() const {
    const History all = read(history());
    return all.area / std::accumulate(all.ticks.begin(), all.ticks.end(), 0.0);
}

void RateLevel::reset_statistics() {
    set_course(course().value, slope_);
    past_ = {.min = start_number_, .max = start_number_};
}

std::string RateLevel::value_text() const {
    return fmt::format("{} at a rate of {}", level_number(course().value), rate());
}

void RateLevel::summarize(Summary& summary) const {
    const History all = history();
    summary.add("value", level_number(course().value));
    summary.add({"mean", Metric::Role::mean_level}, mean());
    summary.add("min", all.min);
    summary.add("max", all.max);
    const double whole = std::accumulate(all.ticks.begin(), all.ticks.end(), 0.0);
    constexpr std::array<Metric::Kind, 5> names{"rising_share", "falling_share", "steady_share", "full_share",
                                                "empty_share"};
    for (std::size_t state = 0; state < names.size(); ++state)
        summary.add_minor(names[state], static_cast<double>(all.ticks[state]) / whole);
}

}  // namespace pucksim
