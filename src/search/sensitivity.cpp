#include <pucksim/search/sensitivity.hpp>

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include <pucksim/experiment/hypercube.hpp>
#include <pucksim/experiment/selection.hpp>

#include "cholesky.hpp"

namespace pucksim {
namespace {

using detail::searching::Cholesky;
using detail::searching::Matrix;
using Numbers = std::vector<double>;

constexpr double no_figure = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t highest_degree = 6;
constexpr std::size_t samples_per_term = 10;

double dot(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double normal_margin(double confidence) { return std::numbers::sqrt2 * boost::math::erf_inv(confidence); }

/// The values scaled to a mean of 0 and a mean square of 1. If they are all equal, they become 0.
Numbers standardised(Numbers values) {
    const Estimate estimate = estimate_mean(values);
    const double deviation = estimate.deviation * std::sqrt(1 - 1 / static_cast<double>(values.size()));
    for (double& value : values) value = deviation > 0 ? (value - estimate.mean) / deviation : 0;
    return values;
}

/// The standardised ranks of the values. Equal values have the mean of their ranks.
Numbers ranks_of(Numbers values) {
    Numbers sorted = values;
    std::ranges::sort(sorted);
    for (double& value : values) {
        const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
        value = static_cast<double>((first - sorted.begin()) + (end - sorted.begin()));
    }
    return standardised(std::move(values));
}

/// The interval lies between two order statistics, which the binomial distribution picks.
BoundedFigure percentile(const Numbers& sorted, double share, double confidence) {
    if (sorted.empty()) return {no_figure, no_figure, no_figure};
    const auto count = static_cast<double>(sorted.size());
    const auto at = [&](double index) {
        return index >= 0 && index < count ? sorted[static_cast<std::size_t>(index)] : no_figure;
    };
    const double place = share * (count - 1);
    const double margin = normal_margin(confidence) * std::sqrt(count * share * (1 - share));
    return {std::lerp(at(std::floor(place)), at(std::ceil(place)), place - std::floor(place)),
            at(std::floor(share * count - 0.5 - margin)), at(std::ceil(share * count - 0.5 + margin))};
}

/// Polynomials in the input that are orthonormal over its samples. They stop early if it has few distinct values.
std::vector<Numbers> polynomials_of(const Numbers& input, std::size_t degree) {
    const auto count = static_cast<double>(input.size());
    std::vector<Numbers> terms{Numbers(input.size(), 1)};
    while (terms.size() <= degree) {
        Numbers next = terms.back();
        for (std::size_t i = 0; i < next.size(); ++i) next[i] *= input[i];
        for (const Numbers& term : terms) {
            const double part = dot(next, term) / count;
            for (std::size_t i = 0; i < next.size(); ++i) next[i] -= part * term[i];
        }
        if (!(dot(next, next) > 1e-12 * count)) break;
        terms.push_back(standardised(std::move(next)));
    }
    terms.erase(terms.begin());
    return terms;
}

/// Fits a sum of polynomials, one in each input, by least squares: the first order of Li and Rabitz's RS-HDMR.
class AdditiveFit {
public:
    AdditiveFit(const std::vector<Numbers>& inputs, const Numbers& values)
        : values_(standardised(values)), residuals_(values_) {
        const std::size_t degree =
            std::clamp<std::size_t>(values.size() / (samples_per_term * inputs.size()), 1, highest_degree);
        for (const Numbers& input : inputs) {
            starts_.push_back(terms_.size());
            for (Numbers& term : polynomials_of(standardised(input), degree)) terms_.push_back(std::move(term));
        }
        starts_.push_back(terms_.size());
        if (terms_.empty() || !has_enough_samples()) return;
        Matrix design{values.size(), terms_.size()};
        for (std::size_t k = 0; k < terms_.size(); ++k) {
            std::ranges::copy(terms_[k], design.column(k).begin());
            weights_.push_back(dot(terms_[k], values_));
        }
        Matrix normal{terms_.size(), terms_.size()};
        normal.add_square(design, 1);
        weights_ = Cholesky{normal}.solve(std::move(weights_));
        for (std::size_t k = 0; k < terms_.size(); ++k)
            for (std::size_t i = 0; i < values.size(); ++i) residuals_[i] -= weights_[k] * terms_[k][i];
    }

    /// The interval is by the delta method, from each sample's influence on the ratio of the two variances.
    BoundedFigure share_of(std::size_t input, double confidence) const {
        if (!has_enough_samples() || dot(values_, values_) == 0) return {no_figure, no_figure, no_figure};
        const auto count = static_cast<double>(values_.size());
        const double freedom = count - 1 - static_cast<double>(terms_.size());
        Numbers effect(values_.size());
        for (std::size_t k = starts_[input]; k < starts_[input + 1]; ++k)
            for (std::size_t i = 0; i < effect.size(); ++i) effect[i] += weights_[k] * terms_[k][i];
        // Each term would explain this share of the variance by chance alone.
        const double chance = dot(residuals_, residuals_) / (freedom * freedom);
        const auto terms = static_cast<double>(starts_[input + 1] - starts_[input]);
        const double share = std::clamp(dot(effect, effect) / count - terms * chance, 0.0, 1.0);
        Numbers influences;
        for (std::size_t i = 0; i < effect.size(); ++i)
            influences.push_back(effect[i] * (effect[i] + 2 * residuals_[i]) - share * values_[i] * values_[i]);
        const double margin =
            normal_margin(confidence) *
            std::hypot(estimate_mean(influences).deviation / std::sqrt(freedom), std::sqrt(2 * terms) * chance);
        return {share, std::max(share - margin, 0.0), std::min(share + margin, 1.0)};
    }

private:
    bool has_enough_samples() const { return values_.size() >= terms_.size() + samples_per_term; }

    Numbers values_;
    Numbers residuals_;
    std::vector<Numbers> terms_;
    /// Where each input's terms begin.
    std::vector<std::size_t> starts_;
    Numbers weights_;
};

MetricSpread spread_of(const detail::Columns& scenario, const std::string& metric, const detail::Hypercube& cube,
                       double confidence) {
    Numbers values;
    std::vector<Numbers> inputs(cube.inputs().size());
    for (const auto& [sample, value] : scenario.by_sample(metric)) {
        if (!std::isfinite(value)) continue;
        values.push_back(value);
        for (std::size_t j = 0; j < inputs.size(); ++j) {
            const std::string& text = cube.inputs()[j].values.at(sample).text;
            inputs[j].push_back(text == "true" ? 1 : text == "false" ? 0 : detail::parse_number(text));
        }
    }
    Numbers sorted = values;
    std::ranges::sort(sorted);
    MetricSpread spread{metric,
                        scenario.estimate(metric, confidence, false),
                        percentile(sorted, 0.05, confidence),
                        percentile(sorted, 0.5, confidence),
                        percentile(sorted, 0.95, confidence),
                        {}};
    const AdditiveFit fit{inputs, values};
    const Numbers ranks = ranks_of(values);
    for (std::size_t j = 0; j < inputs.size(); ++j)
        spread.effects.push_back({cube.inputs()[j].setting.name(), fit.share_of(j, confidence),
                                  dot(ranks_of(inputs[j]), ranks) / static_cast<double>(ranks.size())});
    std::ranges::stable_sort(spread.effects, {},
                             [](const InputEffect& effect) { return std::fmin(-effect.share.value, 0.0); });
    return spread;
}

BoundedFigure chance_of_failing(const detail::Columns& scenario, const MetricLimit& required, double confidence) {
    double samples = 0;
    double failures = 0;
    for (const auto& [sample, value] : scenario.by_sample(required.metric)) {
        ++samples;
        failures += required.admits(value) ? 0 : 1;
    }
    const auto [low, high] = detail::bounds_of_chance(failures, samples, (1 - confidence) / 2);
    return {failures / samples, low, high};
}

}  // namespace

std::vector<ScenarioSensitivity> analyse_sensitivity(const Model& model, const StudyResult& result,
                                                     const std::vector<std::string>& metrics) {
    const Study& study = result.study;
    if (study.samples.inputs.empty()) throw StudyError("the study has no samples of uncertain inputs");
    for (const std::string& metric : metrics) result.require_metric(metric);
    for (const MetricLimit& required : study.require) result.require_metric(required.metric);
    const detail::Hypercube cube{model, study, result.scenarios.front().scenario};
    std::vector<ScenarioSensitivity> found;
    for (const detail::Columns& scenario : detail::columns_of(result.scenarios)) {
        ScenarioSensitivity& one = found.emplace_back(ScenarioSensitivity{scenario.scenario().scenario.name, {}, {}});
        for (const std::string& metric : metrics)
            one.metrics.push_back(spread_of(scenario, metric, cube, study.confidence));
        for (const MetricLimit& required : study.require)
            one.chances_of_failing.push_back(chance_of_failing(scenario, required, study.confidence));
    }
    return found;
}

}  // namespace pucksim
