#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>

#include <pucksim/random/distributions.hpp>
#include "parameter_check.hpp"
#include "ziggurat.hpp"

namespace pucksim {
namespace {

using detail::ParameterCheck;

constexpr std::int64_t largest_exact_whole = std::int64_t{1} << 53;

// Boost's rejection tests subtract terms of the size of the count, so beyond this they lose their accuracy.
constexpr std::int64_t largest_count = 1'000'000'000'000;

// Boost inverts below a mean of 10 or 11, where its Poisson loop need not end when u is within rounding of 1, and its
// binomial loses a tiny probability in 1 - p. So it is only given the means for which it uses rejection.
constexpr double least_mean_for_rejection = 11;

// Hands Boost uniform numbers ready made, which spares it a slow conversion from 64 unsigned bits.
struct UniformEngine {
    using result_type = double;
    Generator& generator;

    double operator()() const { return generator.uniform(); }
    static constexpr double min() { return 0; }
    static constexpr double max() { return 1; }
};

template <class BoostDistribution>
double count_by_rejection(const BoostDistribution& distribution, Generator& generator) {
    UniformEngine engine{generator};
    return static_cast<double>(distribution(engine));
}

// `ratio(n)` is the probability of n over that of n - 1.
template <class Ratio>
double count_by_inversion(double probability_of_none, Ratio ratio, Generator& generator) {
    double count = 0;
    double probability = probability_of_none;
    double rest = generator.uniform();
    while (rest > probability) {
        rest -= probability;
        probability *= ratio(count + 1);
        if (probability <= 0) break;
        ++count;
    }
    return count;
}

// The binomial count of the outcome whose probability is at most a half.
double count_rarer_outcome(std::int64_t trials, double probability, Generator& generator) {
    const auto tries = static_cast<double>(trials);
    if (tries * probability >= least_mean_for_rejection)
        return count_by_rejection(boost::random::binomial_distribution<std::int64_t>{trials, probability}, generator);
    const double odds = probability / (1 - probability);
    const auto ratio = [&](double count) { return odds * (tries - count + 1) / count; };
    return count_by_inversion(std::exp(tries * std::log1p(-probability)), ratio, generator);
}

}  // namespace

double UniformInteger::operator()(Generator& generator) const {
    if (low > high) return detail::unset;
    return static_cast<double>(boost::random::uniform_int_distribution<std::int64_t>{low, high}(generator));
}

void UniformInteger::validate() const {
    const ParameterCheck check{"UniformInteger"};
    check.whole("low", low, -largest_exact_whole, largest_exact_whole);
    check.whole("high", high, -largest_exact_whole, largest_exact_whole);
    check.at_least("high", static_cast<double>(high), "low", static_cast<double>(low));
}

double Poisson::operator()(Generator& generator) const {
    if (!(mean >= 0 && mean <= largest_count)) return detail::unset;
    if (mean >= least_mean_for_rejection)
        return count_by_rejection(boost::random::poisson_distribution<std::int64_t>{mean}, generator);
    const auto ratio = [this](double count) { return mean / count; };
    return count_by_inversion(std::exp(-mean), ratio, generator);
}

void Poisson::validate() const { ParameterCheck{"Poisson"}.within("mean", mean, 0, largest_count); }

double Binomial::operator()(Generator& generator) const {
    if (!(trials >= 0 && trials <= largest_count && probability >= 0 && probability <= 1)) return detail::unset;
    if (probability <= 0.5) return count_rarer_outcome(trials, probability, generator);
    return static_cast<double>(trials) - count_rarer_outcome(trials, 1 - probability, generator);
}

void Binomial::validate() const {
    const ParameterCheck check{"Binomial"};
    check.whole("trials", trials, 0, largest_count);
    check.within("probability", probability, 0, 1);
}

// Boost's version rejects a probability of 1 and loses a tiny one in 1 - p.
double Geometric::operator()(Generator& generator) const {
    return std::floor(detail::unit_exponential(generator) / -std::log1p(-probability));
}

void Geometric::validate() const {
    const bool allowed = probability > 0 && probability <= 1;
    ParameterCheck{"Geometric"}.require(allowed, "probability", probability, "above 0 and at most 1");
}

void Bernoulli::validate() const { ParameterCheck{"Bernoulli"}.within("probability", probability, 0, 1); }

}  // namespace pucksim
