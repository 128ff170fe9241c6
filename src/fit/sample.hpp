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

    /// How many values speak for the share above x: all of them, but for the loss of the unfinished ones below it.
    double size_at(double x) const;
    double share_above(double x) const;

    std::vector<double> finished;
    std::vector<double> unfinished;

private:
    /// Before each unfinished value, and after the last.
    std::vector<double> sizes_;
};

/// What a likelihood needs of the values, in a thousand or two terms however many they are.
struct Sample {
    Sample(std::span<const double> values, const ValueFitOptions& options);

    std::shared_ptr<const Ordered> ordered;
    double size;
    /// Of all values, finished or not.
    double least;
    double most;
    std::size_t distinct = 0;
    bool is_whole = true;
    double step = 0;
    /// Whether a value stands for the interval that rounds to it. With a fine step that would change no estimate.
    bool is_coarse = false;

    /// Zeros are counted apart if nothing is negative, since many families have no density there.
    double zeros = 0;
    std::vector<Weighted> finished;
    std::vector<Weighted> unfinished;
};

/// The distribution of the values themselves, as a Discrete or as an Empirical of a few dozen points.
AnyDistribution table_of(const Sample& sample, bool discrete);

}  // namespace pucksim::detail
