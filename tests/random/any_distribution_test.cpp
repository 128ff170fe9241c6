#include <doctest/doctest.h>

#include <stdexcept>

#include <pucksim/random/any_distribution.hpp>

using namespace pucksim;

namespace {

void check_same_draws(const std::function<double(Generator&)>& original, const AnyDistribution& other) {
    Generator one{1, 1, "same"};
    Generator two = one;
    for (int draw = 0; draw < 50; ++draw) REQUIRE(original(one) == other(two));
}

template <class D>
void check_spelt(const D& original, const std::string& text) {
    INFO(text);
    const AnyDistribution any = original;
    check_same_draws(original, any);
    for (const std::string& spelling : {text, any.text(), any.code()})
        check_same_draws(original, AnyDistribution::parse(spelling));
}

}  // namespace

TEST_CASE("a distribution that is read from text draws as the one in C++ does") {
    check_spelt(Constant{-2.5}, " -2.5 ");
    check_spelt(Uniform{1000000.25, 1000000.5}, "Uniform(1000000.25, 1000000.5)");
    check_spelt(UniformInteger{1, 6}, "uniform_integer(1,6)");
    check_spelt(Exponential{2}, "EXPONENTIAL (2)");
    check_spelt(Normal{1, 2}, "Normal(deviation=2, mean=1)");
    check_spelt(TruncatedNormal{.mean = 1, .deviation = 2, .high = 3}, "Truncated normal(1, 2, high = 3)");
    check_spelt(Lognormal{30, 16}, "Lognormal(30, 16)");
    check_spelt(Gamma{2, 3}, "Gamma{.shape = 2, .scale = 3}");
    check_spelt(Erlang{3, 2}, "Erlang(3, 2)");
    check_spelt(Weibull{2, 3}, "Weibull{2, 3}");
    check_spelt(Beta{2, 3}, "Beta(2, 3)");
    check_spelt(Triangular{1, 2, 4}, "Triangular(1, 2, 4)");
    check_spelt(Pert{1, 2, 4}, "Pert(1, 2, 4)");
    check_spelt(Poisson{4}, "Poisson(4)");
    check_spelt(Binomial{10, 0.3}, "Binomial(10, 0.3)");
    check_spelt(Geometric{0.3}, "Geometric(0.3)");
    check_spelt(Bernoulli{0.3}, "Bernoulli(.3)");
    check_spelt(Discrete{{1, 0.3}, {2, 0.5}, {4, 0.2}}, "Discrete({1, 0.3}, {2, 0.5}, {4, 0.2})");
    check_spelt(Empirical{9, 3, 5}, "Empirical(9, 3, 5)");
    check_spelt(Empirical::cumulative({{0, 0}, {5, 0.8}, {20, 1}}), "Empirical::cumulative({0, 0}, {5, 0.8}, {20, 1})");
    check_spelt(WithZeros{0.25, Shifted{5, Gamma{2, 3}}}, "WithZeros(0.25, Shifted(5, Gamma(shape=2, scale=3)))");
}

TEST_CASE("every spelling of a distribution has one text") {
    CHECK(AnyDistribution::parse("beta(2.0, 3e0, 0, 1)").text() == "Beta(2, 3)");
    const auto in_minutes = [](const std::string& word) { return 60 * std::stod(word); };
    CHECK(AnyDistribution::parse("Gamma(2, 3h)", in_minutes).text() == "Gamma(2, 180)");
    CHECK_THROWS_AS(AnyDistribution::parse("Gamma(2h, 3)", in_minutes), std::invalid_argument);
}

TEST_CASE("Shifted adds to a draw, and WithZeros replaces a share of them") {
    Generator generator{1, 1, "zeros"};
    const WithZeros distribution{0.25, Shifted{5, Constant{3}}};
    double sum = 0;
    for (int draw = 0; draw < 10'000; ++draw) sum += distribution(generator);
    CHECK(sum / 10'000 == doctest::Approx(6).epsilon(0.02));
}

TEST_CASE("bad text is refused with its cause") {
    std::string deep = "1";
    for (int i = 0; i < 20; ++i) deep.insert(0, "Shifted(1, ") += ')';
    for (const auto& [text, cause] : {std::pair{"", "as in Lognormal(30, 16)"},
                                      {"Lognormal(30, 16", "as in Lognormal(30, 16)"},
                                      {"Lognorml(30, 16)", "Did you mean 'Lognormal'?"},
                                      {"Lognormal(30)", "deviation is missing"},
                                      {"Exponential(2,5)", "too many parameters. It takes mean"},
                                      {"Exponential(rate=2)", "no parameter 'rate'"},
                                      {"Normal(1, mean=2)", "mean is given twice"},
                                      {"Normal(1, two)", "deviation is 'two'"},
                                      {"Erlang(2.5, 1)", "a whole number"},
                                      {"Shifted(1, Exponential(-2))", "Exponential: mean is -2"},
                                      {"WithZeros(2, 1)", "from 0 to 1"},
                                      {"Discrete(1, 0.5)", "{value, probability}"},
                                      {"Empirical()", "must be a number"},
                                      {deep.c_str(), "10 deep"}}) {
        const std::string spelling = text;
        const doctest::Contains message{cause};
        CHECK_THROWS_WITH_AS(AnyDistribution::parse(spelling), message, std::invalid_argument);
    }
}
