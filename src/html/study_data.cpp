#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <pucksim/report/figure_tables.hpp>
#include <pucksim/report/study_text.hpp>

#include "data.hpp"
#include "shell.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_estimates = 30'000;
constexpr std::size_t most_metrics = most_estimates / 2;
constexpr std::size_t most_notes = 20;

/// JSON has no infinity, and null stands for NaN.
Json figure(double value) { return std::isinf(value) ? Json(value > 0 ? "Infinity" : "-Infinity") : Json(value); }

Json scenario_data(const Columns& columns, const Columns* baseline, const std::vector<MetricName>& metrics,
                   const StudyResult& result) {
    const double confidence = result.study.confidence;
    const ScenarioResult& scenario = columns.scenario();
    Json withheld = Json::array();
    Json estimates = Json::array();
    for (const MetricName& metric : metrics) {
        const std::vector<double> values = columns[metric.name];
        const Estimate own = columns.estimate(metric.name, confidence, result.batches);
        Json cells{own.count, figure(values.size() == 1 ? values.front() : own.mean), figure(own.half_width)};
        if (result.batches) withheld.push_back(own.withheld);
        if (baseline != nullptr) {
            const Estimate difference = columns.minus(*baseline, metric.name, confidence, result.batches);
            cells.insert(cells.end(), {figure(difference.mean), figure(difference.half_width)});
        }
        estimates.push_back(std::move(cells));
    }
    Json values = Json::array();
    for (const auto& [name, value] : scenario.scenario.values) values.push_back(Json::array({name, value.text}));
    Json outputs = Json::array();
    for (const MetricName& metric : columns.metrics())
        if (const auto& output = metric.options)
            outputs.push_back(
                {{"name", metric.name},
                 {"label", output->label},
                 {"unit", output->unit},
                 {"atLeast", output->at_least ? figure(*output->at_least) : Json{}},
                 {"atMost", output->at_most ? figure(*output->at_most) : Json{}},
                 {"verdict", verdict_on(columns.estimate(metric.name, confidence, result.batches), *output)}});
    Json histograms = Json::array();
    for (const auto& [element, bins] : columns.histograms()) {
        Json bars = Json::array();
        for (const Bin& bin : bins) bars.push_back({figure(bin.low), figure(bin.high), bin.weight});
        histograms.push_back({{"element", element}, {"bins", bars}});
    }
    return {{"name", scenario.scenario.name}, {"values", values},   {"estimates", estimates},
            {"withheld", withheld},           {"outputs", outputs}, {"histograms", histograms}};
}

/// The outputs come first, then the elements from the most utilised down, so that a cut spares the bottleneck.
void keep_busiest(std::vector<MetricName>& metrics, const Columns& columns) {
    std::unordered_map<std::string_view, double> utilisations;
    for (const MetricName& metric : metrics)
        if (metric.role == Metric::Role::utilisation)
            utilisations[metric.element()] = std::fmax(0, columns.mean(metric.name));
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(metrics.size());
    for (const MetricName& metric : metrics)
        order.emplace_back(metric.element().empty() ? -Range::unbounded : -utilisations[metric.element()],
                           order.size());
    std::partial_sort(order.begin(), order.begin() + most_metrics + 1, order.end());
    // A part of an element's shares would make a false bar.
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
            {"role", role_words[static_cast<int>(metric.role)]},
            {"unit", unit_words[static_cast<int>(metric.unit)]},
            {"line", line_words[static_cast<int>(metric.line)]}};
}

Json failures_data(const StudyResult& result) {
    Json failures = Json::array();
    for (const ScenarioResult& scenario : result.scenarios)
        for (const Replication& run : scenario.replications)
            if (run.failed() && failures.size() < most_notes)
                failures.push_back({scenario.scenario.name, run.number, run.error});
    return failures;
}

}  // namespace

Json study_data(const Model& model, const StudyResult& result, const HtmlOptions& options, const ScenarioResult* kept) {
    const Study& study = result.study;
    const std::vector<Columns> columns = columns_of(result.scenarios);
    std::vector<MetricName> metrics = result.metrics();
    // A name that is wrong is refused by the program, once its files are written.
    std::vector<std::string> chosen;
    for (const std::string& pattern : options.metrics)
        for (const MetricName& metric : metrics)
            if (metric.name == pattern || (metric.row_size == 0 && stands_for(pattern, metric)))
                chosen.push_back(metric.name);
    if (chosen.empty()) chosen = main_metrics(columns);
    std::vector<std::string> notes = warnings(result, columns, chosen);
    if (notes.size() > most_notes) {
        notes[most_notes] = fmt::format("There are {} more warnings.", notes.size() - most_notes);
        notes.resize(most_notes + 1);
    }
    if (const std::size_t all = metrics.size(); all > most_metrics) {
        keep_busiest(metrics, columns[kept != nullptr ? static_cast<std::size_t>(kept - result.scenarios.data()) : 0]);
        notes.insert(notes.begin(),
                     fmt::format("The page has {} of {} metrics, those of the busiest elements. --csv has them all.",
                                 metrics.size(), all));
    }

    Json scenarios = Json::array();
    const std::size_t room = most_estimates / std::max<std::size_t>(metrics.size(), 10);
    for (const Columns& scenario : columns)
        if (scenarios.size() < room || &scenario.scenario() == kept)
            scenarios.push_back(
                scenario_data(scenario, scenarios.empty() ? nullptr : &columns.front(), metrics, result));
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
    return {{"model", result.model},
            {"about", model.about()},
            {"version", page_version()},
            {"command", options.command},
            {"seed", std::to_string(study.seed)},
            {"fingerprint", fmt::format("{:016x}", result.fingerprint())},
            {"replications", study.only_replication && !result.batches ? 1 : study.replications},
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
            {"scenarioCount", result.scenarios.size()},
            {"warnings", notes},
            {"failures", failures_data(result)}};
}

}  // namespace pucksim::detail
