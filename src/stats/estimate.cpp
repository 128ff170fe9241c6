#include <pucksim/stats/estimate.hpp>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <pucksim/stats/statistics.hpp>

namespace pucksim {
namespace {

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The last result is cached. A report asks for the same quantile for each metric, and it costs more than the rest of
/// an estimate.
double student_quantile(double freedom, double confidence) {
    static constinit thread_local struct { double freedom, confidence, value; } last{};
    if (last.freedom != freedom || last.confidence != confidence)
        last = {freedom, confidence, quantile(complement(boost::math::students_t{freedom}, (1 - confidence) / 2))};
    return last.value;
}

/// Whether each eighth of a series is lower than the one before, and the fall has not flattened out by the end.
bool falls_steadily(std::span<const double> series) {
    constexpr std::size_t parts = 8;
    const std::size_t length = series.size() / parts;
    std::vector<double> means;
    for (std::size_t part = 0; part < parts; ++part) means.push_back(mean_of(series.subspan(part * length, length)));
    const double mean_fall = (means.front() - means.back()) / (parts - 1);
    return std::ranges::adjacent_find(means, std::less_equal{}) == means.end() &&
           means[parts - 2] - means.back() > mean_fall / 4;
}

}  // namespace

Estimate estimate_mean(std::span<const double> values, double confidence) {
    if (!(confidence > 0 && confidence < 1))
        throw std::invalid_argument("a confidence must be between 0 and 1, such as 0.95");
    Moments finite;
    double infinite_sum = 0;
    Estimate estimate;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        ++estimate.count;
        std::isinf(value) ? void(infinite_sum += value) : finite.add(value);
    }
    if (infinite_sum != 0) return {estimate.count, infinite_sum};
    estimate.mean = finite.min() == finite.max() ? finite.min() : finite.mean();
    if (estimate.count < 2) return estimate;
    estimate.deviation = finite.deviation();
    estimate.half_width =
        student_quantile(finite.count() - 1, confidence) * estimate.deviation / std::sqrt(finite.count());
    return estimate;
}

double skewness(std::span<const double> values) {
    const Estimate estimate = estimate_mean(values);
    if (!(estimate.deviation > 0)) return 0;
    double squares = 0;
    double cubes = 0;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        const double score = (value - estimate.mean) / estimate.deviation;
        squares += score * score;
        cubes += score * score * score;
    }
    return cubes / squares * std::sqrt(static_cast<double>(estimate.count) / squares);
}

Truncation mser5(std::span<const double> series) {
    constexpr std::size_t batch = 5;
    std::vector<double> means;
    for (std::size_t first = 0; first + batch <= series.size(); first += batch)
        means.push_back(mean_of(series.subspan(first, batch)));
    const std::size_t count = means.size();
    if (count < 8) throw std::invalid_argument("MSER-5 needs a series of at least 40 values");

    // The last few batches are not candidates, since their error can be small by chance.
    std::vector<double> errors(count - std::max<std::size_t>(count / 10, 2));
    Moments rest;
    for (std::size_t first = count; first-- > 0;) {
        rest.add(means[first]);
        if (first < errors.size()) errors[first] = rest.variance() * (rest.count() - 1) / (rest.count() * rest.count());
    }
    const auto half = errors.begin() + static_cast<std::ptrdiff_t>(count / 2 + 1);
    const auto best = std::min_element(errors.begin(), half);
    const bool least_is_late = *std::min_element(half, errors.end()) < *best;
    // Noise alone can put the minimum in the second half, so the series must also have a trend. A queue that grows only
    // as the square root of time already gives a ratio of 1.5 here.
    const std::span<const double> all{means};
    const bool rising =
        std::abs(mean_of(all.last(count / 4))) > 1.3 * std::abs(mean_of(all.subspan(count / 4, count / 4)));
    return {batch * static_cast<std::size_t>(best - errors.begin()),
            !(least_is_late && (rising || falls_steadily(all)))};
}

}  // namespace pucksim
