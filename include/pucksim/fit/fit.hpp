#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pucksim/random/any_distribution.hpp>

namespace pucksim {

struct ValueFitOptions {
    /// For each value, whether it is of a stay that had not ended, and so only a lower bound. Empty if none is.
    std::vector<bool> unfinished{};
    /// The step to whose nearest multiple the values were rounded, or 0 for none. By default the values show it.
    std::optional<double> rounded{};
    /// Where the families that start at 0 are to start instead. By default it is estimated if none fits from 0.
    std::optional<double> shift{};
    /// Estimate that in any case.
    bool estimate_shift = false;
    /// FamilyFit only the families of whole numbers.
    bool counts = false;
    /// FamilyFit only these, such as "Gamma".
    std::vector<std::string> families{};
};

/// A test's statistic, and the probability of one as extreme if what is tested is true. NaN if it cannot be made.
struct FitTest {
    double statistic = detail::unset;
    double p = detail::unset;

    bool rejects() const { return p < 0.01; }
};

/// The share of a distribution that is at most a value.
using CumulativeShare = std::function<double(double)>;

/// One family, with the parameters under which the values are most likely.
struct FamilyFit {
    /// With its shift and its zeros: what a model draws from.
    AnyDistribution distribution() const;
    bool rejected() const { return anderson_darling.rejects() || kolmogorov_smirnov.rejects(); }

    AnyDistribution family{};
    double shift = 0;
    /// The probability of a 0 in place of a draw.
    double zeros = 0;
    double log_likelihood = 0;
    /// Akaike's criterion: twice the estimated parameters, less twice the log-likelihood. Lower is better.
    double aic = 0;
    /// Both allow for the estimated parameters, and for rounded and unfinished values.
    FitTest anderson_darling{};
    FitTest kolmogorov_smirnov{};
    CumulativeShare cumulative{};
};

struct FittedValues {
    std::size_t count = 0;
    std::size_t unfinished = 0;
    /// The step of the values, or 0 if they have none.
    double step = 0;
    /// The lowest AIC first.
    std::vector<FamilyFit> fits{};
    /// The first fit that is not rejected. If there is none, it is a table of the values themselves.
    AnyDistribution advice{};
    /// The correlation of the finished values' ranks with their places, and with the ranks that follow them.
    FitTest trend{};
    FitTest correlation{};
    /// Sentences on how the values were taken, and on what stands against the advice.
    std::vector<std::string> notes{};
    /// That of the values, by Kaplan and Meier's method.
    CumulativeShare observed{};
};

/// Fits each family that suits the values, which are in the order in which they came about. Throws
/// std::invalid_argument if there are none, if one is not finite, or if the options do not go with them.
FittedValues fit_distributions(std::span<const double> values, const ValueFitOptions& options = {});

/// As `pucksim fit` prints it.
std::string to_string(const FittedValues& fits);

/// The least value at which `cumulative` reaches `share`, to about 12 digits.
double quantile_of(const CumulativeShare& cumulative, double share);

}  // namespace pucksim
