#pragma once

/// Distributions are values: `Exponential{.mean = 2}(generator)` is a draw, a double even where it is a whole number.
/// `validate()` throws std::invalid_argument if a parameter is left out or not allowed. A draw does not check: with
/// such parameters it returns a meaningless value or NaN. A `Quantity` is a number, a Time or a duration such as
/// `10min`.

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>

#include <pucksim/random/generator.hpp>
#include <pucksim/random/tables.hpp>

namespace pucksim {

namespace detail {
// What a parameter holds when it has been left out.
inline constexpr double unset = std::numeric_limits<double>::quiet_NaN();
inline constexpr std::int64_t unset_whole = std::numeric_limits<std::int64_t>::min();
}  // namespace detail

/// Always `value`. It takes nothing from the generator.
struct Constant {
    detail::Quantity value = detail::unset;

    double operator()(Generator&) const { return value; }
    void validate() const;
};

/// Any number from `low` to `high`, all equally likely.
struct Uniform {
    detail::Quantity low = detail::unset;
    detail::Quantity high = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// A whole number from `low` to `high`, both included. Neither may be beyond 2^53 in size.
struct UniformInteger {
    std::int64_t low = detail::unset_whole;
    std::int64_t high = detail::unset_whole;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The gap between events that come at a rate of 1 / `mean`.
struct Exponential {
    detail::Quantity mean = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// `deviation` is the standard deviation. A draw can be negative: for a duration, use TruncatedNormal with `.low = 0`.
struct Normal {
    detail::Quantity mean = detail::unset;
    detail::Quantity deviation = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The part of a Normal from `low` to `high`; either bound may be left out. `mean` and `deviation` are those of the
/// Normal before the cut. With a deviation of 0, a draw is the allowed value nearest to the mean.
struct TruncatedNormal {
    detail::Quantity mean = detail::unset;
    detail::Quantity deviation = detail::unset;
    detail::Quantity low = -std::numeric_limits<double>::infinity();
    detail::Quantity high = std::numeric_limits<double>::infinity();

    double operator()(Generator& generator) const;
    void validate() const;
};

/// `mean` and `deviation` are those of the draws themselves, not of their logarithms.
struct Lognormal {
    detail::Quantity mean = detail::unset;
    detail::Quantity deviation = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// Its mean is shape * scale, and its variance shape * scale^2.
struct Gamma {
    double shape = detail::unset;
    detail::Quantity scale = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The sum of `k` exponential phases, up to a million. `mean` is that of the sum.
struct Erlang {
    std::int64_t k = detail::unset_whole;
    detail::Quantity mean = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// A draw exceeds x with probability exp(-(x / scale)^shape).
struct Weibull {
    double shape = detail::unset;
    detail::Quantity scale = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// Stretched from `low` to `high`. Its mean lies alpha / (alpha + beta) of the way.
struct Beta {
    double alpha = detail::unset;
    double beta = detail::unset;
    detail::Quantity low = 0;
    detail::Quantity high = 1;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// From `low` to `high`, and most likely near `mode`. Its mean is (low + mode + high) / 3.
struct Triangular {
    detail::Quantity low = detail::unset;
    detail::Quantity mode = detail::unset;
    detail::Quantity high = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The Beta from `low` to `high` that peaks at `mode` and has the mean (low + 4 * mode + high) / 6.
struct Pert {
    detail::Quantity low = detail::unset;
    detail::Quantity mode = detail::unset;
    detail::Quantity high = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// A count of independent events, of which `mean` are expected, up to 1e12.
struct Poisson {
    double mean = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The successes among `trials` tries, up to 1e12, of which each succeeds with `probability`.
struct Binomial {
    std::int64_t trials = detail::unset_whole;
    double probability = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// The failures before the first success: 0, 1, 2 and so on. Add 1 for the number of tries. `probability` is above 0.
struct Geometric {
    double probability = detail::unset;

    double operator()(Generator& generator) const;
    void validate() const;
};

/// 1 with `probability`, otherwise 0.
struct Bernoulli {
    double probability = detail::unset;

    double operator()(Generator& generator) const { return static_cast<double>(generator.uniform() < probability); }
    void validate() const;
};

namespace detail {

template <class T, class... Candidates>
concept OneOf = (std::same_as<T, Candidates> || ...);

/// The distributions whose draws are known to depend on nothing but their parameters and the generator.
template <class T>
concept BuiltIn =
    OneOf<T, Constant, Uniform, UniformInteger, Exponential, Normal, TruncatedNormal, Lognormal, Gamma, Erlang, Weibull,
          Beta, Triangular, Pert, Poisson, Binomial, Geometric, Bernoulli, Discrete, Empirical>;

/// Fills `numbers` with the same values as that many single draws would give.
template <class Distribution>
void draw_many(const Distribution& distribution, Generator& generator, std::span<double> numbers) {
    for (double& number : numbers) number = distribution(generator);
}
void draw_many(const Exponential& distribution, Generator& generator, std::span<double> numbers);

}  // namespace detail
}  // namespace pucksim
