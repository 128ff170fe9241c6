#pragma once

#include <memory>
#include <span>
#include <vector>

#include <pucksim/fit/fit.hpp>

namespace pucksim::detail {

struct Weighted {
    double value;
    double weight;
};

/// The values in order of size, with Kaplan and Meier's estimate of their distribution.
class Ordered {
public:
    Ordered(std::span<const double> values, const std::vector<bool>& is_unfinished);

    /// The effective sample size at x, which is the number of values reduced for the unfinished values up to x.
    double size_at(double x) const;
    double share_above(double x) const;

    std::vector<double> finished;
    std::vector<double> unfinished;

private:
    /// The effective sample size before each unfinished value, and after the last.
    std::vector<double> sizes_;
};

/// The values condensed for the likelihood, into at most about two thousand weighted points.
struct Sample {
    Sample(std::span<const double> values, const ValueFitOptions& options);

    std::shared_ptr<const Ordered> ordered;
    double size;
    /// The extremes of all the values, finished or not.
    double least;
    double most;
    std::size_t distinct = 0;
    bool is_whole = true;
    double step = 0;
    /// Whether each value is treated as the interval that rounds to it. With a fine step, that would change no
    /// estimate.
    bool is_coarse = false;

    /// The number of zeros. They are counted separately if no value is negative, since many families have no density at
    /// 0.
    double zeros = 0;
    std::vector<Weighted> finished;
    std::vector<Weighted> unfinished;
};

/// The distribution of the values themselves, as a Discrete or as an Empirical of a few dozen points.
AnyDistribution table_of(const Sample& sample, bool discrete);

}  // namespace pucksim::detail
