#include <pucksim/stats/batch_means.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <vector>

// The constants were fitted to queues and autoregressive series with known means, from light load to overload, so that
// an interval which misses is shown in under a tenth of the runs. tests/experiment/coverage_test.cpp checks that.

namespace pucksim {
namespace {

class Batches {
public:
    Batches(std::span<const double> values, double confidence) : student_(estimate_mean(values, confidence)) {
        std::copy_if(values.begin(), values.end(), std::back_inserter(values_), [](double x) { return x == x; });
    }

    bool is_constant() const { return student_.deviation <= rounding(); }

    /// Returns why the batches cannot be taken as an independent sample, or an empty text if they can.
    std::string_view doubt_of_order() const {
        if (values_.size() < 5) return "fewer than 5 batches have a value, which is too few to check. Use 20";
        // Independent batches fail this test once in twenty times.
        if (!(correlation() > 1.645 * std::sqrt((count() - 2) / (count() * count() - 1)))) return {};
        const auto third = std::ssize(values_) / 3;
        if (*std::min_element(values_.end() - third, values_.end()) >
            *std::max_element(values_.begin(), values_.begin() + third))
            return "it was still rising at the end. The model may be overloaded, or need a longer warm-up";
        return "the batches are correlated. Make the run longer, or use replications";
    }

    /// Returns why the batches cannot give an interval for a metric, or an empty text if they can. A run that happens
    /// to miss the long queues has both a low mean and a narrow interval, and shows no correlation. So batches that
    /// could come from such a run are not trusted.
    std::string_view doubt() const {
        if (const std::string_view order = doubt_of_order(); !order.empty()) return order;
        const auto share_at = [&](double end) {
            const auto is_there = [&](double value) { return std::abs(value - end) <= rounding(); };
            return static_cast<double>(std::ranges::count_if(values_, is_there)) / count();
        };
        if (std::max(share_at(std::ranges::min(values_)), share_at(std::ranges::max(values_))) > 0.5)
            return "it was the same in most batches, which says too little of rarer events. Make the run longer";
        // With hundreds of small batches, the bias in each batch's mean outgrows the standard error of the overall
        // mean.
        if (relative_error() > std::min(0.12, 7 / count()))
            return "the batches are too uneven for their length. Make the run longer, or use fewer batches";
        return {};
    }

    /// Returns the standard error as a fraction of the mean. That indicates skew only if the values have one sign.
    double relative_error() const {
        if (is_constant() || (std::ranges::min(values_) < 0 && std::ranges::max(values_) > 0)) return 0;
        return student_.deviation / std::sqrt(count()) / std::abs(student_.mean);
    }

    Estimate widened(double relative_error) const {
        // The measured correlation tends to be too low, and more so with fewer batches.
        const double assumed_correlation = std::clamp(2 * correlation() + 50 / (count() * count()), 0.0, 0.95);
        Estimate estimate = student_;
        estimate.half_width *=
            std::sqrt((1 + assumed_correlation) / (1 - assumed_correlation)) * (1 + 4 * relative_error);
        return estimate;
    }

    Estimate withheld(std::string_view reason) const {
        return {.count = student_.count, .mean = student_.mean, .deviation = student_.deviation, .withheld = reason};
    }

private:
    double count() const { return static_cast<double>(values_.size()); }
    double rounding() const { return 1e-9 * std::abs(student_.mean); }

    /// Returns the correlation of each batch with the next. It uses von Neumann's ratio, which also detects a trend.
    double correlation() const {
        if (is_constant()) return 0;
        double steps = 0;
        for (std::size_t i = 1; i < values_.size(); ++i) steps += std::pow(values_[i] - values_[i - 1], 2);
        return 1 - steps / (2 * (count() - 1) * student_.deviation * student_.deviation);
    }

    Estimate student_;
    std::vector<double> values_;
};

}  // namespace

Estimate estimate_from_batches(std::span<const double> batches, double confidence) {
    const Batches series{batches, confidence};
    const std::string_view doubt = series.doubt();
    return doubt.empty() ? series.widened(series.relative_error()) : series.withheld(doubt);
}

Estimate difference_from_batches(std::span<const double> batches, std::span<const double> baseline, double confidence) {
    std::vector<double> differences;
    std::ranges::transform(batches, baseline, std::back_inserter(differences), std::minus{});
    const Batches series{differences, confidence};
    const Batches ours{batches, confidence};
    const Batches theirs{baseline, confidence};
    // A queue that never forms may be compared with one that does.
    for (const std::string_view doubt : {ours.is_constant() && !theirs.is_constant() ? "" : ours.doubt(),
                                         theirs.is_constant() ? "" : theirs.doubt(), series.doubt_of_order()})
        if (!doubt.empty()) return series.withheld(doubt);
    return series.widened(std::max(ours.relative_error(), theirs.relative_error()));
}

}  // namespace pucksim
