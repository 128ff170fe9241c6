#include <doctest/doctest.h>

#include <algorithm>
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/poisson.hpp>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include <pucksim/random/arrival_rates.hpp>
#include <pucksim/random/distributions.hpp>

using namespace pucksim;

namespace {

using Draw = std::function<double(Generator&)>;
using Cdf = std::function<double(double)>;

constexpr int sample_size = 20'000;
constexpr double significance = 1e-5;  // a few hundred tests share it

// A pilot sample chooses the cells' edges, which works for whole numbers too. The expected counts come from theory.
std::vector<double> cell_edges(const Draw& draw, Generator& generator) {
    std::vector<double> pilot(500);
    for (double& value : pilot) value = draw(generator);
    std::sort(pilot.begin(), pilot.end());
    std::vector<double> edges;
    for (std::size_t rank = 2; rank < pilot.size(); rank += 15) edges.push_back(pilot[rank]);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
}

double chi_squared_p_value(const Draw& draw, const Cdf& cdf, Generator generator) {
    const std::vector<double> edges = cell_edges(draw, generator);
    std::vector<double> counts(edges.size() + 1);
    for (int done = 0; done < sample_size; ++done) {
        const double value = draw(generator);
        if (!std::isfinite(value)) return 0;
        ++counts[static_cast<std::size_t>(std::lower_bound(edges.begin(), edges.end(), value) - edges.begin())];
    }
    double statistic = 0;
    double below = 0;
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
        const double up_to = cell < edges.size() ? cdf(edges[cell]) : 1;
        const double expected = std::max(sample_size * (up_to - below), 1e-9);
        statistic += (counts[cell] - expected) * (counts[cell] - expected) / expected;
        below = up_to;
    }
    return boost::math::gamma_q(static_cast<double>(edges.size()) / 2, statistic / 2);
}

bool fits(const Draw& draw, const Cdf& cdf) {
    const auto generators = {Generator{1, 0, "fit"}, Generator::gpssh(1), Generator::simlib(281'629'770)};
    return std::all_of(generators.begin(), generators.end(), [&](const Generator& generator) {
        return chi_squared_p_value(draw, cdf, generator) > significance;
    });
}

template <class Theory>
Cdf cdf_of(Theory theory) {
    return [theory](double x) { return cdf(theory, x); };
}

Cdf beta_cdf(double alpha, double beta, double low, double high) {
    return [=](double x) { return cdf(boost::math::beta_distribution<>{alpha, beta}, (x - low) / (high - low)); };
}

Cdf normal_cdf(double mean, double deviation) {
    return [=](double x) { return std::erfc((mean - x) / deviation / std::numbers::sqrt2) / 2; };
}

// The theory holds only at whole numbers, so any other draw spoils the fit.
bool fits_whole(const Draw& draw, const Cdf& cdf) {
    return fits(draw, [&](double x) { return x == std::floor(x) ? cdf(x) : 0; });
}

// Follows the arrivals from `start`, and counts those between `from` and `to`.
bool arrivals_are_poisson(const ArrivalRates& rates, double start, double from, double to, double mean) {
    const auto count = [&](Generator& generator) {
        double arrivals = 0;
        for (double time = start; (time = rates.next_after(time, generator)) < to;) arrivals += time >= from;
        return arrivals;
    };
    const Cdf theory = cdf_of(boost::math::poisson{mean});
    return chi_squared_p_value(count, theory, Generator{1, 0, "arrivals"}) > significance;
}

}  // namespace

TEST_CASE("the goodness-of-fit test notices a mean that is 6% off") {
    CHECK_FALSE(fits(Exponential{.mean = 1.06}, [](double x) { return -std::expm1(-x); }));
}

TEST_CASE("uniform, exponential, Weibull and triangular draws fit their theory") {
    CHECK(fits(Uniform{12, 24}, [](double x) { return (x - 12) / 12; }));
    CHECK(fits(Exponential{.mean = 2}, [](double x) { return -std::expm1(-x / 2); }));
    for (const double shape : {0.4, 3.0})
        CHECK(
            fits(Weibull{.shape = shape, .scale = 5}, [=](double x) { return -std::expm1(-std::pow(x / 5, shape)); }));
    for (const double mode : {2.0, 3.0, 10.0})
        CHECK(fits(Triangular{.low = 2, .mode = mode, .high = 10}, [=](double x) {
            return x < mode ? (x - 2) * (x - 2) / (8 * (mode - 2)) : 1 - (10 - x) * (10 - x) / (8 * (10 - mode));
        }));
}

TEST_CASE("normal and lognormal draws fit their theory") {
    CHECK(fits(Normal{.mean = -3, .deviation = 2}, normal_cdf(-3, 2)));
    // If the logarithm has mean 1 and deviation 0.5, these are the moments of the value.
    const double mean = std::exp(1.125);
    const Lognormal lognormal{.mean = mean, .deviation = mean * std::sqrt(std::expm1(0.25))};
    CHECK(fits(lognormal, [](double x) { return normal_cdf(1, 0.5)(std::log(x)); }));
}

TEST_CASE("truncated normal draws fit their theory in the middle and in both tails") {
    const double open = INFINITY;
    const std::vector<std::pair<double, double>> cuts{{-open, open}, {-1, open}, {-0.5, 1.9}, {-1, 2},    {0, open},
                                                      {0.5, 1.4},    {1, 2},     {30, open},  {30, 30.02}};
    for (const auto& cut : cuts) {
        INFO("from ", cut.first, " to ", cut.second);
        const auto beyond = [](double z) { return normal_cdf(0, 1)(-z); };
        const auto share = [&](double z) {
            return (beyond(cut.first) - beyond(z)) / (beyond(cut.first) - beyond(cut.second));
        };
        CHECK(fits(TruncatedNormal{5, 2, 5 + 2 * cut.first, 5 + 2 * cut.second},
                   [&](double x) { return share((x - 5) / 2); }));
        CHECK(fits(TruncatedNormal{5, 2, 5 - 2 * cut.second, 5 - 2 * cut.first},
                   [&](double x) { return 1 - share((5 - x) / 2); }));
    }
    // This far out, the tail is exponential.
    CHECK(
        fits(TruncatedNormal{.mean = -1e9, .deviation = 1, .low = 0}, [](double x) { return -std::expm1(-1e9 * x); }));
}

TEST_CASE("gamma and Erlang draws fit their theory") {
    using Theory = boost::math::gamma_distribution<>;
    for (const double shape : {0.02, 0.7, 1.0, 2.5, 400.0})
        CHECK(fits(Gamma{.shape = shape, .scale = 3}, cdf_of(Theory{shape, 3})));
    CHECK(fits(Gamma{.shape = 1e18, .scale = 1}, normal_cdf(1e18, 1e9)));
    for (const int k : {1, 2, 9}) CHECK(fits(Erlang{.k = k, .mean = 6}, cdf_of(Theory{1.0 * k, 6.0 / k})));
}

TEST_CASE("beta and PERT draws fit their theory") {
    CHECK(fits(Beta{.alpha = 2, .beta = 5}, beta_cdf(2, 5, 0, 1)));
    CHECK(fits(Beta{.alpha = 0.3, .beta = 4}, beta_cdf(0.3, 4, 0, 1)));
    CHECK(fits(Beta{.alpha = 0.5, .beta = 0.8, .low = -2, .high = 6}, beta_cdf(0.5, 0.8, -2, 6)));
    CHECK(fits(Pert{.low = 2, .mode = 4, .high = 10}, beta_cdf(2, 4, 2, 10)));
    CHECK(fits(Pert{.low = 2, .mode = 10, .high = 10}, beta_cdf(5, 1, 2, 10)));
    // At tiny shapes it is a coin that lands on 1 with probability alpha / (alpha + beta).
    CHECK(fits(Beta{.alpha = 1e-12, .beta = 3e-12}, [](double x) { return x < 1 ? 0.75 : 1; }));
}

TEST_CASE("Poisson and binomial draws fit their theory") {
    for (const double mean : {0.1, 3.0, 10.9, 11.0, 1660.0})
        CHECK(fits_whole(Poisson{.mean = mean}, cdf_of(boost::math::poisson{mean})));
    CHECK(fits_whole(Poisson{.mean = 1e12}, normal_cdf(1e12, 1e6)));
    for (const Binomial binomial : {Binomial{1, 0.5}, {10, 0.3}, {10, 0.9}, {22, 0.5}, {1000, 0.2}, {1000, 0.97}}) {
        const boost::math::binomial theory{static_cast<double>(binomial.trials), binomial.probability};
        CHECK(fits_whole(binomial, cdf_of(theory)));
    }
    CHECK(fits_whole(Binomial{.trials = 1'000'000'000'000, .probability = 0.5}, normal_cdf(5e11, 5e5)));
    CHECK(fits_whole(Binomial{.trials = 1'000'000'000'000, .probability = 2e-12}, cdf_of(boost::math::poisson{2})));
}

TEST_CASE("integer, geometric and Bernoulli draws fit their theory") {
    CHECK(fits_whole(UniformInteger{.low = -2, .high = 3}, [](double x) { return (x + 3) / 6; }));
    CHECK(fits_whole(UniformInteger{.low = 1, .high = 1'000'000'000'000'000}, [](double x) { return x / 1e15; }));
    CHECK(fits_whole(Geometric{.probability = 0.2}, [](double x) { return 1 - std::pow(0.8, x + 1); }));
    CHECK(fits_whole(Geometric{.probability = 1e-20}, [](double x) { return -std::expm1(-1e-20 * x); }));
    CHECK(fits_whole(Bernoulli{.probability = 0.1}, [](double x) { return x < 1 ? 0.9 : 1; }));
}

TEST_CASE("discrete draws fit their table") {
    const auto theory = [](double x) { return std::vector{0.0, 0.3, 0.3, 0.8, 1.0}.at(static_cast<std::size_t>(x)); };
    CHECK(fits_whole(Discrete{{3, 0.5}, {1, 0.3}, {4, 0.2}}, theory));
    CHECK(fits_whole(Discrete{{0, 1, 2, 3, 4, 5}, {0, 0.3, 0, 0.5, 0.2, 0}}, theory));
    CHECK(fits_whole(Discrete::weighted({1, 3, 4}, {6, 10, 4}), theory));
    CHECK(fits_whole(Discrete{{1, 0.33}, {2, 0.33}, {3, 0.33}}, [](double x) { return x / 3; }));
}

TEST_CASE("empirical draws fit the lines between their points") {
    CHECK(fits(Empirical{10, 1, 2}, [](double x) { return x < 2 ? (x - 1) / 2 : 0.5 + (x - 2) / 16; }));
    CHECK(fits(Empirical{0, 4, 0}, [](double x) { return 0.5 + x / 8; }));
    const auto with_a_lump_and_a_gap = Empirical::cumulative({{0, 0.2}, {4, 0.6}, {8, 0.6}, {9, 1}});
    CHECK(fits(with_a_lump_and_a_gap, [](double x) { return x < 8 ? 0.2 + x / 10 : 0.6 + 0.4 * (x - 8); }));
}

TEST_CASE("arrivals in each period are Poisson at its rate, across a period of rate 0 too") {
    const ArrivalRates day{{{8, 0.1}, {10, 3}, {11, 0}, {13, 1}}, 15};
    CHECK(arrivals_are_poisson(day, 0, 0, 10, 0.2));
    CHECK(arrivals_are_poisson(day, 0, 10, 11, 3));
    CHECK(arrivals_are_poisson(day, 0, 13, INFINITY, 2));
    CHECK(arrivals_are_poisson(day, 12, 12, 14, 1));
    CHECK(arrivals_are_poisson(ArrivalRates{{{0, 0}, {5, 2}}, INFINITY}, 0, 6, 6.5, 1));
}

TEST_CASE("repeating arrivals keep their rates from cycle to cycle") {
    const auto shifts = ArrivalRates::repeating({{0, 0}, {6, 0.25}, {14, 0.05}, {22, 0}}, 24);
    CHECK(arrivals_are_poisson(shifts, 10, 30, 38, 2));
    CHECK(arrivals_are_poisson(shifts, 24e6 + 20, 24e6, 24e6 + 34, 1.1));
    const auto rare = ArrivalRates::repeating({{0, 0.002}, {0.05, 0}}, 0.1);
    CHECK(arrivals_are_poisson(rare, 0, 0, 1500, 1.5));
}
