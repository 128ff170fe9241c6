#include <pucksim/random/arrival_rates.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <pucksim/random/distributions.hpp>
#include "interpolation.hpp"
#include "parameter_check.hpp"

namespace pucksim {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

void check_periods(const std::vector<ArrivalRates::Period>& periods, double end, bool repeats) {
    const detail::ParameterCheck check{repeats ? "ArrivalRates::repeating" : "ArrivalRates"};
    check.not_empty("periods", periods.size());
    for (std::size_t index = 0; index < periods.size(); ++index) {
        const detail::ParameterCheck entry = check.entry(index);
        entry.finite("start", periods[index].start);
        if (index > 0) entry.above("start", periods[index].start, "the one before", periods[index - 1].start);
        entry.not_negative("rate", periods[index].rate);
    }
    if (repeats) {
        check.require(periods.front().start == 0, "the first start", periods.front().start,
                      "0; if nothing arrives then, give that period a rate of 0");
        check.positive("cycle", end);
    }
    check.above(repeats ? "cycle" : "end", end, "the last start", periods.back().start);
}

// A period of rate 0 may be endless, and 0 times infinity is NaN.
double expected_in(double duration, double rate) { return rate == 0 ? 0 : rate * duration; }

}  // namespace

ArrivalRates::ArrivalRates(const std::vector<Period>& periods, detail::Quantity end)
    : ArrivalRates{periods, end, false} {}

ArrivalRates ArrivalRates::repeating(const std::vector<Period>& periods, detail::Quantity cycle) {
    return {periods, cycle, true};
}

ArrivalRates::ArrivalRates(const std::vector<Period>& periods, double end, bool repeats) : repeats_{repeats} {
    check_periods(periods, end, repeats);
    for (const Period& period : periods) {
        starts_.push_back(period.start);
        rates_.push_back(period.rate);
    }
    starts_.push_back(end);
    rates_.push_back(0);
    expected_before_.push_back(0);
    for (std::size_t index = 0; index < periods.size(); ++index)
        expected_before_.push_back(expected_before_.back() +
                                   expected_in(starts_[index + 1] - starts_[index], rates_[index]));
}

double ArrivalRates::next_after(double time, Generator& generator) const {
    if (std::isnan(time)) detail::ParameterCheck{"ArrivalRates::next_after"}.fail("time is NaN, but must be a number");
    const double next = time_after_expecting(time, Exponential{.mean = 1}(generator));
    return next > time ? next : std::nextafter(time, never);  // a tiny gap can be lost to rounding
}

double ArrivalRates::time_after_expecting(double time, double arrivals) const {
    if (!repeats_) return time_when_expected(expected_by(time) + arrivals);
    const double cycle = starts_.back();
    const double per_cycle = expected_before_.back();
    if (per_cycle == 0 || time == never) return never;

    const double cycles_done = std::floor(time / cycle);
    const double target = expected_by(time - cycles_done * cycle) + arrivals;
    if (target < per_cycle) return cycles_done * cycle + time_when_expected(target);
    const double rest = std::fmod(target, per_cycle);
    const double cycles_passed = std::round((target - rest) / per_cycle);
    return (cycles_done + cycles_passed) * cycle + time_when_expected(rest);
}

double ArrivalRates::expected_by(double time) const {
    const std::size_t period = detail::last_at_most(starts_, time);
    return expected_before_[period] + expected_in(std::max(time - starts_[period], 0.0), rates_[period]);
}

// The search passes over periods of rate 0, since the period after one has the same expectation before it.
double ArrivalRates::time_when_expected(double arrivals) const {
    if (!(arrivals < expected_before_.back())) return never;
    const std::size_t period = detail::last_at_most(expected_before_, arrivals);
    const double time = starts_[period] + (arrivals - expected_before_[period]) / rates_[period];
    const double period_end = starts_[period + 1];
    return time < period_end ? time : std::nextafter(period_end, -never);  // rounding must not leave the period
}

}  // namespace pucksim
