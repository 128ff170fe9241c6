#include <pucksim/stats/statistics.hpp>

#include <fmt/format.h>

#include <stdexcept>

namespace pucksim {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

}  // namespace

void Moments::merge(const Moments& other) {
    if (total_weight() == 0 && !weighted_by_time_) {
        *this = other;
        return;
    }
    if (other.total_weight() > 0 && weighted_by_time_ != other.weighted_by_time_)
        throw std::invalid_argument("the statistics of a level cannot be merged with those of observations");
    if (weight_ == 0) origin_ = other.origin_;
    const double shift = other.origin_ - origin_;
    squared_offsets_ += other.squared_offsets_ + shift * (2 * other.offsets_ + shift * other.weight_);
    offsets_ += other.offsets_ + shift * other.weight_;
    weight_ += other.weight_;
    zero_weight_ += other.zero_weight_;
    min_ = std::min(min_, other.min_);
    max_ = std::max(max_, other.max_);
}

void Statistics::add_all(std::span<const double> values) {
    // The sums are copied, since the compiler cannot know that no bucket overlaps them.
    Moments sums = *this;
    for (const double value : values) sums.add(value);
    static_cast<Moments&>(*this) = sums;
    for (const double value : values)
        if (value != 0) (value > 0 ? positive_ : negative_).add(std::abs(value), 1);
}

void Statistics::merge(const Statistics& other) {
    Moments::merge(other);
    positive_.merge(other.positive_);
    negative_.merge(other.negative_);
}

double Moments::variance() const {
    const double divisor = weighted_by_time_ ? total_weight() : total_weight() - 1;
    if (divisor <= 0) return undefined;
    if (weight_ == 0) return 0;
    const double among_nonzero = std::max(0.0, squared_offsets_ - offsets_ * offsets_ / weight_);
    const double nonzero_mean = weighted_sum() / weight_;
    return (among_nonzero + nonzero_mean * nonzero_mean * weight_ * zero_weight_ / total_weight()) / divisor;
}

double Moments::min() const {
    if (zero_weight_ > 0) return std::min(min_, 0.0);
    return min_ <= max_ ? min_ : undefined;
}

double Moments::max() const {
    if (zero_weight_ > 0) return std::max(max_, 0.0);
    return min_ <= max_ ? max_ : undefined;
}

template <class Visit>
void Statistics::each_descending(Visit visit) const {
    const auto with_sign = [&](double sign) {
        return [&, sign](const detail::Buckets::Bucket& bucket) {
            return visit(std::clamp(sign * bucket.sum / bucket.weight, min_, max_), bucket.weight);
        };
    };
    if (positive_.each<true>(with_sign(1)) && (zero_weight_ == 0 || visit(0.0, zero_weight_)))
        negative_.each<false>(with_sign(-1));
}

double Statistics::quantile(double share) const {
    if (!(share >= 0 && share <= 1))
        throw std::invalid_argument(fmt::format("quantile({}): the share must be from 0 to 1, such as 0.95", share));
    if (share == 0) return min();
    if (share == 1) return max();
    const double wanted = share * total_weight() * (1 - 1e-14);  // 0.07 * 100 is a little above 7.
    // The walk starts from the top, because reports ask for high quantiles.
    double below = total_weight();
    double result = undefined;
    each_descending([&](double value, double weight) {
        result = value;
        return (below -= weight) >= wanted;
    });
    return result;
}

std::vector<Bin> Statistics::histogram(int bins) const {
    if (bins < 1) throw std::invalid_argument(fmt::format("histogram({}): there must be at least one bin", bins));
    if (count() == 0) return {};
    const double low = min();
    const double width = (max() - low) / bins;
    if (width == 0) return {{low, low, count()}};
    std::vector<Bin> result(static_cast<std::size_t>(bins));
    for (int i = 0; i < bins; ++i) result[static_cast<std::size_t>(i)] = {low + i * width, low + (i + 1) * width, 0};
    each_descending([&](double value, double weight) {
        const double index = std::clamp(std::ceil((value - low) / width) - 1, 0.0, bins - 1.0);
        result[static_cast<std::size_t>(index)].weight += weight / weight_per_count_;
        return true;
    });
    return result;
}

}  // namespace pucksim
