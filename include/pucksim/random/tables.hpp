#pragma once

/// Distributions given by a table. Their constructors throw std::invalid_argument for a bad one, which leaves nothing
/// for `validate()` to do. A draw takes one uniform number and O(log n) time.

#include <initializer_list>
#include <vector>

#include <pucksim/random/generator.hpp>
#include <pucksim/random/quantity.hpp>

namespace pucksim {

/// One of a list of values: `Discrete{{1, 0.3}, {2, 0.5}, {3, 0.2}}`. Probabilities whose sum is within 0.01 of 1 are
/// scaled to sum to 1; any other sum is an error.
class Discrete {
public:
    struct Outcome {
        detail::Quantity value;
        double probability;
    };

    Discrete(std::initializer_list<Outcome> outcomes);
    Discrete(std::vector<double> values, const std::vector<double>& probabilities);

    /// Draws each value in proportion to its weight, whatever the weights sum to.
    static Discrete weighted(std::vector<double> values, const std::vector<double>& weights);

    double operator()(Generator& generator) const;
    void validate() const {}
    /// Returns the values with their scaled probabilities, to 14 decimals.
    std::vector<Outcome> rows() const;

private:
    Discrete() = default;

    std::vector<double> values_;
    std::vector<double> shares_before_;  // the probability of all earlier values
};

/// A continuous distribution whose cumulative probability rises in straight lines between given points.
class Empirical {
public:
    struct Point {
        detail::Quantity value;
        double cumulative_probability;
    };

    /// Takes observations in any order. Each gap between neighbours in sorted order is equally likely, so no draw is
    /// below the least observation or above the greatest.
    explicit Empirical(std::vector<double> observations);
    Empirical(std::initializer_list<detail::Quantity> observations)
        : Empirical(std::vector<double>(observations.begin(), observations.end())) {}

    /// Takes points in rising order, like a continuous GPSS function: `cumulative({{0, 0}, {5, 0.8}, {20, 1}})`. The
    /// last probability must be from 0.99 to 1. Any probability that is left before the first point or after the last
    /// goes to that point's value.
    static Empirical cumulative(const std::vector<Point>& points);

    double operator()(Generator& generator) const;
    void validate() const {}
    /// The points from which `cumulative` makes the same distribution.
    std::vector<Point> rows() const;

private:
    Empirical() = default;
    void add(Point point);

    std::vector<double> values_;
    std::vector<double> cumulative_;  // from exactly 0 to exactly 1
};

}  // namespace pucksim
