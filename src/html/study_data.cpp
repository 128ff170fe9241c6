#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include <pucksim/report/figure_tables.hpp>
#include <pucksim/report/study_text.hpp>

#include "data.hpp"
#include "shell.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_estimates = 30'000;
constexpr std::size_t most_metrics = most_estimates / 2;
constexpr std::size_t most_failures = 5000;

Json outputs_data(const Columns& columns, const StudyResult& result) {
    Json outputs = Json::array();
    for (const MetricName& metric : columns.metrics()) {
        if (!metric.options) continue;
        const OutputOptions& output = *metric.options;
        const Estimate estimate = columns.estimate(metric.name, result.study.confidence, result.batches);
        outputs.push_back({{"name", metric.name},
                           {"label", output.label},
                           {"unit", output.unit},
                           {"atLeast", output.at_least ? figure(*output.at_least) : Json{}},
                           {"atMost", output.at_most ? figure(*output.at_most) : Json{}},
                           {"verdict", verdict_on(estimate, output)}});
    }
    return outputs;
}

Json histograms_data(const Columns& columns) {
    Json histograms = Json::array();
    for (const auto& [element, bins] : columns.histograms()) {
        if (bins.size() > most_metrics || columns.find(fmt::format("{}[inf].histogram", element))->hidden) continue;
        Json bars = Json::array();
        for (const Bin& bin : bins) bars.push_back({figure(bin.low), figure(bin.high), bin.weight});
        histograms.push_back({{"element", element}, {"bins", bars}});
    }
    return histograms;
}

Json scenario_data(const Columns& columns, const std::vector<MetricName>& metrics, const StudyResult& result) {
    const ScenarioResult& scenario = columns.scenario();
    Json withheld = Json::array();
    Json estimates = Json::array();
    for (const MetricName& metric : metrics) {
        const std::vector<double> values = columns[metric.name];
        const Estimate own = columns.estimate(metric.name, result.study.confidence, result.batches);
        estimates.push_back(
            {own.count, figure(values.size() == 1 ? values.front() : own.mean), figure(own.half_width)});
        if (result.batches) withheld.push_back(own.withheld);
    }
    Json values = Json::array();
    for (const auto& [name, value] : scenario.scenario.values) values.push_back(Json::array({name, value.text}));
    return {{"name", scenario.scenario.name},
            {"values", values},
            {"runs", scenario.replications.size()},
            {"deadlocks", scenario.deadlocks()},
            {"failures", std::ranges::count_if(scenario.replications, &Replication::failed)},
            {"estimates", estimates},
            {"withheld", withheld},
            {"outputs", outputs_data(columns, result)},
            {"histograms", histograms_data(columns)}};
}

/// Every metric is compared with the study's baseline. The number of other pairs grows with the square of the number of
/// scenarios, so those are compared for only as many metrics as there is room for, beginning with the chosen ones.
void add_differences(Json& scenarios, const std::vector<const Columns*>& columns, const Columns& baseline,
                     const std::vector<MetricName>& metrics, const std::vector<std::string>& chosen,
                     const StudyResult& result) {
    const std::unordered_set<std::string_view> is_chosen{chosen.begin(), chosen.end()};
    std::vector<std::size_t> order(metrics.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(),
                          [&](std::size_t place) { return is_chosen.contains(metrics[place].name); });
    std::size_t pairs = 0;
    for (const std::size_t place : order) {
        pairs += columns.size() * (columns.size() - 1) / 2;
        for (std::size_t own = 0; own < columns.size(); ++own) {
            const auto add = [&, &cells = scenarios[own]["estimates"][place]](const Columns* other) {
                const Estimate difference =
                    columns[own]->minus(*other, metrics[place].name, result.study.confidence, result.batches);
                cells.insert(cells.end(), {figure(difference.mean), figure(difference.half_width)});
            };
            add(&baseline);
            if (pairs <= most_estimates) std::ranges::for_each(std::span{columns}.first(own), add);
        }
    }
}

/// Cuts the metrics down to `most_metrics`. It keeps the outputs first, then the elements from the most utilised down,
/// so that the bottleneck is kept, and the hidden elements last.
void keep_busiest(std::vector<MetricName>& metrics, const Columns& columns) {
    std::unordered_map<std::string_view, double> utilisations;
    for (const MetricName& metric : metrics)
        if (metric.role == Metric::Role::utilisation)
            utilisations[metric.element()] = std::fmax(0, columns.mean(metric.name));
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(metrics.size());
    for (const MetricName& metric : metrics)
        order.emplace_back(
            metric.element().empty() ? -Range::unbounded : (metric.hidden ? 2 : 0) - utilisations[metric.element()],
            order.size());
    std::partial_sort(order.begin(), order.begin() + most_metrics + 1, order.end());
    // An element is kept whole or not at all, since a part of its shares would make a wrong bar.
    const std::string_view divided = metrics[order[most_metrics].second].element();
    std::vector<MetricName> kept;
    for (const auto& [rank, place] : std::span{order}.first(most_metrics))
        if (divided.empty() || metrics[place].element() != divided) kept.push_back(metrics[place]);
    metrics = std::move(kept);
}

Json metric_data(const MetricName& metric) {
    return {{"name", metric.name},
            {"isOutput", metric.is_output},
            {"element", metric.element()},
            {"hidden", metric.hidden},
            {"inTable", metric.row_size > 0},
            {"role", role_words[static_cast<int>(metric.role)]},
            {"unit", unit_words[static_cast<int>(metric.unit)]},
            {"line", line_words[static_cast<int>(metric.line)]}};
}

Json failures_data(const StudyResult& result) {
    Json failures = Json::array();
    for (const ScenarioResult& scenario : result.scenarios)
        for (const Replication& run : scenario.replications)
            if (run.failed() && failures.size() < most_failures)
                failures.push_back({scenario.scenario.name, run.number, run.error});
    return failures;
}

}  // namespace

Json study_data(const Model& model, const StudyResult& result, const HtmlOptions& options, const ScenarioResult* kept) {
    const Study& study = result.study;
    const std::vector<Columns> columns = columns_of(result.scenarios);
    std::vector<MetricName> metrics = result.metrics();
    // A wrong name is ignored here. The program reports it after it has written its files.
    std::vector<std::string> chosen;
    for (const std::string& pattern : options.metrics)
        for (const MetricName& metric : metrics)
            if (metric.name == pattern || (metric.row_size == 0 && stands_for(pattern, metric)))
                chosen.push_back(metric.name);
    if (chosen.empty()) chosen = main_metrics(columns);
    std::vector<std::string> notes = warnings(result, columns, chosen);
    if (const std::size_t all = metrics.size(); all > most_metrics) {
        keep_busiest(metrics, columns[kept != nullptr ? static_cast<std::size_t>(kept - result.scenarios.data()) : 0]);
        notes.insert(notes.begin(),
                     fmt::format("The page has {} of {} metrics, those of the busiest elements. --csv has them all.",
                                 metrics.size(), all));
    }

    Json scenarios = Json::array();
    const std::size_t room = most_estimates / std::max<std::size_t>(metrics.size(), 10);
    std::vector<const Columns*> shown;
    const Columns* baseline = columns.empty() ? nullptr : &columns[result.baseline()];
    std::size_t runs = 0;
    for (const Columns& scenario : columns) {
        runs += scenario.scenario().replications.size();
        if (shown.size() >= room && &scenario.scenario() != kept && &scenario != baseline) continue;
        shown.push_back(&scenario);
        scenarios.push_back(scenario_data(scenario, metrics, result));
    }
    if (shown.size() > 1) add_differences(scenarios, shown, *baseline, metrics, chosen, result);
    if (scenarios.size() < result.scenarios.size())
        notes.insert(notes.begin(), fmt::format("The page has {} of {} scenarios. --csv has them all.",
                                                scenarios.size(), result.scenarios.size()));

    Json names = Json::array();
    for (const MetricName& metric : metrics) names.push_back(metric_data(metric));
    Json tables = Json::array();
    for (const FigureTable& table : figure_tables(columns))
        tables.push_back({{"name", table.name}, {"rows", table.rows}, {"figures", table.figures}});
    Json parameters = Json::array();
    for (const ParameterInfo& parameter : model.parameters())
        parameters.push_back({{"name", parameter.name}, {"help", parameter.help}});
    // The result of a search has only the finalists, but a run of any candidate may have failed.
    const StudyResult& all_runs = options.findings.search != nullptr ? options.findings.search->tried : result;
    return {{"model", result.model},
            {"about", model.about()},
            {"version", page_version()},
            {"command", options.command},
            {"seed", std::to_string(study.seed)},
            {"fingerprint", fmt::format("{:016x}", result.fingerprint())},
            {"replications", study.only_replication && !result.batches ? 1 : study.replications},
            {"runCount", runs},
            {"shard", study.shard.count > 1 ? fmt::format("{}/{}", study.shard.index, study.shard.count) : ""},
            {"batches", result.batches},
            {"confidence", study.confidence},
            {"unitSeconds", std::chrono::duration<double>{study.unit}.count()},
            {"warmup", double{study.warmup_time()}},
            {"until", study.until_time() == Time::never() ? Json{} : Json(double{study.until_time()})},
            {"parameters", parameters},
            {"metrics", names},
            {"mainMetrics", chosen},
            {"tables", tables},
            {"scenarios", scenarios},
            {"baseline", std::ranges::find(shown, baseline) - shown.begin()},
            {"findings", findings_data(result, options.findings)},
            {"scenarioCount", result.scenarios.size()},
            {"warnings", notes},
            {"failureCount", all_runs.failures()},
            {"failures", failures_data(all_runs)}};
}

}  // namespace pucksim::detail
