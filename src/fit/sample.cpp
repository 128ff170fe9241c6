#include "sample.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace pucksim::detail {
namespace {

double count_above(const std::vector<double>& sorted, double x) {
    return static_cast<double>(sorted.end() - std::upper_bound(sorted.begin(), sorted.end(), x));
}

/// The widest step of which all differences are multiples, or 0. It tries the least gap and the powers of ten.
double step_of(const std::vector<double>& sorted, double least_gap) {
    const double range = sorted.back() - sorted.front();
    const double noise = 1e-13 * std::max(-sorted.front(), sorted.back());
    for (const double step : {range / std::round(range / least_gap), 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6}) {
        const auto is_on_grid = [&](double x) {
            const double offset = x - sorted.front();
            return std::abs(offset - step * std::rint(offset / step)) <= noise;
        };
        if (step > 1000 * noise && std::all_of(sorted.begin(), sorted.end(), is_on_grid)) return step;
    }
    return 0;
}

/// Replaces a block of values with two weighted points that have the same first three moments, as in Gaussian
/// quadrature.
void add_block(std::span<const double> block, std::vector<Weighted>& points) {
    const auto size = static_cast<double>(block.size());
    const double width = block.back() - block.front();
    if (width == 0) return points.push_back({block.front(), size});
    double mean = 0;
    for (const double x : block) mean += (x - block.front()) / size;
    double variance = 0;
    double third = 0;
    for (const double x : block) {
        const double offset = (x - block.front() - mean) / width;
        variance += offset * offset / size;
        third += offset * offset * offset / size;
    }
    const double middle = third / (2 * variance);
    const double half = std::sqrt(variance + middle * middle);
    for (const double side : {-1.0, 1.0})
        points.push_back(
            {block.front() + mean + width * (middle + side * half), size * (1 - side * middle / half) / 2});
}

/// A log-density is smooth except at the ends of its range. So if a block of values is narrow compared with its
/// distance from the ends, two points give its sum to about seven digits.
std::vector<Weighted> condensed(std::span<const double> sorted, double most, double size) {
    const auto longest = static_cast<std::ptrdiff_t>(size <= 2000 ? 0 : size / 200);
    std::vector<Weighted> points;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const double widest = 0.1 * std::min(*first - sorted.front(), most - *first);
        const double limit = std::min(*first + widest, first[std::min(longest, sorted.end() - first - 1)]);
        const auto end = std::upper_bound(first, sorted.end(), limit);
        add_block({first, end}, points);
        first = end;
    }
    return points;
}

/// Simplifies a curve into straight segments. Adds to `corners` as many points after the first as it takes to keep the
/// area between each segment and the curve within `tolerance`.
void add_corners(std::span<const Empirical::Point> points, double tolerance, std::vector<Empirical::Point>& corners) {
    const auto [low, from] = points.front();
    const double slope = (points.back().value - low) / (points.back().cumulative_probability - from);
    double area = 0;
    double widest = 0;
    std::size_t corner = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const double gap = std::abs(low + slope * (points[i].cumulative_probability - from) - points[i].value);
        area += gap * (points[i + 1].cumulative_probability - points[i - 1].cumulative_probability) / 2;
        if (gap > widest) std::tie(widest, corner) = std::pair{gap, i};
    }
    if (area <= tolerance) return corners.push_back(points.back());
    add_corners(points.first(corner + 1), tolerance, corners);
    add_corners(points.subspan(corner), tolerance, corners);
}

}  // namespace

Ordered::Ordered(std::span<const double> values, const std::vector<bool>& is_unfinished) {
    finished.reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
        (!is_unfinished.empty() && is_unfinished[i] ? unfinished : finished).push_back(values[i] + 0.0);
    boost::sort::pdqsort(finished.begin(), finished.end());
    boost::sort::pdqsort(unfinished.begin(), unfinished.end());
    sizes_.push_back(static_cast<double>(values.size()));
    for (std::size_t i = 0; i < unfinished.size(); ++i) {
        const double left = count_above(finished, unfinished[i]) + static_cast<double>(unfinished.size() - i);
        sizes_.push_back(sizes_.back() * (1 - 1 / left));
    }
}

double Ordered::size_at(double x) const {
    return sizes_[unfinished.size() - static_cast<std::size_t>(count_above(unfinished, x))];
}

double Ordered::share_above(double x) const {
    const double left = count_above(finished, x) + count_above(unfinished, x);
    return left == 0 ? 0 : left / size_at(x);
}

Sample::Sample(std::span<const double> values, const ValueFitOptions& options)
    : ordered(std::make_shared<const Ordered>(values, options.unfinished)),
      size(static_cast<double>(values.size())),
      least(*std::min_element(values.begin(), values.end())),
      most(*std::max_element(values.begin(), values.end())) {
    const std::vector<double>& sorted = ordered->finished;
    double least_gap = most - least;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        is_whole = is_whole && sorted[i] == std::rint(sorted[i]);
        if (i > 0 && sorted[i] == sorted[i - 1]) continue;
        ++distinct;
        if (i > 0) least_gap = std::min(least_gap, sorted[i] - sorted[i - 1]);
    }
    if (least >= 0) zeros = static_cast<double>(sorted.size()) - count_above(sorted, 0);
    const std::span rest = std::span{sorted}.subspan(static_cast<std::size_t>(zeros));
    finished = condensed(rest, most, size);
    unfinished = condensed(ordered->unfinished, most, size);

    if (options.counts || options.rounded) {
        step = options.rounded.value_or(1);
        is_coarse = step > 0;
    } else if (distinct > 1) {
        step = step_of(sorted, least_gap);
        is_coarse = 10 * step > rest[rest.size() * 3 / 4] - rest[rest.size() / 4];
    }
}

AnyDistribution table_of(const Sample& sample, bool discrete) {
    if (sample.least == sample.most) return Constant{sample.least};
    std::vector<double> values;
    std::unique_copy(sample.ordered->finished.begin(), sample.ordered->finished.end(), std::back_inserter(values));
    if (values.empty() || values.back() < sample.most) values.push_back(sample.most);
    std::vector<double> shares;
    std::vector<Empirical::Point> points;
    double below = 0;
    double spread = 0;
    for (const double value : values) {
        const double share = 1 - sample.ordered->share_above(value) - below;
        // A single value gets one point, in the middle of its probability. Equal values get two points, and so a flat
        // stretch of the curve, which preserves the mean.
        const double margin = std::min(share, 1 / sample.size) / 2;
        points.push_back({value, below + margin});
        if (share > 3 * margin) points.push_back({value, below + share - margin});
        shares.push_back(share);
        below += share;
        spread += share * std::abs(value - values[values.size() / 2]);
    }
    if (discrete) return Discrete::weighted(values, shares);
    points.push_back({sample.most, 1});
    std::vector<Empirical::Point> corners{points.front()};
    const double middle_half = values[values.size() * 3 / 4] - values[values.size() / 4];
    add_corners(points, std::max(std::min(middle_half, spread) / 2000, spread / 1e5), corners);
    return Empirical::cumulative(corners);
}

}  // namespace pucksim::detail
