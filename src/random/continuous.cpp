#include <cmath>

#include <pucksim/random/distributions.hpp>
#include "interpolation.hpp"
#include "parameter_check.hpp"
#include "ziggurat.hpp"

namespace pucksim {
namespace {

using detail::ParameterCheck;
using detail::part_way;
using detail::unit_exponential;
using detail::unit_normal;

constexpr std::int64_t most_erlang_phases = 1'000'000;
constexpr std::int64_t most_phases_worth_summing = 3;  // beyond this, one gamma draw is quicker

// Marsaglia and Tsang, "A simple method for generating gamma variables" (2000), for a shape of 1 or more. Boost's
// method takes a tangent, a logarithm and an exponential for every attempt.
double peaked_gamma(double shape, Generator& generator) {
    if (!std::isfinite(shape) || shape < 1) return detail::unset;
    const double centre = shape - 1.0 / 3;
    const double spread = 1 / std::sqrt(9 * centre);
    for (;;) {
        const double normal = unit_normal(generator);
        const double step = spread * normal;
        if (step <= -1) continue;
        const double square = normal * normal;
        const double u = generator.uniform();
        // The second test is written in `step`, not in its cube, so that it does not cancel at large shapes.
        if (u < 1 - 0.0331 * square * square ||
            std::log(u) < square / 2 + centre * (3 * std::log1p(step) - step * (3 + step * (3 + step))))
            return centre * ((1 + step) * (1 + step) * (1 + step));
    }
}

// A gamma draw of scale 1, as factor * exp(exponent). At small shapes the product underflows, but a Beta needs only
// the ratio of two draws.
struct GammaDraw {
    double factor;
    double exponent;

    double value() const { return exponent == 0 ? factor : factor * std::exp(exponent); }
};

GammaDraw unit_gamma(double shape, Generator& generator) {
    if (shape >= 1) return {peaked_gamma(shape, generator), 0};
    const double factor = peaked_gamma(shape + 1, generator);
    return {factor, -unit_exponential(generator) / shape};
}

void check_three_points(const ParameterCheck& check, double low, double mode, double high) {
    check.interval(low, high);
    check.within("mode", mode, low, high);
}

void check_shape_and_scale(const ParameterCheck& check, double shape, double scale) {
    check.positive("shape", shape);
    check.positive("scale", scale);
}

}  // namespace

void Constant::validate() const { ParameterCheck{"Constant"}.finite("value", value); }

[[gnu::flatten]] double Uniform::operator()(Generator& generator) const {
    return part_way(low, high, generator.uniform());
}

void Uniform::validate() const {
    // A Stream validates at every draw, so the usual case is tested first.
    if (low > high || !std::isfinite(high - low)) ParameterCheck{"Uniform"}.interval(low, high);
}

[[gnu::flatten]] double Exponential::operator()(Generator& generator) const {
    if (generator.is_lehmer()) [[unlikely]]
        return -mean * std::log(generator.uniform());
    return mean * unit_exponential(generator);
}

[[gnu::flatten]] void detail::draw_many(const Exponential& distribution, Generator& generator,
                                        std::span<double> numbers) {
    if (generator.is_lehmer()) return draw_many<Exponential>(distribution, generator, numbers);
    // The generator is copied to a local variable, so that its state stays in registers.
    Xoshiro engine{generator};
    const double mean = distribution.mean;
    for (double& number : numbers) number = mean * unit_exponential(engine);
    generator = engine.copy;
}

void Exponential::validate() const { ParameterCheck{"Exponential"}.positive("mean", mean); }

double Gamma::operator()(Generator& generator) const { return scale * unit_gamma(shape, generator).value(); }

void Gamma::validate() const { check_shape_and_scale(ParameterCheck{"Gamma"}, shape, scale); }

double Erlang::operator()(Generator& generator) const {
    if (k < 1 || k > most_erlang_phases) return detail::unset;
    const auto phases = static_cast<double>(k);
    const Exponential phase{.mean = mean / phases};
    if (k > most_phases_worth_summing && !generator.is_lehmer()) return phase.mean * peaked_gamma(phases, generator);
    double sum = 0;
    for (std::int64_t done = 0; done < k; ++done) sum += phase(generator);
    return sum;
}

void Erlang::validate() const {
    const ParameterCheck check{"Erlang"};
    check.whole("k", k, 1, most_erlang_phases);
    check.positive("mean", mean);
}

double Weibull::operator()(Generator& generator) const {
    return scale * std::pow(unit_exponential(generator), 1 / shape);
}

void Weibull::validate() const { check_shape_and_scale(ParameterCheck{"Weibull"}, shape, scale); }

double Beta::operator()(Generator& generator) const {
    const GammaDraw towards_high = unit_gamma(alpha, generator);
    const GammaDraw towards_low = unit_gamma(beta, generator);
    const GammaDraw ratio{towards_low.factor / towards_high.factor, towards_low.exponent - towards_high.exponent};
    return part_way(low, high, 1 / (1 + ratio.value()));
}

void Beta::validate() const {
    const ParameterCheck check{"Beta"};
    check.positive("alpha", alpha);
    check.positive("beta", beta);
    check.interval(low, high);
}

double Triangular::operator()(Generator& generator) const {
    if (low == high) return low;
    const double u = generator.uniform();
    const double peak = (mode - low) / (high - low);
    return part_way(low, high, u < peak ? std::sqrt(u * peak) : 1 - std::sqrt((1 - u) * (1 - peak)));
}

void Triangular::validate() const { check_three_points(ParameterCheck{"Triangular"}, low, mode, high); }

double Pert::operator()(Generator& generator) const {
    if (low == high) return low;
    const double peak = (mode - low) / (high - low);
    return Beta{.alpha = 1 + 4 * peak, .beta = 5 - 4 * peak, .low = low, .high = high}(generator);
}

void Pert::validate() const { check_three_points(ParameterCheck{"Pert"}, low, mode, high); }

}  // namespace pucksim
