#include <fmt/format.h>

#include <cmath>
#include <map>

#include <pucksim/report/study_text.hpp>

#include "counted.hpp"

namespace pucksim {
namespace {

using detail::Columns;
using detail::counted;

std::string growth_of(const std::string& metric) {
    const std::string element = metric.substr(0, metric.rfind('.'));
    if (!metric.ends_with("still_waiting")) return fmt::format("'{}' was still filling up", element);
    const std::string own = metric.substr(element.size());
    const char* purpose = own.starts_with(".get_")     ? "to get from"
                          : own.starts_with(".put_")   ? "to put into"
                          : own.starts_with(".draw_")  ? "to draw from"
                          : own.starts_with(".entry_") ? "to enter"
                                                       : "for";
    return fmt::format("The line {} '{}' was still growing", purpose, element);
}

/// A clause for each line, and each element's contents, that was still growing when the runs of a scenario ended.
std::vector<std::string> still_growing(const Columns& columns) {
    struct Names {
        std::string_view at_end;
        const char* mean;
        const char* max;
    };
    constexpr Names kinds[] = {{"still_waiting", "mean_queue", "max_queue"},
                               {".contents", ".mean_contents", ".max_contents"},
                               {".size", ".mean_size", ".max_size"}};
    const auto mean_of = [&](const std::string& metric) { return estimate_mean(columns[metric]).mean; };
    std::vector<std::string> clauses;
    for (const MetricName& metric : columns.metrics()) {
        for (const Names& kind : kinds) {
            if (metric.is_output || !metric.name.ends_with(kind.at_end)) continue;
            const std::string stem = metric.name.substr(0, metric.name.size() - kind.at_end.size());
            // One that grows steadily ends long, near its maximum, and at about twice its mean.
            const double at_end = mean_of(metric.name);
            if (at_end >= 20 && at_end >= 0.8 * mean_of(stem + kind.max) && at_end >= 1.3 * mean_of(stem + kind.mean))
                clauses.push_back(growth_of(metric.name));
        }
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
    const std::vector<double> ends = columns["end_time"];
    if (std::any_of(ends.begin(), ends.end(), [&](double end) { return end < double{result.study.warmup_time()}; }))
        found.push_back(fmt::format("Some runs{} ended inside the warm-up, and have no statistics.", where));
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

std::vector<std::string> detail::withheld_intervals(const StudyResult& result, const std::string& metric) {
    const std::vector<Columns> scenarios = columns_of(result.scenarios);
    std::map<std::pair<bool, std::string_view>, std::vector<std::string>> scenarios_by_reason;
    const auto reason_in = [&](const Columns& scenario) {
        return scenario.estimate(metric, result.study.confidence, true).withheld;
    };
    for (const Columns& scenario : scenarios) {
        std::string_view reason = reason_in(scenario);
        const bool of_difference = reason.empty() && &scenario != &scenarios.front();
        if (of_difference) reason = scenario.minus(scenarios.front(), metric, result.study.confidence, true).withheld;
        if (!reason.empty() && scenario.has(metric) && !(of_difference && reason == reason_in(scenarios.front())))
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
    std::vector<std::string> found;
    if (result.failures() > 0)
        found.push_back(counted(result.failures(), "run", "runs") +
                        " failed. The figures leave them out, and so may be biased.");
    if (result.missing > 0)
        found.push_back(counted(result.missing, "planned run is", "planned runs are") +
                        " missing. Run the rest, or merge every shard.");
    if (!result.precise_enough())
        found.push_back(fmt::format("The precision was not reached in {} replications.", result.study.replications));
    const std::vector<Columns> scenarios = detail::columns_of(result.scenarios);
    for (const Columns& scenario : scenarios) warn_of(result, scenario, found);
    if (!result.batches) return found;
    for (const std::string& metric : metrics.empty() ? detail::main_metrics(result) : metrics)
        for (std::string& sentence : detail::withheld_intervals(result, metric)) found.push_back(std::move(sentence));
    return found;
}

}  // namespace pucksim
