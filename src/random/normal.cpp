// The normal distribution and those made from it. Truncation follows Robert, "Simulation of truncated normal
// variables" (1995): each case has a proposal that is accepted about half the time or more.

#include <algorithm>
#include <cmath>

#include <pucksim/random/distributions.hpp>
#include "parameter_check.hpp"
#include "ziggurat.hpp"

namespace pucksim {
namespace {

using detail::ParameterCheck;
using detail::unit_exponential;
using detail::unit_normal;

constexpr double widest_for_uniform_proposals = 2.5;  // about the square root of 2 pi

// True with probability exp(-square / 2). NaN is accepted, so that bad parameters cannot hang a loop.
bool accept(double square, Generator& generator) { return !(2 * unit_exponential(generator) < square); }

// A standard normal from `low` to `high`, which lie on either side of 0.
double around_the_mean(double low, double high, Generator& generator) {
    const bool narrow = high - low < widest_for_uniform_proposals;
    for (;;) {
        if (narrow) {
            const double proposal = low + (high - low) * generator.uniform();
            if (accept(proposal * proposal, generator)) return proposal;
        } else {
            const double proposal = unit_normal(generator);
            if (!(proposal < low || proposal > high)) return proposal;
        }
    }
}

// How far past `start` a standard normal lies, given that it is past it by at most `width`. Far out in the tail, the
// excess keeps digits that the normal itself would lose.
double excess_in_tail(double start, double width, Generator& generator) {
    const bool nearly_flat = width * (2 * start + width) < 2;
    const double best_mean = 2 / (start + std::sqrt(start * start + 4));
    for (;;) {
        if (nearly_flat) {
            const double excess = width * generator.uniform();
            if (accept(excess * (2 * start + excess), generator)) return excess;
        } else {
            const double excess = best_mean * unit_exponential(generator);
            if (!(excess > width) && accept((excess - best_mean) * (excess - best_mean), generator)) return excess;
        }
    }
}

void check_normal(const ParameterCheck& check, double mean, double deviation) {
    check.finite("mean", mean);
    check.not_negative("deviation", deviation);
}

}  // namespace

[[gnu::flatten]] double Normal::operator()(Generator& generator) const {
    return mean + deviation * unit_normal(generator);
}

void Normal::validate() const { check_normal(ParameterCheck{"Normal"}, mean, deviation); }

double TruncatedNormal::operator()(Generator& generator) const {
    if (!(low <= high && deviation >= 0)) return detail::unset;
    if (deviation == 0 || low == high) return std::clamp<double>(mean, low, high);
    const double from = (low - mean) / deviation;
    const double to = (high - mean) / deviation;
    const double width = (high - low) / deviation;
    if (from >= 0) return std::min<double>(low + deviation * excess_in_tail(from, width, generator), high);
    if (to <= 0) return std::max<double>(high - deviation * excess_in_tail(-to, width, generator), low);
    return std::clamp<double>(mean + deviation * around_the_mean(from, to, generator), low, high);
}

void TruncatedNormal::validate() const {
    const ParameterCheck check{"TruncatedNormal"};
    check_normal(check, mean, deviation);
    check.require(std::isfinite(low) || low < 0, "low", low, "a finite number, or left out");
    check.require(std::isfinite(high) || high > 0, "high", high, "a finite number, or left out");
    check.at_least("high", high, "low", low);
}

double Lognormal::operator()(Generator& generator) const {
    const double variation = deviation / mean;
    const double log_variance = std::log1p(variation * variation);
    return mean * std::exp(std::sqrt(log_variance) * unit_normal(generator) - log_variance / 2);
}

void Lognormal::validate() const {
    const ParameterCheck check{"Lognormal"};
    check.positive("mean", mean);
    check.not_negative("deviation", deviation);
    check.within("deviation / mean", deviation / mean, 0, 1e150);  // a draw squares it
}

}  // namespace pucksim
