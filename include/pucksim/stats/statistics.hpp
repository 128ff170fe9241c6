#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <pucksim/stats/detail/buckets.hpp>

namespace pucksim {

/// One bar of a histogram. Its weight is the number of observations, or the time, with low < value <= high, as in GPSS.
struct Bin {
    double low;
    double high;
    double weight;
};

/// The count, mean, variance and extremes of finite numbers. An undefined figure, such as the mean of nothing, is NaN.
class Moments {
public:
    void add(double value, double weight = 1) {
        if (value == 0) {
            zero_weight_ += weight;
            return;
        }
        if (weight_ == 0) [[unlikely]]
            origin_ = value;
        const double offset = value - origin_;
        weight_ += weight;
        offsets_ += weight * offset;
        squared_offsets_ += weight * offset * offset;
        include_extreme(value);
    }
    /// Adds all the data of `other`. Throws std::invalid_argument if only one of the two is weighted by time.
    void merge(const Moments& other);

    /// Returns the number of observations, or the length of time for statistics that are weighted by time.
    double count() const { return total_weight() / weight_per_count_; }
    /// Returns how much of the count had the value 0.
    double zeros() const { return zero_weight_ / weight_per_count_; }
    double sum() const { return weighted_sum() / weight_per_count_; }
    double mean() const { return weighted_sum() / total_weight(); }
    /// The variance divides by n - 1 for observations, and by the length of time for statistics that are weighted by
    /// time.
    double variance() const;
    double deviation() const { return std::sqrt(variance()); }
    double min() const;
    double max() const;

protected:
    friend class detail::TimeWeighted;

    void include_extreme(double value) {
        min_ = std::min(min_, value);
        max_ = std::max(max_, value);
    }
    double total_weight() const { return weight_ + zero_weight_; }
    double weighted_sum() const { return origin_ * weight_ + offsets_; }

    // Sums are taken about the first value, which keeps the variance accurate with no division per observation.
    double zero_weight_ = 0;
    double weight_ = 0;
    double origin_ = 0;
    double offsets_ = 0;
    double squared_offsets_ = 0;
    double min_ = std::numeric_limits<double>::infinity();
    double max_ = -std::numeric_limits<double>::infinity();
    // A level is weighted in whole ticks, which add up exactly, and reported in time units.
    double weight_per_count_ = 1;
    bool weighted_by_time_ = false;
};

/// Adds quantiles and a histogram to Moments, and still takes bounded memory.
class Statistics : public Moments {
public:
    void add(double value, double weight = 1) {
        Moments::add(value, weight);
        if (value != 0) (value > 0 ? positive_ : negative_).add(std::abs(value), weight);
    }
    /// Does the same as adding each value, but more quickly.
    void add_all(std::span<const double> values);
    void merge(const Statistics& other);

    /// Returns the smallest value that has at least `share` (0 to 1) of the weight at or below it, to within 1.6%.
    double quantile(double share) const;
    /// Returns equal bins from the minimum to the maximum. A value within 1.6% of an edge may fall on its other side.
    std::vector<Bin> histogram(int bins = 20) const;

private:
    /// Visits the values from the greatest down, until `visit` returns false.
    template <class Visit>
    void each_descending(Visit visit) const;

    detail::Buckets positive_;
    detail::Buckets negative_;
};

}  // namespace pucksim
