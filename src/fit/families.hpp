#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <pucksim/random/any_distribution.hpp>

namespace pucksim::detail {

/// A place in the search for a family's parameters. Any place is allowed, 0 is a fair guess, and 1 is a long step.
using Coordinates = std::array<double, 4>;

/// The figures of the values from which a family makes its guess.
struct Outline {
    /// A lower bound at any distance from the values, and never below 0 if no value is. A density that rises as
    /// `distance^(power - 1)` would be infinite on the least value if the power is below 1, so it is then kept off.
    double low_at(double coordinate, double power = 1) const;
    double high_at(double coordinate, double power = 1) const;

    double mean;
    double deviation;
    /// No bound can lie between these.
    double least;
    double most;
    /// From the least value to the next, and from the greatest.
    double low_gap;
    double high_gap;
    bool is_signed;
    /// The value of a parameter that must be whole, once it has been chosen.
    std::optional<double> whole{};
};

/// A distribution as a likelihood sees it.
struct Law {
    std::function<AnyDistribution()> distribution;
    std::function<double(double)> log_density;
    /// The probability of a draw above the value.
    std::function<double(double)> above;
    /// Set if the search has gone so far that this is a simpler family in all but name.
    bool is_degenerate = false;
    /// As in `Outline::low_at`, for a family that can be shifted.
    double power = 1;
    /// The parameter that must in the end be whole, if there is one.
    std::optional<double> whole{};
};

struct Family {
    enum class Values { any, positive, shiftable, shares, counts };

    std::string_view name;
    Values values;
    std::size_t coordinates;
    Law (*law)(const Coordinates& place, const Outline& outline);
    /// How many more parameters are estimated without a search.
    std::size_t read_off = 0;
};

/// Beta is there twice: on 0 to 1 for shares, and with its bounds estimated.
std::span<const Family> families();

}  // namespace pucksim::detail
