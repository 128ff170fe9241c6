#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <pucksim/random/any_distribution.hpp>

namespace pucksim::detail {

/// A family's parameters, transformed for the optimiser. Every point is valid, all zeros is a reasonable first guess,
/// and a change of 1 is a long step.
using Coordinates = std::array<double, 4>;

/// The summary statistics from which a family makes its first guess.
struct ValueSummary {
    /// Turns a coordinate into a lower bound below the values, which is never negative unless a value is. Near its
    /// bound a density grows as `distance^(power - 1)`. With a power below 1, a bound on the least value would have an
    /// infinite likelihood, so the bound is then kept away from that value.
    double low_at(double coordinate, double power = 1) const;
    double high_at(double coordinate, double power = 1) const;

    double mean;
    double deviation;
    /// A lower bound must be at most `least`, and an upper bound at least `most`.
    double least;
    double most;
    /// The gaps between the two least values, and between the two greatest.
    double low_gap;
    double high_gap;
    bool is_signed;
    /// The value of a parameter that must be whole, once it has been chosen.
    std::optional<double> whole{};
};

/// A distribution in the form that the likelihood needs: its log-density and its upper tail.
struct Density {
    std::function<AnyDistribution()> distribution;
    std::function<double(double)> log_density;
    /// The probability of a draw above the value.
    std::function<double(double)> above;
    /// Set if the parameters are so extreme that the distribution is in effect one of a simpler family.
    bool is_degenerate = false;
    /// The `power` for ValueSummary::low_at, if the family can be shifted.
    double power = 1;
    /// The value of a parameter that must finally be rounded to a whole number, if the family has one.
    std::optional<double> whole{};
};

struct Family {
    enum class Values { any, positive, shiftable, shares, counts };

    std::string_view name;
    Values values;
    std::size_t coordinates;
    Density (*density)(const Coordinates& place, const ValueSummary& summary);
    /// How many further parameters are taken directly from the values, without the optimiser.
    std::size_t direct_parameters = 0;
};

/// All the families. Beta is listed twice: on the range 0 to 1 for shares, and with its bounds estimated.
std::span<const Family> families();

}  // namespace pucksim::detail
