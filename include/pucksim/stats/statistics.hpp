#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace pucksim {

/// One bar of a histogram: the observations, or the time, with low < value <= high, as in GPSS's tables.
struct Bin {
    double low;
    double high;
    double weight;
};

namespace detail {

class TimeWeighted;

/// Positive numbers in 64 buckets an octave, keyed by their leading bits. Each bucket answers with the mean of its
/// contents, so whole numbers and constants come back as they went in.
class Buckets {
public:
    struct Bucket {
        double weight = 0;
        double sum = 0;
    };

    void add(double magnitude, double weight) {
        const std::size_t key = std::bit_cast<std::uint64_t>(magnitude) >> 46;
        if (key - first_key_ >= buckets_.size()) [[unlikely]]
            reach(key);
        Bucket& bucket = buckets_[key - first_key_];
        bucket.weight += weight;
        bucket.sum += weight * magnitude;
    }
    const std::vector<Bucket>& ascending() const { return buckets_; }

private:
    void reach(std::size_t key);

    std::vector<Bucket> buckets_;
    std::size_t first_key_ = 0;
};

}  // namespace detail

/// A summary of finite numbers in bounded memory. Whatever is undefined, such as the mean of nothing, is NaN.
class Statistics {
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
        (value > 0 ? positive_ : negative_).add(std::abs(value), weight);
    }

    /// The number of observations, or the length of time for a level.
    double count() const { return total_weight() / weight_per_count_; }
    double zeros() const { return zero_weight_ / weight_per_count_; }
    double sum() const { return weighted_sum() / weight_per_count_; }
    double mean() const { return weighted_sum() / total_weight(); }
    /// Divides by n - 1 for observations, and by the length of time for a level.
    double variance() const;
    double deviation() const { return std::sqrt(variance()); }
    double min() const;
    double max() const;
    /// The smallest value with at least `share` (0 to 1) of the weight at or below it, to within 1.6%.
    double quantile(double share) const;
    /// Equal bins from the minimum to the maximum. A value within 1.6% of an edge may fall on its other side.
    std::vector<Bin> histogram(int bins = 20) const;

private:
    friend class detail::TimeWeighted;

    void include_extreme(double value) {
        min_ = std::min(min_, value);
        max_ = std::max(max_, value);
    }
    double total_weight() const { return weight_ + zero_weight_; }
    double weighted_sum() const { return origin_ * weight_ + offsets_; }
    template <class Visit>
    void each_ascending(Visit visit) const;

    // Sums are taken about the first value, which keeps the variance accurate with no division per observation.
    double zero_weight_ = 0;
    double weight_ = 0;
    double origin_ = 0;
    double offsets_ = 0;
    double squared_offsets_ = 0;
    double min_ = std::numeric_limits<double>::infinity();
    double max_ = -std::numeric_limits<double>::infinity();
    detail::Buckets positive_;
    detail::Buckets negative_;
    // A level is weighted in whole ticks, which add up exactly, and reported in time units.
    double weight_per_count_ = 1;
    bool weighted_by_time_ = false;
};

}  // namespace pucksim
