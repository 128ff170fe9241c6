#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <unordered_map>

#include <pucksim/report/study_text.hpp>

#include "counted.hpp"

namespace pucksim {
namespace {

using detail::Columns;
using detail::counted;

constexpr std::size_t most_separate_growth_warnings = 3;
constexpr std::size_t most_growing_named = 20;

/// Such as "The line to get from 'parts' was still growing".
std::string growth_of(const MetricName& metric) {
    if (metric.role == Metric::Role::contents) return fmt::format("'{}' was still filling up", metric.element());
    constexpr const char* purposes[] = {"for", "to get from", "to put into", "to draw from", "to enter"};
    return fmt::format("The line {} '{}' was still growing", purposes[static_cast<int>(metric.line)], metric.element());
}

/// The metric of each line, and of each element's contents, that was still growing when the runs of a scenario ended.
std::vector<const MetricName*> still_growing(const Columns& columns) {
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

    std::vector<const MetricName*> growing;
    for (const MetricName* metric : long_ones) {
        const auto beside = [&](Metric::Role role) {
            for (const MetricName* other : of_element[metric->element()])
                if (other->role == role && other->line == metric->line) return columns.mean(other->name);
            return std::numeric_limits<double>::quiet_NaN();
        };
        // A line that grows steadily ends at about twice its mean length, and near its maximum if that is reported.
        const double at_end = columns.mean(metric->name);
        const bool is_line = metric->role == waiting;
        if (at_end >= 1.3 * beside(is_line ? mean_queue : mean_contents) &&
            !(at_end < 0.8 * beside(is_line ? max_queue : max_contents)))
            growing.push_back(metric);
    }
    return growing;
}

/// Such as " in scenario 'a' and 3 more", or an empty text if the study has only one scenario.
std::string in_scenarios(const StudyResult& result, const Columns& first, std::size_t count) {
    if (result.scenarios.size() == 1) return {};
    return fmt::format(" in scenario '{}'{}", first.scenario().scenario.name,
                       count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

/// The runs of all scenarios whose value of a metric is a fault.
struct FaultyRuns {
    FaultyRuns(const StudyResult& result, const std::vector<Columns>& scenarios, std::string_view metric,
               const std::function<bool(double)>& is_fault) {
        std::vector<const Columns*> affected;
        std::uint64_t count = 0;
        for (const Columns& scenario : scenarios) {
            const std::vector<double> values = scenario[metric];
            const auto place = static_cast<std::size_t>(std::ranges::find_if(values, is_fault) - values.begin());
            if (place == values.size()) continue;
            if (affected.empty()) first = scenario.scenario().replications[place].number;
            affected.push_back(&scenario);
            count += static_cast<std::uint64_t>(std::ranges::count_if(values, is_fault));
        }
        if (affected.empty()) return;
        runs = counted(count, "run", "runs");
        where = in_scenarios(result, *affected.front(), affected.size());
    }
    explicit operator bool() const { return !runs.empty(); }

    std::string runs;
    std::string where;
    std::uint64_t first = 0;
};

void warn_of_faults(const StudyResult& result, const std::vector<Columns>& scenarios, std::vector<std::string>& found) {
    const auto is_some = [](double count) { return count > 0; };
    if (const FaultyRuns stuck{result, scenarios, "deadlock", is_some})
        found.push_back(fmt::format("{} ended with a deadlock{}. Replication {} is the first.", stuck.runs, stuck.where,
                                    stuck.first));
    if (const FaultyRuns stranded{result, scenarios, "stranded", is_some})
        found.push_back(
            fmt::format("{}{} ended with pucks that could never be served or go on, whose times are in no mean.",
                        stranded.runs, stranded.where));
    if (const FaultyRuns early{result, scenarios, "end_time",
                               [&](double end) { return end < double{result.study.warmup_time()}; }})
        found.push_back(fmt::format("{}{} ended inside the warm-up, with nothing counted.", early.runs, early.where));
}

void warn_of_precision(const StudyResult& result, const std::vector<Columns>& scenarios, const std::string& metric,
                       std::vector<std::string>& found) {
    std::vector<const Columns*> lacking;
    std::vector<const Columns*> constant;
    for (const Columns& scenario : scenarios)
        if (!scenario.has(metric))
            lacking.push_back(&scenario);
        else if (estimate_mean(scenario[metric]).half_width == 0)
            constant.push_back(&scenario);
    if (!lacking.empty())
        found.push_back(fmt::format("No run{} has {}, so its precision was not sought there.",
                                    in_scenarios(result, *lacking.front(), lacking.size()), metric));
    if (!constant.empty())
        found.push_back(fmt::format(
            "{} was the same in all {} runs{}, so its interval says nothing of rarer events. Begin with more "
            "replications.",
            metric, estimate_mean((*constant.front())[metric]).count,
            in_scenarios(result, *constant.front(), constant.size())));
}

/// A line, or an element's contents, that was still growing at the end of some scenarios.
struct Growth {
    const MetricName* metric;
    std::vector<const Columns*> scenarios{};
    double largest_at_end = 0;
};

/// One warning for them all, so that an overloaded model does not bury its other warnings.
std::string joint_growth_warning(std::vector<Growth> growths, const std::string& where) {
    std::ranges::stable_sort(growths, std::greater{}, &Growth::largest_at_end);
    std::vector<std::string> names;
    for (const Growth& growth : growths)
        if (std::string name = fmt::format("'{}'", growth.metric->element()); std::ranges::count(names, name) == 0)
            names.push_back(std::move(name));
    const std::size_t count = names.size();
    names.resize(std::min(count, most_growing_named));
    return fmt::format(
        "The lines or contents of {} were still growing at the end{}. If they never settle, their figures depend on "
        "the length of the run. From the largest down, they are at {}{}.",
        counted(count, "element", "elements"), where, fmt::join(names, ", "),
        count > names.size() ? fmt::format(" and {} more", count - names.size()) : "");
}

void warn_of_growth(const StudyResult& result, const std::vector<Columns>& scenarios, std::vector<std::string>& found) {
    std::vector<Growth> growths;
    std::unordered_map<std::string_view, std::size_t> places;
    std::vector<const Columns*> affected;
    for (const Columns& scenario : scenarios) {
        const std::vector<const MetricName*> growing = still_growing(scenario);
        if (!growing.empty()) affected.push_back(&scenario);
        for (const MetricName* metric : growing) {
            const auto [place, is_new] = places.try_emplace(metric->name, growths.size());
            Growth& growth = is_new ? growths.emplace_back(Growth{metric}) : growths[place->second];
            growth.scenarios.push_back(&scenario);
            growth.largest_at_end = std::max(growth.largest_at_end, scenario.mean(metric->name));
        }
    }
    if (growths.size() > most_separate_growth_warnings)
        return found.push_back(joint_growth_warning(growths, in_scenarios(result, *affected.front(), affected.size())));
    for (const Growth& growth : growths)
        found.push_back(fmt::format(
            "{} at the end{}. If it never settles, its figures depend on the length of the run.",
            growth_of(*growth.metric), in_scenarios(result, *growth.scenarios.front(), growth.scenarios.size())));
}

}  // namespace

std::vector<std::string> detail::withheld_intervals(const StudyResult& result, const std::vector<Columns>& scenarios,
                                                    const std::string& metric) {
    std::map<std::pair<bool, std::string_view>, std::vector<const Columns*>> scenarios_by_reason;
    const auto reason_in = [&](const Columns& scenario) {
        return scenario.estimate(metric, result.study.confidence, true).withheld;
    };
    const Columns& baseline = scenarios.at(result.baseline());
    for (const Columns& scenario : scenarios) {
        std::string_view reason = reason_in(scenario);
        const bool of_difference = reason.empty() && &scenario != &baseline;
        if (of_difference) reason = scenario.minus(baseline, metric, result.study.confidence, true).withheld;
        if (!reason.empty() && scenario.has(metric) && !(of_difference && reason == reason_in(baseline)))
            scenarios_by_reason[{of_difference, reason}].push_back(&scenario);
    }
    std::vector<std::string> sentences;
    sentences.reserve(scenarios_by_reason.size());
    for (const auto& [why, affected] : scenarios_by_reason)
        sentences.push_back(fmt::format("The interval of {}{}{} is withheld: {}.",
                                        why.first ? "the difference in " : "", metric,
                                        in_scenarios(result, *affected.front(), affected.size()), why.second));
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
    for (const auto& [rule, count] : result.left_out)
        found.push_back(fmt::format("The sweep leaves out {} the model's rule: {}.",
                                    counted(count, "combination that breaks", "combinations that break"), rule));
    warn_of_faults(result, scenarios, found);
    if (!result.precise_enough())
        found.push_back(fmt::format("The precision was not reached in {} replications.", result.study.replications));
    for (const Precision& precision : result.study.precision)
        warn_of_precision(result, scenarios, precision.metric, found);
    if (!result.batches) {
        warn_of_growth(result, scenarios, found);
        return found;
    }
    for (const std::string& metric : metrics.empty() ? main_metrics(scenarios) : metrics)
        for (std::string& sentence : withheld_intervals(result, scenarios, metric))
            found.push_back(std::move(sentence));
    return found;
}

}  // namespace pucksim
