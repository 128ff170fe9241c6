#include <pucksim/flow/rate_level.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/detail/rounding.hpp>

#include "amounts.hpp"
#include "plumbing.hpp"

namespace pucksim {
namespace {

using detail::fine_steps;
using detail::largest_level;
using detail::number_of_amount;

/// How many ticks of `slope` it takes to cover `distance`, which has the same sign.
detail::Amount ticks_to_cover(detail::Amount distance, detail::Amount slope) {
    return distance / slope + (distance % slope != 0 ? 1 : 0);
}

}  // namespace

void detail::AmountSum::add(Amount slope, std::int64_t ticks) {
    constexpr double most_exact = 4e37;
    if (std::abs(static_cast<double>(slope) * static_cast<double>(ticks)) > most_exact)
        bulk_ += rate_of_slope(slope) * double{Time::from_ticks(ticks)};
    else
        exact_ += slope * ticks;
    if (std::abs(static_cast<double>(exact_)) > most_exact) bulk_ += number_of_amount(std::exchange(exact_, 0));
}

double detail::AmountSum::number() const { return bulk_ + number_of_amount(exact_); }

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
    slope_ = slope_of(options.rate, "a rate", site);
    set_course(value, slope_);
}

RateLevel::~RateLevel() {
    if (!plumbing_) return;
    for (const Plumbing::Side* side : {&plumbing_->in, &plumbing_->out})
        while (!side->flows.empty()) side->flows.back()->disconnect();
}

RateLevel::Amount RateLevel::slope_of(double number, const char* what, Site site) const {
    if (std::isnan(number) || std::abs(number) > largest_level)
        reject(fmt::format("{} must be from -1e12 to 1e12, not {}", what, number), site);
    return number == 0 ? 0 : detail::slope_of_rate(number);
}

RateLevel::Amount RateLevel::amount_of(double number, const char* what, Site site) const {
    return slope_of(number, what, site) * Time::ticks_per_unit;
}

RateLevel::Plumbing& RateLevel::plumbing() {
    if (!plumbing_) {
        change(course().value, slope_, site());
        plumbing_ = std::make_unique<Plumbing>(*this);
        set_course(start_.value, net_slope_);  // From now on, reaching a bound is an event.
    }
    return *plumbing_;
}

/// If the level reaches a bound in this very tick, its flows must adjust to that before any other change is made.
void RateLevel::catch_up() {
    if (plumbing_ && plumbing_->pending() && plumbing_->remaining() == Time{}) plumbing_->fire();
}

void RateLevel::set_course(Amount value, Amount net_slope) {
    const Amount way = (net_slope > 0 ? high_ : low_) - value;
    net_slope_ = net_slope;
    if (value != start_.value) start_number_ = number_of_amount(value);
    start_ = net_slope == 0 || way == 0 ? Course{value} : Course{value, net_slope, ticks_to_cover(way, net_slope)};
    since_ = clock();
    if (plumbing_ && start_.ticks < Time::never().ticks() - since_.ticks())
        plumbing_->schedule_in_background({Time::from_ticks(static_cast<std::int64_t>(start_.ticks)), site()});
    else if (plumbing_)
        plumbing_->cancel();
}

[[gnu::always_inline]] inline RateLevel::Course RateLevel::course() const {
    if (start_.slope == 0) return start_;
    const std::int64_t elapsed = (clock() - since_).ticks();
    if (elapsed >= start_.ticks) return {net_slope_ > 0 ? high_ : low_};
    return {start_.value + net_slope_ * elapsed, net_slope_, start_.ticks - elapsed};
}

/// In a condition, this also arranges for the puck to be woken when the answer may next change.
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
        // If a bound comes before the crossing, look again then, unless that leaves both sides standing still.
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
    return number_of_amount(course().value);
}

double RateLevel::low() const { return number_of_amount(low_); }
double RateLevel::high() const { return number_of_amount(high_); }
double RateLevel::rate() const { return detail::rate_of_slope(read(slope_)); }
double RateLevel::net_rate() const {
    static_cast<void>(compare({net_slope_ > 0 ? high_ : low_}));  // A condition is woken when it reaches its bound.
    return detail::rate_of_slope(course().slope);
}

double RateLevel::spilled(Site site) const {
    refuse_clock_in_condition("a condition cannot follow spilled(), which changes all the time. Use full()", site);
    return read(history()).spilled.number();
}

double RateLevel::shortfall(Site site) const {
    refuse_clock_in_condition("a condition cannot follow shortfall(), which changes all the time. Use empty()", site);
    return read(history()).shortfall.number();
}

void RateLevel::change(Amount value, Amount slope, Site site) {
    if (!may_record(site)) return;
    note_change();
    close_course();
    const Amount old_value = start_.value;
    const Amount kept = std::clamp(value, low_, high_);
    if (kept != value) past_.cut_off(value - kept, 1, value > kept);
    slope_ = slope;
    set_course(kept, slope + (plumbing_ ? plumbing_->net_slope() : 0));
    if (plumbing_) plumbing_->rebalance(old_value);
    announce(Happened::set, start_number_);
}

void RateLevel::set_rate(double rate, Site site) {
    catch_up();
    change(course().value, slope_of(rate, "a rate", site), site);
}

void RateLevel::add_rate(double change_of_rate, Site site) {
    slope_of(rate() + change_of_rate, "a rate", site);
    catch_up();
    change(course().value, slope_ + slope_of(change_of_rate, "a rate", site), site);
}

void RateLevel::set(double value, Site site) {
    catch_up();
    change(amount_of(value, "a value", site), slope_, site);
}

void RateLevel::add(double amount, Site site) {
    catch_up();
    change(course().value + amount_of(amount, "an amount", site), slope_, site);
}

/// Adds to `all` the time since the course was set, in which the level has come to `end`. Returns `end` as a double.
double RateLevel::extend(History& all, Amount end) const {
    enum State : std::size_t { rising, falling, steady, at_high, at_low };
    const std::int64_t elapsed = (clock() - since_).ticks();
    const auto moving = static_cast<std::int64_t>(start_.slope == 0 ? 0 : std::min<Amount>(elapsed, start_.ticks));
    const double first = start_number_;
    const double last = moving == 0 ? first : number_of_amount(end);

    all.area += (first + last) / 2 * static_cast<double>(moving) + last * static_cast<double>(elapsed - moving);
    all.min = std::min({all.min, first, last});
    all.max = std::max({all.max, first, last});
    all.ticks[net_slope_ > 0 ? rising : falling] += moving;
    const State unless_high = end == low_ ? at_low : steady;
    all.ticks[end == high_ ? at_high : unless_high] += elapsed - moving;
    if (net_slope_ == 0 || end != (net_slope_ > 0 ? high_ : low_)) return last;
    all.cut_off(net_slope_, elapsed - moving, net_slope_ > 0);
    // The overshoot of the tick in which the bound was reached. For a level with flows, the Region accounts for it.
    if (!plumbing_) all.cut_off(start_.value + start_.slope * moving - end, 1, net_slope_ > 0);
    return last;
}

RateLevel::History RateLevel::history() const {
    History all = past_;
    extend(all, course().value);
    return all;
}

/// Adds the course so far to the statistics. A call of `set_course` must follow.
void RateLevel::close_course() {
    const Amount end = course().value;
    start_number_ = extend(past_, end);
    start_.value = end;
}

double RateLevel::mean() const {
    const History all = read(history());
    return all.area / std::accumulate(all.ticks.begin(), all.ticks.end(), 0.0);
}

bool RateLevel::imagine(Prospects& prospects, const std::function<bool()>& helps) {
    return plumbing_->expects_change(prospects) || helps();
}

void RateLevel::reset_statistics() {
    catch_up();
    set_course(course().value, net_slope_);
    past_ = {.min = start_number_, .max = start_number_};
}

std::string RateLevel::value_text() const {
    return fmt::format("{} at a rate of {}", number_of_amount(course().value),
                       plumbing_ ? detail::rate_of_slope(course().slope) : rate());
}

void RateLevel::summarize(Summary& summary) const {
    const History all = history();
    summary.add("value", number_of_amount(course().value));
    summary.add({"mean", Metric::Role::mean_level}, mean());
    summary.add("min", all.min);
    summary.add("max", all.max);
    summary.add_minor("spilled", all.spilled.number());
    summary.add_minor("shortfall", all.shortfall.number());
    const double whole = std::accumulate(all.ticks.begin(), all.ticks.end(), 0.0);
    constexpr std::array<Metric::Kind, 5> names{"rising_share", "falling_share", "steady_share", "full_share",
                                                "empty_share"};
    for (std::size_t state = 0; state < names.size(); ++state)
        summary.add_minor(names[state], static_cast<double>(all.ticks[state]) / whole);
}

}  // namespace pucksim
