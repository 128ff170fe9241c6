#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include <pucksim/fit/fit.hpp>

using namespace pucksim;
using doctest::Approx;
using doctest::Contains;

namespace {

using Values = std::vector<double>;

const Values stays{19.356, 43.973, 62.275, 34.698, 12.544, 28.301, 23.914, 35.147, 31.443, 10.115,
                   12.038, 24.966, 30.014, 41.205, 39.122, 47.067, 31.9,   35.199, 50.894, 34.19,
                   30.214, 43.006, 36.872, 46.719, 25.03,  18.876, 15.535, 23.672, 38.289, 75.039,
                   22.315, 14.916, 25.212, 22.13,  28.782, 42.934, 55.764, 51.188, 32.443, 20.868};

Approx near(double value, double tolerance = 1e-5) { return Approx(value).epsilon(tolerance).scale(0); }

template <class Change>
Values changed(Values values, Change change) {
    std::transform(values.begin(), values.end(), values.begin(), change);
    return values;
}

Values drawn(const AnyDistribution& distribution, std::size_t count, std::uint64_t seed = 1) {
    Generator generator{seed, 1, "values"};
    return changed(Values(count), [&](double) { return distribution(generator); });
}

double mean_of(const Values& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

FamilyFit only(const std::string& family, const Values& values, ValueFitOptions options = {}) {
    options.families = {family};
    if (!options.shift && !options.estimate_shift) options.shift = 0;
    return fit_distributions(values, options).fits.at(0);
}

void check_fit(const FamilyFit& fit, const Values& parameters, double aic) {
    INFO(fit.distribution().text());
    for (std::size_t i = 0; i < parameters.size(); ++i)
        CHECK(fit.family.parameters().at(i).second == near(parameters[i]));
    CHECK(fit.aic == near(aic));
}

bool says(const FittedValues& fits, const char* words) { return to_string(fits).find(words) != std::string::npos; }

}  // namespace

// SciPy 1.10's `fit`, or its `fmin` on its densities where it has no such family, with a tolerance of 1e-10.
TEST_CASE("every continuous family has SciPy's estimates, and they are ranked by AIC") {
    const std::vector<std::tuple<std::string, Values, double>> expected{
        {"Gamma", {5.415111, 6.085586}, 324.4001},
        {"Erlang", {5, 32.95412}, 324.5318},
        {"Lognormal", {33.1661, 15.7413}, 325.7599},
        {"Pert", {8.935834, 23.74564, 93.85262}, 325.8264},
        {"Weibull", {2.504152, 37.19845}, 325.8953},
        {"Triangular", {10.115, 10.115, 79.00009}, 327.7111},
        {"Beta", {1.924239, 5.461802, 8.3593, 102.6238}, 327.7783},
        {"TruncatedNormal", {32.45812, 14.58734, 0}, 327.8512},
        {"Normal", {32.95412, 14.01589}, 328.7304},
        {"Uniform", {10.115, 75.039}, 337.8574},
        {"Exponential", {32.95412}, 361.6093}};
    const FittedValues fits = fit_distributions(stays);
    REQUIRE(fits.fits.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const auto& [name, parameters, aic] = expected[i];
        CHECK(fits.fits[i].family.name() == name);
        Values nonzero = parameters;
        std::erase(nonzero, 0);
        check_fit(fits.fits[i], nonzero, aic);
    }
    CHECK(fits.advice.code() == "Gamma{.shape = 5.41511, .scale = 6.08559}");
    CHECK(fits.notes.empty());
    CHECK(fits.fits.back().rejected());
    check_fit(only("Beta", changed(stays, [](double x) { return x / 80; })), {2.750788, 3.800008}, -21.76633);
}

TEST_CASE("a shift has SciPy's estimates") {
    const FamilyFit free = only("Weibull", stays, {.estimate_shift = true});
    check_fit(free, {1.805622, 27.73862}, 325.5556);
    CHECK(free.shift == near(8.242002));
    check_fit(only("Gamma", stays, {.shift = 5}), {3.633022, 7.694456}, 324.4982);
}

// `fitdistcens` of R's fitdistrplus 1.1-8, and `survfit` of its package survival.
TEST_CASE("unfinished and rounded values have R's estimates") {
    std::vector<bool> unfinished;
    for (std::size_t i = 0; i < stays.size(); ++i) unfinished.push_back(i % 4 == 0);
    const Values rounded = changed(stays, [](double x) { return 20 * std::round(x / 20); });
    check_fit(only("Weibull", stays, {.unfinished = unfinished}), {2.5849597, 41.822524}, 260.60437);
    check_fit(only("Weibull", rounded), {2.6124501, 38.783395}, 91.346946);
    check_fit(only("Weibull", rounded, {.unfinished = unfinished}), {2.5927348, 43.880716}, 86.920888);
    const FittedValues fits = fit_distributions(stays, {.unfinished = unfinished, .families = {"Exponential"}});
    CHECK(1 - fits.observed(20) == near(0.87297297));
    CHECK(1 - fits.observed(40) == near(0.41213514));
}

TEST_CASE("counts have SciPy's likelihoods") {
    Values counts;
    double count = 0;
    for (const std::size_t times : {1U, 4U, 13U, 24U, 27U, 19U, 9U, 2U, 1U})
        counts.insert(counts.end(), times, count++);
    check_fit(only("Binomial", counts), {9, 3.81 / 9}, 363.5715613);
    check_fit(only("Poisson", counts), {3.81}, 376.0288052);
    check_fit(only("Geometric", counts), {1 / 4.81}, 493.7371528);
    CHECK(fit_distributions(counts, {.counts = true}).advice.name() == "Binomial");
    CHECK(fit_distributions(drawn(Poisson{3}, 500)).advice.name() == "Poisson");
    CHECK(fit_distributions(drawn(Bernoulli{0.3}, 100)).advice.name() == "Bernoulli");
    CHECK(fit_distributions(drawn(UniformInteger{1, 6}, 300), {.counts = true}).advice.text() ==
          "UniformInteger(1, 6)");
}

TEST_CASE("a sample that is condensed keeps the estimates that have a formula") {
    const Values values = drawn(Lognormal{30, 60}, 20'000);
    const Values logs = changed(values, [](double x) { return std::log(x); });
    const double centre = mean_of(logs);
    const double variance = mean_of(changed(logs, [&](double x) { return (x - centre) * (x - centre); }));
    const double mean = std::exp(centre + variance / 2);
    check_fit(only("Lognormal", values), {mean, mean * std::sqrt(std::expm1(variance))},
              4 + 20'000 * (std::log(2 * std::acos(-1.0) * variance) + 1 + 2 * centre));
}

// Stephens (1974), as in SciPy's `anderson`: with a Normal's parameters estimated, 0.576, 0.787 and 1.092 are the
// 15%, 5% and 1% points. With known parameters they would all have a p above 0.3.
TEST_CASE("the tests allow for estimated parameters") {
    CHECK(only("Exponential", stays).anderson_darling.statistic == near(6.211378, 0.02));  // SciPy's, with no grid
    int compared = 0;
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const FitTest test = only("Normal", drawn(Gamma{25, 1}, 200, seed)).anderson_darling;
        for (const auto& [point, level] : {std::pair{0.576, 0.15}, {0.787, 0.05}, {1.092, 0.01}})
            if (std::abs(test.statistic / point - 1) > 0.15) CHECK((test.p < level) == (test.statistic > point));
        compared += test.statistic > 0.67;
    }
    CHECK(compared >= 3);
}

TEST_CASE("a true family has evenly spread p values, also with rounded and unfinished values") {
    Values ps;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        Values values = drawn(Weibull{1.5, 30}, 200, seed);
        ValueFitOptions options{.rounded = 5};
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double followed = 20 + 10 * static_cast<double>(i % 8) + 2.5;
            options.unfinished.push_back(values[i] > followed);
            values[i] = values[i] > followed ? followed : 5 * std::round(values[i] / 5);
        }
        const FamilyFit fit = only("Weibull", values, options);
        ps.push_back((fit.anderson_darling.p + fit.kolmogorov_smirnov.p) / 2);
    }
    CHECK(std::abs(mean_of(ps) - 0.5) < 3 * std::sqrt(1.0 / 12 / 30));
}

TEST_CASE("a shift and zeros are found unasked, and rounded zeros are no kind of their own") {
    const FittedValues shifted =
        fit_distributions(drawn(Shifted{50, Exponential{10}}, 300), {.families = {"Exponential"}});
    CHECK(shifted.advice.name() == "Shifted");
    CHECK(shifted.fits.at(0).shift == near(50, 0.005));

    Values values = stays;
    values.insert(values.end(), 10, 0);
    const FamilyFit with_zeros = only("Gamma", values, {.rounded = 0});
    check_fit(with_zeros, {5.415111, 6.085586}, 324.4001 + 2 - 20 * std::log(0.2) - 80 * std::log(0.8));
    CHECK(only("Gamma", values).distribution().code() ==
          "WithZeros{.probability = 0.2, .distribution = Gamma{.shape = 5.41511, .scale = 6.08559}}");

    const FamilyFit rounded =
        only("Gamma", changed(drawn(Gamma{1.5, 4}, 5000), [](double x) { return 5 * std::round(x / 5); }));
    CHECK(rounded.zeros == 0);
    CHECK(rounded.family.parameters()[0].second == near(1.5, 0.08));
    CHECK_FALSE(rounded.rejected());
}

TEST_CASE("a Normal is cut at 0 for values that are never negative") {
    CHECK(fit_distributions(stays, {.families = {"Normal"}}).advice.name() == "TruncatedNormal");
    CHECK(fit_distributions(drawn(Normal{1, 2}, 50), {.families = {"Normal"}}).advice.name() == "Normal");
}

TEST_CASE("when nothing fits, the advice is a table that draws like the values") {
    Values values = drawn(Normal{10, 1}, 200);
    for (std::size_t i = 0; i < values.size(); i += 2) values[i] += 30;
    const FittedValues fits = fit_distributions(values, {.families = {"Gamma", "Normal"}});
    CHECK(says(fits, "Nothing fits, so Empirical is better"));
    const Values draws = drawn(AnyDistribution::parse(fits.advice.code()), 40'000);
    CHECK(mean_of(draws) == near(mean_of(values), 0.01));
    CHECK(std::ranges::count_if(draws, [](double x) { return x > 15 && x < 35; }) < 400);

    CHECK(fit_distributions(Values(30, 7)).advice.text() == "Constant(7)");
    CHECK(says(fit_distributions(Values{1, 2, 4.5}), "at least 10"));
    CHECK(fit_distributions(drawn(Discrete{{3.2, 0.5}, {7.9, 0.5}}, 100)).advice.name() == "Discrete");
}

TEST_CASE("a trend and a correlation are named") {
    const ValueFitOptions options{.shift = 0, .families = {"Exponential"}};
    const Values independent = drawn(Exponential{10}, 400);
    CHECK(fit_distributions(independent, options).notes.empty());
    double place = 0;
    CHECK(says(fit_distributions(changed(independent, [&](double x) { return x / (1 + ++place / 200); }), options),
               "fall"));
    double last = 0;
    const FittedValues linked =
        fit_distributions(changed(drawn(Normal{0, 1}, 2500), [&](double x) { return last = 0.6 * last + x; }), options);
    CHECK(says(linked, "correlated"));
    CHECK(linked.correlation.statistic == near(6 / std::acos(-1.0) * std::asin(0.3), 0.1));  // Pearson's formula
}

TEST_CASE("values whose spread is tiny beside their size still fit") {
    const Values far = changed(stays, [](double x) { return 1e12 + std::round(x); });
    const FamilyFit normal =
        fit_distributions(far, {.rounded = 1, .shift = 0, .families = {"Gamma", "Normal"}}).fits.at(0);
    CHECK(normal.family.parameters().at(1).second == near(14.01589, 0.01));
}

TEST_CASE("bad values and options are refused with their cause") {
    const auto check_refused = [](const Values& values, const ValueFitOptions& options, const char* cause) {
        CHECK_THROWS_WITH_AS(fit_distributions(values, options), Contains(cause), std::invalid_argument);
    };
    check_refused({}, {}, "no values");
    check_refused({1, std::nan("")}, {}, "must be a number");
    check_refused(stays, {.unfinished = {true}}, "a flag for each");
    check_refused(stays, {.rounded = -1}, "at least 0");
    check_refused(stays, {.shift = 11}, "above the least value, 10.115");
    check_refused(stays, {.counts = true}, "whole numbers");
    check_refused(stays, {.families = {"Gama"}}, "Did you mean 'Gamma'?");
}
