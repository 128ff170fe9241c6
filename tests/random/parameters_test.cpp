#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <stdexcept>

#include <pucksim/random/arrival_rates.hpp>
#include <pucksim/random/distributions.hpp>

using namespace pucksim;
using doctest::Contains;

namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Generator least_uniform_first() { return Generator::xoshiro({0, 1, 0, 0}); }
Generator greatest_uniform_first() { return Generator::xoshiro({0, 1, 0, UINT64_MAX}); }

// A draw from a bad distribution must return too, whatever its value.
template <class Distribution>
void check_rejected(const Distribution& distribution, const char* message) {
    CHECK_THROWS_WITH_AS(distribution.validate(), Contains(message), std::invalid_argument);
    Generator generator{1, 0, "bad"};
    for (int draw = 0; draw < 20; ++draw) distribution(generator);
}

template <class Distribution, class... Fields>
void check_needs_finite(const Distribution& good, const char* name, Fields... fields) {
    CHECK_NOTHROW(good.validate());
    check_rejected(Distribution{}, "not set");
    const auto check_field = [&](auto field) {
        for (const double bad : {not_a_number, infinite, -infinite}) {
            Distribution spoilt = good;
            spoilt.*field = bad;
            check_rejected(spoilt, name);
        }
    };
    (check_field(fields), ...);
}

template <class Distribution>
bool always(const Distribution& distribution, double value) {
    distribution.validate();
    Generator generator{1, 0, "degenerate"};
    for (int draw = 0; draw < 100; ++draw)
        if (distribution(generator) != value) return false;
    return true;
}

template <class Distribution>
double draw_from(const Distribution& distribution, Generator generator) {
    return distribution(generator);
}

}  // namespace

#define CHECK_INVALID(message, ...) CHECK_THROWS_WITH_AS((__VA_ARGS__), Contains(message), std::invalid_argument)

TEST_CASE("a parameter that is left out, NaN or infinite is an error") {
    check_needs_finite(Constant{1}, "Constant: value", &Constant::value);
    check_needs_finite(Uniform{1, 2}, "Uniform: ", &Uniform::low, &Uniform::high);
    check_needs_finite(Exponential{.mean = 1}, "Exponential: mean", &Exponential::mean);
    check_needs_finite(Normal{0, 1}, "Normal: ", &Normal::mean, &Normal::deviation);
    check_needs_finite(TruncatedNormal{0, 1, 2}, "TruncatedNormal: ", &TruncatedNormal::mean,
                       &TruncatedNormal::deviation);
    check_needs_finite(Lognormal{1, 1}, "Lognormal: ", &Lognormal::mean, &Lognormal::deviation);
    check_needs_finite(Gamma{2, 1}, "Gamma: ", &Gamma::shape, &Gamma::scale);
    check_needs_finite(Erlang{5, 1}, "Erlang: ", &Erlang::mean);
    check_needs_finite(Weibull{2, 1}, "Weibull: ", &Weibull::shape, &Weibull::scale);
    check_needs_finite(Beta{2, 3}, "Beta: ", &Beta::alpha, &Beta::beta, &Beta::low, &Beta::high);
    check_needs_finite(Triangular{1, 2, 3}, "Triangular: ", &Triangular::low, &Triangular::mode, &Triangular::high);
    check_needs_finite(Pert{1, 2, 3}, "Pert: ", &Pert::low, &Pert::mode, &Pert::high);
    check_needs_finite(Poisson{1}, "Poisson: mean", &Poisson::mean);
    check_needs_finite(Binomial{50, 0.5}, "Binomial: ", &Binomial::probability);
    check_needs_finite(Geometric{0.5}, "Geometric: probability", &Geometric::probability);
    check_needs_finite(Bernoulli{0.5}, "Bernoulli: probability", &Bernoulli::probability);
    check_rejected(UniformInteger{.high = 6}, "UniformInteger: low is not set");
    check_rejected(UniformInteger{.low = 1}, "UniformInteger: high is not set");
    check_rejected(TruncatedNormal{0, 1, not_a_number}, "low is NaN");
    check_rejected(TruncatedNormal{0, 1, infinite}, "low is inf");
    check_rejected(TruncatedNormal{.mean = 0, .deviation = 1, .high = -infinite}, "high is -inf");
}

TEST_CASE("an error names the distribution, the parameter, its value and what is allowed") {
    check_rejected(Exponential{.mean = -2}, "Exponential: mean is -2, but must be a finite number above 0");
    check_rejected(Uniform{18, 6}, "Uniform: high is 6, but must be at least low (18)");
    check_rejected(Uniform{-1e308, 1e308}, "high - low is inf");
    check_rejected(UniformInteger{6, 1}, "high is 1, but must be at least low (6)");
    check_rejected(UniformInteger{0, INT64_MAX}, "high is 9223372036854775807");
    check_rejected(Normal{0, -1}, "deviation is -1, but must be a finite number of 0 or more");
    check_rejected(TruncatedNormal{0, 1, 3, 2}, "high is 2, but must be at least low (3)");
    check_rejected(Lognormal{0, 1}, "mean is 0");
    check_rejected(Gamma{-3, 1}, "shape is -3");
    check_rejected(Erlang{0, 1}, "k is 0, but must be a whole number from 1");
    check_rejected(Weibull{1, 0}, "scale is 0");
    check_rejected(Beta{1, 0}, "beta is 0");
    check_rejected(Triangular{1, 5, 3}, "Triangular: mode is 5, but must be from 1 to 3");
    check_rejected(Pert{1, -9, 3}, "Pert: mode is -9, but must be from 1 to 3");
    check_rejected(Poisson{1e30}, "mean is 1e+30");
    check_rejected(Binomial{-1, 0.5}, "trials is -1");
    check_rejected(Geometric{0}, "probability is 0, but must be above 0 and at most 1");
    check_rejected(Bernoulli{30}, "probability is 30, but must be from 0 to 1");
}

TEST_CASE("a generator needs a state that it can leave") {
    CHECK_INVALID("seed is 0", Generator::simlib(0));
    CHECK_INVALID("seed is 2147483647", Generator::simlib(2'147'483'647));
    CHECK_INVALID("stream is -1", Generator::gpssh(-1));
    CHECK_INVALID("all zeros", Generator::xoshiro({}));
}

TEST_CASE("a bad table is an error at construction") {
    CHECK_INVALID("Discrete::weighted(values, weights)", Discrete{{1, 30}, {2, 70}});
    CHECK_INVALID("the sum of the probabilities is 0.75", Discrete{{1, 0.5}, {2, 0.25}});
    CHECK_INVALID("Discrete, entry 2: probability is -0.5", Discrete{{1, 1.5}, {2, -0.5}});
    CHECK_INVALID("entry 1: value is NaN", Discrete{{not_a_number, 1}});
    CHECK_INVALID("3 and 2 entries", Discrete{{1, 2, 3}, {0.5, 0.5}});
    CHECK_INVALID("no values", Discrete::weighted({}, {}));
    CHECK_INVALID("the sum of the weights is 0", Discrete::weighted({1, 2}, {0, 0}));
    CHECK_INVALID("no observations", Empirical{std::vector<double>{}});
    CHECK_INVALID("entry 2: value is inf", Empirical{1, infinite});
    CHECK_INVALID("no points", Empirical::cumulative({}));
    CHECK_INVALID("entry 2: value is 1", Empirical::cumulative({{2, 0}, {1, 1}}));
    CHECK_INVALID("entry 2: cumulative probability is 0.2", Empirical::cumulative({{1, 0.5}, {2, 0.2}, {3, 1}}));
    CHECK_INVALID("the last cumulative probability is 0.9", Empirical::cumulative({{1, 0}, {2, 0.9}}));
}

TEST_CASE("bad arrival rates are an error at construction") {
    CHECK_INVALID("no periods", ArrivalRates{{}, 10});
    CHECK_INVALID("entry 2: rate is -1", ArrivalRates{{{0, 1}, {5, -1}}, 10});
    CHECK_INVALID("entry 2: start is 5, but must be above the one before (5)", ArrivalRates{{{5, 1}, {5, 2}}, 10});
    CHECK_INVALID("end is 5", ArrivalRates{{{0, 1}, {5, 2}}, 5});
    CHECK_INVALID("the first start is 8", ArrivalRates::repeating({{8, 1}}, 24));
    CHECK_INVALID("cycle is inf", ArrivalRates::repeating({{0, 1}}, infinite));
}

TEST_CASE("degenerate parameters give their one value") {
    CHECK(always(Constant{-4}, -4));
    CHECK(always(Uniform{3, 3}, 3));
    CHECK(always(UniformInteger{3, 3}, 3));
    CHECK(always(Normal{3, 0}, 3));
    CHECK(always(TruncatedNormal{3, 0, 0}, 3));
    CHECK(always(TruncatedNormal{0, 1, 3, 3}, 3));
    CHECK(always(TruncatedNormal{0, 1e-300, 3}, 3));
    CHECK(always(Lognormal{3, 0}, 3));
    CHECK(always(Beta{2, 2, 3, 3}, 3));
    CHECK(always(Triangular{3, 3, 3}, 3));
    CHECK(always(Pert{3, 3, 3}, 3));
    CHECK(always(Poisson{0}, 0));
    CHECK(always(Binomial{0, 0.5}, 0));
    CHECK(always(Binomial{50, 0}, 0));
    CHECK(always(Binomial{50, 1}, 50));
    CHECK(always(Geometric{1}, 0));
    CHECK(always(Bernoulli{0}, 0));
    CHECK(always(Bernoulli{1}, 1));
    CHECK(always(Discrete{{3, 1}}, 3));
    CHECK(always(Empirical{3}, 3));
    CHECK(always(Empirical::cumulative({{3, 1}}), 3));
}

TEST_CASE("the most extreme uniform numbers stay within a table that sums to 0.999") {
    const Discrete table{{0, 0}, {1, 0.333}, {2, 0.333}, {3, 0.333}, {4, 0}};
    CHECK(draw_from(table, least_uniform_first()) == 1);
    CHECK(draw_from(table, greatest_uniform_first()) == 3);
    CHECK(draw_from(Empirical::cumulative({{0, 0}, {8, 0.999}}), greatest_uniform_first()) == 8);
}

TEST_CASE("counting by inversion ends in range at the greatest uniform number") {
    for (int tenths = 1; tenths < 110; ++tenths) {
        REQUIRE(std::isfinite(draw_from(Poisson{tenths / 10.0}, greatest_uniform_first())));
        REQUIRE(draw_from(Binomial{7, tenths / 220.0}, greatest_uniform_first()) <= 7);
    }
}

TEST_CASE("arrivals move forward, and never fall in a period of rate 0") {
    Generator generator{1, 0, "arrivals"};
    const auto mornings = ArrivalRates::repeating({{0, 0}, {8, 2}, {12, 0}}, 24);
    double time = 0;
    for (int arrival = 0; arrival < 2000; ++arrival) {
        const double next = mornings.next_after(time, generator);
        const double hour = std::fmod(next, 24);
        REQUIRE((next > time && hour >= 8 && hour < 12));
        time = next;
    }
    CHECK(ArrivalRates{{{0, 1e30}}, 10}.next_after(5, generator) > 5);
}

TEST_CASE("the next arrival is at infinity when there is none") {
    Generator generator{1, 0, "arrivals"};
    const ArrivalRates day{{{0, 100}}, 10};
    for (const double time : {10.0, 11.0, infinite}) CHECK(day.next_after(time, generator) == infinite);
    CHECK(ArrivalRates{{{0, 100}, {10, 0}}, infinite}.next_after(10, generator) == infinite);
    CHECK(ArrivalRates::repeating({{0, 0}}, 24).next_after(0, generator) == infinite);
    CHECK_INVALID("time is NaN", day.next_after(not_a_number, generator));
}
