#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pucksim/random/any_distribution.hpp>

namespace pucksim {

/// Options for `fit_distributions`. A family is a type of distribution, such as Gamma.
struct ValueFitOptions {
    /// For each value, whether it is censored: the stay had not ended, so the value is only a lower bound. Leave it
    /// empty if no value is censored.
    std::vector<bool> unfinished{};
    /// The step to whose nearest multiple the values were rounded, or 0 if they are exact. By default it is inferred
    /// from the values.
    std::optional<double> rounded{};
    /// A lower bound to use in place of 0, for the families that start at 0. By default the shift is estimated if no
    /// family fits without one.
    std::optional<double> shift{};
    /// Estimate the shift even if a family fits without one.
    bool estimate_shift = false;
    /// Fit only the families of whole numbers.
    bool counts = false;
    /// Fit only these families, such as "Gamma".
    std::vector<std::string> families{};
};

/// A test's statistic and its p value. Both are NaN if the test cannot be made.
struct FitTest {
    double statistic = detail::unset;
    double p = detail::unset;

    bool rejects() const { return p < 0.01; }
};

/// A cumulative distribution function, which gives the probability of a draw of at most its argument.
using CumulativeShare = std::function<double(double)>;

/// One family, with the maximum-likelihood estimates of its parameters.
struct FamilyFit {
    /// The distribution for a model to draw from, which is `family` with its shift and its zeros.
    AnyDistribution distribution() const;
    bool rejected() const { return anderson_darling.rejects() || kolmogorov_smirnov.rejects(); }

    AnyDistribution family{};
    double shift = 0;
    /// The probability of a 0 in place of a draw.
    double zeros = 0;
    double log_likelihood = 0;
    /// Akaike's criterion: twice the estimated parameters, less twice the log-likelihood. Lower is better.
    double aic = 0;
    /// Two tests of the goodness of fit. Both allow for the estimated parameters, and for rounded and censored values.
    FitTest anderson_darling{};
    FitTest kolmogorov_smirnov{};
    CumulativeShare cumulative{};
};

/// What `fit_distributions` found.
struct FittedValues {
    std::size_t count = 0;
    std::size_t unfinished = 0;
    /// The step to which the values are rounded, or 0 if they have none.
    double step = 0;
    /// The fit of each suitable family, with the lowest AIC first.
    std::vector<FamilyFit> fits{};
    /// The distribution to use, which is the first fit that is not rejected. If all are rejected, it is an empirical
    /// distribution of the values.
    AnyDistribution advice{};
    /// Tests of independence, on the ranks of the finished values. `trend` correlates each rank with its position, and
    /// `correlation` with the ranks that follow it.
    FitTest trend{};
    FitTest correlation{};
    /// Sentences on how the values were interpreted, and on any reasons to doubt the advice.
    std::vector<std::string> notes{};
    /// The cumulative distribution of the values themselves, by Kaplan and Meier's method.
    CumulativeShare observed{};
};

/// Fits each family that suits the values, which should be in the order in which they were observed. Throws
/// std::invalid_argument if there are none, if one is not finite, or if the options do not suit them.
FittedValues fit_distributions(std::span<const double> values, const ValueFitOptions& options = {});

/// The report that `pucksim fit` prints.
std::string to_string(const FittedValues& fits);

/// The least value at which `cumulative` reaches `share`, to about 12 digits.
double quantile_of(const CumulativeShare& cumulative, double share);

}  // namespace pucksim
