#include "families.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "special.hpp"

namespace pucksim::detail {
namespace {

using std::exp;
using std::log;

constexpr double impossible = -std::numeric_limits<double>::infinity();
constexpr double greatest_shape = 1e6;
// With a larger shape the values say almost nothing about the bounds, and a Gamma or a Normal fits as well.
constexpr double greatest_bounded_shape = 20;

/// Stretches a density and a tail that are given for the range 0 to 1 over the range from `low` to `high`.
template <class Make, class LogDensity, class Above>
Density stretched(Make make, double low, double high, LogDensity log_density, Above above) {
    return {make,
            [=, log_width = log(high - low)](double x) {
                return x < low || x > high ? impossible : log_density((x - low) / (high - low)) - log_width;
            },
            [=](double x) { return x <= low ? 1 : (x >= high ? 0 : above((x - low) / (high - low))); }};
}

Density uniform(const Coordinates& at, const ValueSummary& values) {
    const double low = values.low_at(at[0]);
    const double high = values.high_at(at[1]);
    return stretched(
        [=] {
            return Uniform{low, high};
        },
        low, high, [](double) { return 0.0; }, [](double u) { return 1 - u; });
}

/// The share of the way from `low` to `high` at which a peak lies.
double peak_at(double coordinate, const ValueSummary& values, double low, double high) {
    const double guess = std::clamp(3 * values.mean - values.least - values.most, values.least, values.most);
    return std::clamp((guess + coordinate * values.deviation - low) / (high - low), 0.0, 1.0);
}

Density triangular(const Coordinates& at, const ValueSummary& values) {
    const double low = values.low_at(at[0]);
    const double high = values.high_at(at[1]);
    const double peak = peak_at(at[2], values, low, high);
    return stretched(
        [=] {
            return Triangular{low, std::lerp(low, high, peak), high};
        },
        low, high, [=](double u) { return log(u == peak ? 2 : 2 * (u < peak ? u / peak : (1 - u) / (1 - peak))); },
        [=](double u) { return u < peak ? 1 - u * u / peak : square(1 - u) / (1 - peak); });
}

Density beta_density(double alpha, double beta, double low, double high) {
    const double constant = log_gamma(alpha + beta) - log_gamma(alpha) - log_gamma(beta);
    return stretched(
        [=] {
            return Beta{alpha, beta, low, high};
        },
        low, high, [=](double u) { return constant + (alpha - 1) * log(u) + (beta - 1) * log(1 - u); },
        [=](double u) { return beta_above(alpha, beta, u); });
}

Density pert(const Coordinates& at, const ValueSummary& values) {
    const double low = values.low_at(at[0]);
    const double high = values.high_at(at[1]);
    const double peak = peak_at(at[2], values, low, high);
    Density density = beta_density(1 + 4 * peak, 5 - 4 * peak, low, high);
    density.distribution = [=] { return Pert{low, std::lerp(low, high, peak), high}; };
    return density;
}

/// Shapes for a Beta. With coordinates of 0 they match the mean and the deviation of the values.
std::pair<double, double> beta_shapes(const Coordinates& at, const ValueSummary& values, double low, double high) {
    const double below = std::max(values.mean - low, values.deviation / 1000);
    const double above = std::max(high - values.mean, values.deviation / 1000);
    const double sum = std::max(below * above / square(values.deviation) - 1, 0.1) * exp(at[0]);
    return {sum * below / (below + above) * exp(at[1] / 2), sum * above / (below + above) * exp(-at[1] / 2)};
}

Density beta_of_shares(const Coordinates& at, const ValueSummary& values) {
    const auto [alpha, beta] = beta_shapes(at, values, 0, 1);
    return beta_density(alpha, beta, 0, 1);
}

Density bounded_beta(const Coordinates& at, const ValueSummary& values) {
    const auto [alpha, beta] = beta_shapes(at, values, values.low_at(at[2]), values.high_at(at[3]));
    Density density = beta_density(alpha, beta, values.low_at(at[2], alpha), values.high_at(at[3], beta));
    density.is_degenerate = std::max(alpha, beta) > greatest_bounded_shape;
    return density;
}

Density normal_density(double mean, double deviation) {
    const double constant = -log(deviation) - log(2 * std::numbers::pi) / 2;
    return {[=] {
                return Normal{mean, deviation};
            },
            [=](double x) { return constant - square((x - mean) / deviation) / 2; },
            [=](double x) { return normal_above((x - mean) / deviation); }};
}

Density normal(const Coordinates& at, const ValueSummary& values) {
    return normal_density(values.mean + at[0] * values.deviation, values.deviation * exp(at[1]));
}

Density truncated_normal(const Coordinates& at, const ValueSummary& values) {
    const double mean = values.mean + at[0] * values.deviation;
    const double deviation = values.deviation * exp(at[1]);
    const Density whole = normal_density(mean, deviation);
    const double kept = whole.above(0);
    return {[=] {
                return TruncatedNormal{mean, deviation, 0};
            },
            [whole, log_kept = log(kept)](double x) { return whole.log_density(x) - log_kept; },
            [=](double x) { return whole.above(std::max(x, 0.0)) / kept; },
            mean > 3 * deviation || mean < -5 * deviation};
}

Density lognormal(const Coordinates& at, const ValueSummary& values) {
    const double guess = std::sqrt(std::log1p(square(values.deviation / values.mean)));
    const double centre = log(values.mean) - square(guess) / 2 + at[0] * guess;
    const double spread = guess * exp(at[1]);
    const Density logs = normal_density(centre, spread);
    const double mean = exp(centre + square(spread) / 2);
    const double variation = std::sqrt(std::expm1(square(spread)));
    return {[=] {
                return Lognormal{mean, mean * variation};
            },
            [=](double x) { return x <= 0 ? impossible : logs.log_density(log(x)) - log(x); },
            [=](double x) { return x <= 0 ? 1 : logs.above(log(x)); }, !(variation > 1e-3 && variation < 1e150)};
}

Density exponential(const Coordinates& at, const ValueSummary& values) {
    const double mean = values.mean * exp(at[0]);
    return {[=] { return Exponential{mean}; },
            [=, log_mean = log(mean)](double x) { return x < 0 ? impossible : -x / mean - log_mean; },
            [=](double x) { return exp(-std::max(x, 0.0) / mean); }};
}

Density gamma_family(const Coordinates& at, const ValueSummary& values) {
    const double variation = values.deviation / values.mean;
    const double shape = values.whole.value_or(exp(at[1]) / square(variation));
    const double scale = values.mean * exp(at[0] * std::min(variation, 1.0)) / shape;
    const double constant = -log_gamma(shape) - log(scale);
    return {[=]() -> AnyDistribution {
                if (values.whole) return Erlang{std::llround(shape), shape * scale};
                return Gamma{shape, scale};
            },
            [=](double x) { return x <= 0 ? impossible : constant + (shape - 1) * log(x / scale) - x / scale; },
            [=](double x) { return gamma_above(shape, x / scale); }, shape > greatest_shape, shape};
}

Density erlang(const Coordinates& at, const ValueSummary& values) {
    Density density = gamma_family(at, values);
    density.whole = density.power;
    density.is_degenerate = density.is_degenerate || values.whole == 1;
    return density;
}

Density weibull(const Coordinates& at, const ValueSummary& values) {
    const double shape = std::pow(values.mean / values.deviation, 1.086) * exp(at[1]);
    const double scale = values.mean * exp(at[0] / shape);
    return {[=] {
                return Weibull{shape, scale};
            },
            [=, constant = log(shape / scale)](double x) {
                const double log_x = log(x / scale);
                return x <= 0 ? impossible : constant + (shape - 1) * log_x - exp(shape * log_x);
            },
            [=](double x) { return exp(-std::pow(std::max(x, 0.0) / scale, shape)); }, shape > greatest_shape, shape};
}

// The log-densities of counts are extended smoothly between whole numbers, since the weighted points of a Sample may
// lie there.

Density poisson(const Coordinates& at, const ValueSummary& values) {
    const double mean = values.mean * exp(at[0]);
    return {[=] { return Poisson{mean}; }, [=](double x) { return x * log(mean) - mean - log_gamma(x + 1); },
            [=](double x) { return x < 0 ? 1 : 1 - gamma_above(std::min(std::floor(x) + 1, 1000 + 10 * mean), mean); },
            mean > greatest_shape};
}

Density geometric(const Coordinates& at, const ValueSummary& values) {
    const double probability = 1 / (1 + values.mean * exp(at[0]));
    const double log_failure = std::log1p(-probability);
    return {[=] { return Geometric{probability}; },
            [=](double x) { return x < 0 ? impossible : log(probability) + x * log_failure; },
            [=](double x) { return x < 0 ? 1 : exp((std::floor(x) + 1) * log_failure); }};
}

Density binomial(const Coordinates& at, const ValueSummary& values) {
    const double most = std::ceil(values.most);
    const double trials = values.whole.value_or(most + values.deviation * square(at[1] + 1));
    const double probability = 1 / (1 + (trials / values.mean - 1) * exp(at[0]));
    const double constant = log_gamma(trials + 1) + trials * std::log1p(-probability);
    return {.distribution = [=]() -> AnyDistribution {
                if (trials == 1) return Bernoulli{probability};
                return Binomial{std::llround(trials), probability};
            },
            .log_density =
                [=](double x) {
                    return constant - log_gamma(x + 1) - log_gamma(trials - x + 1) +
                           x * log(probability / (1 - probability));
                },
            .above =
                [=](double x) {
                    const double count = std::floor(x);
                    return x < 0 ? 1 : (x >= trials ? 0 : beta_above(trials - count, count + 1, 1 - probability));
                },
            .is_degenerate = probability<0.01 || trials> greatest_shape,
            .whole = trials};
}

Density bernoulli(const Coordinates& at, const ValueSummary& values) {
    ValueSummary one_trial = values;
    one_trial.whole = 1;
    Density density = binomial(at, one_trial);
    density.whole.reset();
    density.is_degenerate = false;
    return density;
}

Density uniform_integer(const Coordinates&, const ValueSummary& values) {
    const double low = std::floor(values.least);
    const double high = std::ceil(values.most);
    return {[=] {
                return UniformInteger{std::llround(low), std::llround(high)};
            },
            [=](double) { return -log(high - low + 1); },
            [=](double x) { return std::clamp((high - std::floor(x)) / (high - low + 1), 0.0, 1.0); }};
}

}  // namespace

double ValueSummary::low_at(double coordinate, double power) const {
    const double scale = is_signed ? deviation : std::min(deviation, least);
    const double low = least - scale * square(coordinate + 0.5) - low_gap * std::max(1 - power, 0.0);
    return is_signed ? low : std::max(low, 0.0);
}

double ValueSummary::high_at(double coordinate, double power) const {
    return most + deviation * square(coordinate + 0.5) + high_gap * std::max(1 - power, 0.0);
}

std::span<const Family> families() {
    using enum Family::Values;
    static constexpr Family all[] = {{"Exponential", shiftable, 1, exponential},
                                     {"Gamma", shiftable, 2, gamma_family},
                                     {"Erlang", shiftable, 2, erlang},
                                     {"Weibull", shiftable, 2, weibull},
                                     {"Lognormal", shiftable, 2, lognormal},
                                     {"Normal", any, 2, normal},
                                     {"TruncatedNormal", positive, 2, truncated_normal},
                                     {"Uniform", any, 2, uniform},
                                     {"Triangular", any, 3, triangular},
                                     {"Pert", any, 3, pert},
                                     {"Beta", any, 4, bounded_beta},
                                     {"Beta", shares, 2, beta_of_shares},
                                     {"Bernoulli", counts, 1, bernoulli},
                                     {"Poisson", counts, 1, poisson},
                                     {"Geometric", counts, 1, geometric},
                                     {"Binomial", counts, 2, binomial},
                                     {"UniformInteger", counts, 0, uniform_integer, 2}};
    return all;
}

}  // namespace pucksim::detail
