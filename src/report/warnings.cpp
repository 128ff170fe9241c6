#include <fmt/format.h>

#include <cmath>
#include <map>
#include <unordered_map>

#include <pucksim/report/study_text.hpp>

#include "counted.hpp"

namespace pucksim {
namespace {

using detail::Columns;
using detail::counted;

std::string growth_of(const MetricName& metric) {
    if (metric.role == Metric::Role::contents) return fmt::format("'{}' was still filling up", metric.element());
    constexpr const char* purposes[] = {"for", "to get from", "to put into", "to draw from", "to enter"};
    return fmt::format("The line {} '{}' was still growing", purposes[static_cast<int>(metric.line)], metric.element());
}

/// A clause for each line, and each element's contents, that was still growing when the runs of a scenario ended.
std::vector<std::string> still_growing(const Columns& columns) {
    using enum Metric::Role;
    std::vector<const MetricName*> long_ones;
    std::unordered_map<std::string_view, std::vector<const MetricName*>> of_element;
    for (const MetricName& metric : columns.metrics()) {
        if ((metric.role != waiting && metric.role != contents) || !(columns.mean(metric.name) >= 20)) continue;
        long_ones.push_back(&metric);
        of_element.try_emplace(metric.element());
    }
    if (long_ones.empty()) return {};
    for (const MetricName& metric : columns.metrics())
        if (const auto found = of_element.find(metric.element()); found != of_element.end())
            found->second.push_back(&metric);

    std::vector<std::string> clauses;
    for (const MetricName* metric : long_ones) {
        const auto beside = [&](Metric::Role role) {
            for (const MetricName* other : of_element[metric->element()])
                if (other->role == role && other->line == metric->line) return columns.mean(other->name);
            return std::numeric_limits<double>::quiet_NaN();
        };
        // One that grows steadily ends at about twice its mean, and near its maximum, if that is known.
        const double at_end = columns.mean(metric->name);
        const bool is_line = metric->role == waiting;
        if (at_end >= 1.3 * beside(is_line ? mean_queue : mean_contents) &&
            !(at_end < 0.8 * beside(is_line ? max_queue : max_contents)))
            clauses.push_back(growth_of(*metric));
    }
    return clauses;
}

void warn_of(const StudyResult& result, const Columns& columns, std::vector<std::string>& found) {
    const ScenarioResult& scenario = columns.scenario();
    const std::string where =
        result.scenarios.size() > 1 ? fmt::format(" in scenario '{}'", scenario.scenario.name) : "";
    const std::vector<double> deadlocks = columns["deadlock"];
    if (const auto first = std::find(deadlocks.begin(), deadlocks.end(), 1.0); first != deadlocks.end())
        found.push_back(
            fmt::format("{} ended with a deadlock{}. Replication {} is the first.",
                        counted(static_cast<std::uint64_t>(std::count(first, deadlocks.end(), 1.0)), "run", "runs"),
                        where, scenario.replications[static_cast<std::size_t>(first - deadlocks.begin())].number));
    const auto runs_where = [&](std::string_view metric, auto test) {
        return static_cast<std::uint64_t>(std::ranges::count_if(columns[metric], test));
    };
    if (const std::uint64_t runs = runs_where("stranded", [](double pucks) { return pucks > 0; }))
        found.push_back(
            fmt::format("{}{} ended with pucks that could never be served or go on, whose times are in no mean.",
                        counted(runs, "run", "runs"), where));
    if (const std::uint64_t runs =
            runs_where("end_time", [&](double end) { return end < double{result.study.warmup_time()}; }))
        found.push_back(
            fmt::format("{}{} ended inside the warm-up, with nothing counted.", counted(runs, "run", "runs"), where));
    for (const Precision& precision : result.study.precision)
        if (!columns.has(precision.metric))
            found.push_back(
                fmt::format("No run{} has {}, so its precision was not sought there.", where, precision.metric));
        else if (const Estimate estimate = estimate_mean(columns[precision.metric]); estimate.half_width == 0)
            found.push_back(
                fmt::format("{} was the same in all {} runs{}, so its interval says nothing of rarer events. Begin "
                            "with more replications.",
                            precision.metric, estimate.count, where));
    if (!result.batches)
        for (const std::string& clause : still_growing(columns))
            found.push_back(fmt::format(
                "{} at the end{}. If it never settles, its figures depend on the length of the run.", clause, where));
}

}  // namespace

std::vector<std::string> detail::withheld_intervals(const StudyResult& result, const std::vector<Columns>& scenarios,
                                                    const std::string& metric) {
    std::map<std::pair<bool, std::string_view>, std::vector<std::string>> scenarios_by_reason;
    const auto reason_in = [&](const Columns& scenario) {
        return scenario.estimate(metric, result.study.confidence, true).withheld;
    };
    const Columns& baseline = scenarios.at(result.baseline());
    for (const Columns& scenario : scenarios) {
        std::string_view reason = reason_in(scenario);
        const bool of_difference = reason.empty() && &scenario != &baseline;
        if (of_difference) reason = scenario.minus(baseline, metric, result.study.confidence, true).withheld;
        if (!reason.empty() && scenario.has(metric) && !(of_difference && reason == reason_in(baseline)))
            scenarios_by_reason[{of_difference, reason}].push_back(scenario.scenario().scenario.name);
    }
    std::vector<std::string> sentences;
    for (const auto& [why, names] : scenarios_by_reason) {
        std::string where = scenarios.size() > 1 ? fmt::format(" in scenario '{}'", names.front()) : "";
        if (names.size() > 1) where += fmt::format(" and {} more", names.size() - 1);
        sentences.push_back(fmt::format("The interval of {}{}{} is withheld: {}.",
                                        why.first ? "the difference in " : "", metric, where, why.second));
    }
    return sentences;
}

std::vector<std::string> warnings(const StudyResult& result, const std::vector<std::string>& metrics) {
    return detail::warnings(result, detail::columns_of(result.scenarios), metrics);
}

std::vector<std::string> detail::warnings(const StudyResult& result, const std::vector<Columns>& scenarios,
                                          const std::vector<std::string>& metrics) {
    std::vector<std::string> found;
    if (result.failures() > 0)
        found.push_back(counted(result.failures(), "run", "runs") +
                        " failed. The figures leave them out, and so may be biased.");
    if (result.missing > 0)
        found.push_back(counted(result.missing, "planned run is", "planned runs are") +
                        " missing. Run the rest, or merge every shard.");
    if (!result.precise_enough())
        found.push_back(fmt::format("The precision was not reached in {} replications.", result.study.replications));
    for (const Columns& scenario : scenarios) warn_of(result, scenario, found);
    if (!result.batches) return found;
    for (const std::string& metric : metrics.empty() ? main_metrics(scenarios) : metrics)
        for (std::string& sentence : withheld_intervals(result, scenarios, metric))
            found.push_back(std::move(sentence));
    return found;
}

}  // namespace pucksim
