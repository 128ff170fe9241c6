#include <pucksim/experiment/selection.hpp>

#include <boost/math/special_functions/beta.hpp>
#include <cmath>

namespace pucksim {
namespace {

using Bounds = std::pair<double, double>;

/// The chance of error that each scenario is allowed, by Bonferroni's correction. It need not be divided among the
/// limits too, since a scenario passes only if all of its limits are shown to hold.
double error_of_each(double confidence, std::size_t scenarios) {
    return (1 - confidence) / static_cast<double>(std::max<std::size_t>(scenarios, 2));
}

/// Student's interval, extended on the side of the long tail by twice Johnson's correction for skewness. Once would be
/// too little, since runs that have missed the tail understate both the mean and the skewness.
Bounds bounds_of_mean(const Estimate& estimate, double skew) {
    if (!(estimate.half_width > 0)) return {estimate.low(), estimate.high()};
    const double root = std::sqrt(static_cast<double>(estimate.count));
    const double standard_error = estimate.deviation / root;
    const double t = estimate.half_width / standard_error;
    const double shift = standard_error * skew * (2 * t * t + 1) / (3 * root);
    return {estimate.low() + std::min(shift, 0.0), estimate.high() + std::max(shift, 0.0)};
}

}  // namespace

Bounds detail::bounds_of_chance(double events, double tries, double error) {
    return {events > 0 ? boost::math::ibeta_inv(events, tries - events + 1, error) : 0,
            events < tries ? boost::math::ibetac_inv(events + 1, tries - events, error) : 1};
}

bool detail::is_on_a_chance(const MetricLimit& required, std::span<const double> values) {
    return required.limit > 0 && required.limit < 1 &&
           std::ranges::all_of(values, [](double value) { return value == 0 || value == 1 || std::isnan(value); });
}

double detail::least_runs_to_show(const MetricLimit& required, double confidence, std::size_t scenarios) {
    return std::ceil(std::log(error_of_each(confidence, scenarios)) /
                     (required.is_upper() ? std::log1p(-required.limit) : std::log(required.limit)));
}

std::vector<LimitVerdict> check_requirements(const StudyResult& result) {
    std::vector<LimitVerdict> verdicts(result.scenarios.size(), LimitVerdict::met);
    if (result.study.require.empty()) return verdicts;
    const std::vector<detail::Columns> scenarios = detail::columns_of(result.scenarios);
    const double error = error_of_each(result.study.confidence, scenarios.size());
    for (const MetricLimit& required : result.study.require) {
        result.require_metric(required.metric);
        for (std::size_t i = 0; i < scenarios.size(); ++i) {
            const Estimate estimate = scenarios[i].estimate(required.metric, 1 - 2 * error, result.batches);
            const auto runs = static_cast<double>(estimate.count);
            const std::vector<double> values = scenarios[i].independent_values(required.metric);
            auto [near, far] = detail::is_on_a_chance(required, values)
                                   ? detail::bounds_of_chance(std::round(estimate.mean * runs), runs, error)
                                   : bounds_of_mean(estimate, skewness(values));
            if (!required.is_upper()) std::swap(near, far);
            if (!required.admits(far))
                verdicts[i] = std::max(verdicts[i], std::isnan(near) || required.admits(near) ? LimitVerdict::undecided
                                                                                              : LimitVerdict::missed);
        }
    }
    for (std::size_t i = 0; i < scenarios.size(); ++i)
        if (std::ranges::any_of(result.scenarios[i].replications, &Replication::failed))
            verdicts[i] = std::max(verdicts[i], LimitVerdict::undecided);
    return verdicts;
}

BestScenarios select_best(const StudyResult& result, std::string_view metric, Best goal, bool prefer_first) {
    const std::vector<LimitVerdict> verdicts = check_requirements(result);
    BestScenarios chosen{.rivals = could_be_best(result, metric, goal)};
    std::map<std::string_view, double> costs;
    for (const detail::Columns& scenario : detail::columns_of(result.scenarios))
        costs[scenario.scenario().scenario.name] = (goal == Best::lowest ? 1 : -1) * scenario.mean(metric);
    std::erase_if(chosen.rivals, [&](const std::string& name) { return std::isnan(costs[name]); });
    if (!prefer_first)
        std::ranges::stable_sort(chosen.rivals, {}, [&](const std::string& name) { return costs[name]; });
    if (!chosen.rivals.empty()) {
        chosen.best = chosen.rivals.front();
        chosen.rivals.erase(chosen.rivals.begin());
    }
    for (std::size_t i = 0; i < verdicts.size(); ++i)
        if (const std::string& name = result.scenarios[i].scenario.name;
            verdicts[i] == LimitVerdict::undecided && (!chosen.best || costs[name] < costs[*chosen.best]))
            chosen.undecided.push_back(name);
    return chosen;
}

}  // namespace pucksim
