#include <pucksim/report/study_text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ostream>
#include <unordered_set>
#include <utility>

#include <pucksim/experiment/selection.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/text_table.hpp>

#include "counted.hpp"
#include "parts.hpp"

namespace pucksim {
namespace {

using detail::aligned;
using detail::Columns;
using detail::counted;
using detail::interval_text;
using detail::mean_text;
using detail::readable;
using detail::TextRow;

constexpr std::size_t most_left_out = 10;
constexpr std::size_t most_elements_compared = 3;

const OutputOptions* options_of(const Columns& scenario, const std::string& metric) {
    const MetricName* known = scenario.find(metric);
    return known != nullptr ? known->options.get() : nullptr;
}

std::string headline(const StudyResult& result) {
    const Study& study = result.study;
    std::string text = fmt::format(
        "{}: {}, {}", detail::one_line(result.model), counted(result.scenarios.size(), "scenario", "scenarios"),
        result.batches           ? counted(study.replications, "batch", "batches") + " of one run"
        : study.only_replication ? fmt::format("replication {}", *study.only_replication)
        : !study.samples.inputs.empty()
            ? fmt::format("{} samples of {} each", study.samples.count, counted(study.samples.runs_each, "run", "runs"))
            : counted(study.replications, "replication", "replications"));
    if (study.shard.count > 1) text += fmt::format(" (only shard {}/{})", study.shard.index, study.shard.count);
    text += fmt::format(", seed {}", study.seed);
    if (study.warmup_time() > 0) text += ", warm-up " + to_string(study.warmup_time());
    if (study.until_time() != Time::never()) text += ", until " + to_string(study.until_time());
    return text + fmt::format("\nFingerprint {:016x}.", result.fingerprint()) +
           (study.replications > 1 ? fmt::format(" Intervals are at {:g}% confidence.\n", 100 * study.confidence)
                                   : "\n");
}

std::string table_of_one(const StudyResult& result, const Columns& scenario, const std::vector<std::string>& metrics) {
    std::vector<TextRow> rows{{"metric", "mean", "", "deviation", "n"}};
    std::vector<std::string> remarks{""};
    for (const std::string& metric : metrics) {
        const Estimate estimate = scenario.estimate(metric, result.study.confidence, result.batches);
        rows.push_back({metric, mean_text(estimate), interval_text(estimate), readable(estimate.deviation),
                        std::to_string(estimate.count)});
        remarks.push_back(detail::remark_on(estimate, options_of(scenario, metric)));
    }
    return '\n' + aligned(rows, 1, remarks);
}

/// With one run of each scenario there are no intervals, so several metrics fit side by side.
std::string table_of_single_runs(const std::vector<Columns>& scenarios, const std::vector<std::string>& metrics) {
    constexpr std::size_t columns = 5;
    std::string text;
    for (std::size_t first = 0; first < metrics.size(); first += columns) {
        const std::span some = std::span{metrics}.subspan(first, std::min(columns, metrics.size() - first));
        std::vector<TextRow> rows{{"scenario"}};
        rows.front().insert(rows.front().end(), some.begin(), some.end());
        for (const Columns& scenario : scenarios) {
            TextRow& row = rows.emplace_back(TextRow{scenario.scenario().scenario.name});
            for (const std::string& metric : some) row.push_back(readable(scenario.mean(metric)));
        }
        text += '\n' + aligned(rows);
    }
    return text;
}

std::string table_of_comparison(const StudyResult& result, const std::vector<Columns>& scenarios,
                                const std::string& metric) {
    const Columns& baseline = scenarios[result.baseline()];
    std::vector<TextRow> rows{
        {metric, "mean", "", "n", &baseline == &scenarios.front() ? "minus the first" : "minus the baseline", ""}};
    std::vector<std::string> remarks{""};
    for (const Columns& scenario : scenarios) {
        const Estimate estimate = scenario.estimate(metric, result.study.confidence, result.batches);
        const OutputOptions* output = options_of(scenario, metric);
        const OutputOptions target =
            output != nullptr ? OutputOptions{{}, {}, output->at_least, output->at_most} : OutputOptions{};
        const OutputOptions words = output != nullptr ? OutputOptions{output->label, output->unit} : OutputOptions{};
        if (remarks.front().empty()) remarks.front() = detail::remark_on(estimate, &words);
        remarks.push_back(detail::remark_on(estimate, &target));
        TextRow& row = rows.emplace_back(TextRow{"  " + scenario.scenario().scenario.name, mean_text(estimate),
                                                 interval_text(estimate), std::to_string(estimate.count)});
        if (&scenario == &baseline) continue;
        const Estimate difference = scenario.minus(baseline, metric, result.study.confidence, result.batches);
        row.insert(row.end(), {mean_text(difference), interval_text(difference)});
    }
    return '\n' + aligned(rows, 1, remarks);
}

bool is_main(const MetricName& metric) {
    using enum Metric::Role;
    constexpr Metric::Role roles[] = {utilisation,   broken_share, mean_wait, waiting,    gave_up,
                                      mean_contents, mean_stay,    mean,      mean_level, count};
    return !metric.hidden && std::ranges::find(roles, metric.role) != std::end(roles);
}

/// The names of the wanted metrics, each once, in order of first appearance.
std::vector<std::string> names_where(const std::vector<Columns>& scenarios, bool (*is_wanted)(const MetricName&)) {
    std::vector<std::string> names;
    std::unordered_set<std::string_view> seen;
    const std::vector<MetricName>* previous = nullptr;
    for (const Columns& scenario : scenarios)
        if (std::exchange(previous, &scenario.metrics()) != &scenario.metrics())
            for (const MetricName& metric : scenario.metrics())
                if (is_wanted(metric) && seen.insert(metric.name).second) names.push_back(metric.name);
    return names;
}

bool is_output(const MetricName& metric) { return metric.is_output; }

std::string table_of_plain(const StudyResult& result, const std::vector<Columns>& scenarios,
                           const std::vector<std::string>& metrics) {
    if (metrics.empty()) return {};
    if (scenarios.size() == 1) return table_of_one(result, scenarios.front(), metrics);
    if (result.study.replications == 1) return table_of_single_runs(scenarios, metrics);
    std::string text;
    for (const std::string& metric : metrics) text += table_of_comparison(result, scenarios, metric);
    return text;
}

std::string histograms_of(const Columns& scenario, const std::string& where, const std::vector<std::string>* metrics) {
    std::string text;
    for (const auto& [element, bins] : scenario.histograms()) {
        const std::string last = fmt::format("{}[inf].histogram", element);
        if (metrics != nullptr ? std::ranges::find(*metrics, last) != metrics->end() : !scenario.find(last)->hidden)
            text += detail::histogram_text(fmt::format("'{}'{}, over all runs", element, where), bins);
    }
    return text;
}

std::string usual_tables(const StudyResult& result, const std::vector<Columns>& scenarios,
                         const std::vector<std::string>& main) {
    if (scenarios.empty()) return {};
    const Columns& first = scenarios.front();
    const std::string tables = detail::tables_text(result, scenarios, detail::figure_tables(scenarios), false);
    const detail::RankedElements elements{first};
    const std::vector<std::string> outputs = names_where(scenarios, is_output);
    if (elements.size() <= detail::most_elements_in_full)
        return table_of_plain(result, scenarios, main) + tables +
               (scenarios.size() == 1 ? histograms_of(first, "", nullptr) : "");
    if (scenarios.size() == 1)
        return table_of_plain(result, scenarios, outputs) + detail::overview_text(result, first, elements) + tables;
    return table_of_plain(result, scenarios, main) + tables +
           (outputs.empty()
                ? fmt::format(
                      "\nThose are of the busiest of {} elements. --metric chooses others, and takes wildcards.\n",
                      elements.size())
                : "");
}

/// The tables for the metrics that the user chose. A cell of a Tabulation that is named in full is shown as a metric of
/// its own, with its differences from the baseline.
std::string chosen_tables(const StudyResult& result, const std::vector<Columns>& scenarios,
                          const std::vector<std::string>& patterns, const std::vector<std::string>& shown) {
    std::vector<std::string> plain;
    std::vector<std::string> tabled;
    for (const std::string& metric : shown) {
        const auto has_it =
            std::ranges::find_if(scenarios, [&](const Columns& scenario) { return scenario.has(metric); });
        (has_it->find(metric)->row_size == 0 || std::ranges::find(patterns, metric) != patterns.end() ? plain : tabled)
            .push_back(metric);
    }
    std::string text = table_of_plain(result, scenarios, plain);
    if (tabled.empty()) return text;
    text += detail::tables_text(result, scenarios, detail::figure_tables(scenarios, &tabled), true);
    for (const Columns& scenario : scenarios)
        text += histograms_of(
            scenario, scenarios.size() > 1 ? fmt::format(" in scenario '{}'", scenario.scenario().scenario.name) : "",
            &tabled);
    return text;
}

}  // namespace

std::vector<std::string> detail::main_metrics(const std::vector<Columns>& scenarios) {
    std::vector<std::string> chosen = names_where(scenarios, is_output);
    if (scenarios.empty() || (!chosen.empty() && scenarios.size() > 1)) return chosen;
    std::unordered_set<std::string> busiest;
    if (const RankedElements elements{scenarios.front()}; elements.size() > most_elements_in_full)
        for (const std::vector<std::string>* names : {&elements.measures, &elements.others})
            busiest.insert(names->begin(),
                           names->begin() + std::min(std::ssize(*names), std::ptrdiff_t{most_elements_compared}));
    for (std::string& name : names_where(scenarios, is_main)) {
        if (!busiest.empty() && !busiest.contains(name.substr(0, name.rfind('.')))) continue;
        const auto is_used = [&](const Columns& scenario) { return std::abs(scenario.mean(name)) > 0; };
        if (std::ranges::any_of(scenarios, is_used)) chosen.push_back(std::move(name));
    }
    for (const Columns& scenario : scenarios)
        if (chosen.empty() && !scenario.metrics().empty()) chosen.push_back(scenario.metrics().front().name);
    return chosen;
}

std::string detail::requirements_in_words(const Study& study) {
    std::vector<std::string> limits;
    for (const MetricLimit& required : study.require) limits.push_back(one_line(required.text()));
    return fmt::format("{} with {:g}% confidence", fmt::join(limits, " and "), 100 * study.confidence);
}

std::string detail::requirements_text(const StudyResult& result) {
    const std::vector<LimitVerdict> verdicts = check_requirements(result);
    std::vector<TextRow> rows;
    for (std::size_t i = 0; i < verdicts.size(); ++i)
        rows.push_back({"  " + result.scenarios[i].scenario.name,
                        std::string{limit_verdict_words[static_cast<int>(verdicts[i])]}});
    return fmt::format("Required: {}\n", requirements_in_words(result.study)) + aligned(rows, 2) +
           (std::ranges::count(verdicts, LimitVerdict::undecided) > 0 ? "More runs may settle what is undecided.\n"
                                                                      : "") +
           runs_needed_text(result);
}

std::string detail::runs_needed_text(const StudyResult& result) {
    const std::vector<Columns> scenarios = columns_of(result.scenarios);
    std::string text;
    for (const MetricLimit& required : result.study.require) {
        const double needed = least_runs_to_show(required, result.study.confidence, scenarios.size());
        const double best = required.is_upper() ? 0 : 1;
        const auto is_short = [&](const Columns& scenario) {
            const std::vector<double> values = scenario.independent_values(required.metric);
            const Estimate estimate = estimate_mean(values);
            return is_on_a_chance(required, values) && estimate.mean == best &&
                   static_cast<double>(estimate.count) < needed;
        };
        if (std::ranges::any_of(scenarios, is_short))
            text += fmt::format("Even where {} is always {}, it takes {} {} of each to show that {}.\n",
                                one_line(required.metric), best, needed,
                                result.batches                        ? "batches"
                                : result.study.samples.inputs.empty() ? "runs"
                                                                      : "samples",
                                one_line(required.text()));
    }
    return text;
}

std::string detail::ranking_text(const StudyResult& result, const std::string& metric, Best best) {
    const std::vector<std::string> names = could_be_best(result, metric, best);
    const std::string goal = fmt::format("the {} {}", best == Best::lowest ? "lowest" : "highest", one_line(metric));
    if (result.scenarios.size() == 1)
        return fmt::format("There is only one scenario, so none to compare for {}. Add --sweep or --scenarios.\n",
                           goal);
    const bool has_limits = !result.study.require.empty();
    if (names.empty() && has_limits)
        return fmt::format("No scenario was found that meets the requirements, so none is named for {}.\n", goal);
    if (names.empty()) return fmt::format("Every scenario had a deadlock, so none is named for {}.\n", goal);
    std::string text =
        fmt::format("With {:g}% confidence, {}{} is at {}{}\n", 100 * result.study.confidence, goal,
                    has_limits ? " of those that meet the requirements" : "",
                    names.size() == 1 ? "" : "one of: ", one_line(fmt::to_string(fmt::join(names, ", "))));
    if (result.batches && names.size() > 1)
        for (const std::string& reason : withheld_intervals(result, columns_of(result.scenarios), metric))
            text += one_line(reason) + '\n';
    std::vector<std::string> left_out;
    for (const ScenarioResult& scenario : result.scenarios)
        if (metric != "deadlock" && scenario.deadlocks() > 0) left_out.push_back(one_line(scenario.scenario.name));
    if (left_out.size() > most_left_out) {
        left_out[most_left_out] = fmt::format("and {} more", left_out.size() - most_left_out);
        left_out.resize(most_left_out + 1);
    }
    return left_out.empty() ? text
                            : text + fmt::format("Left out for their deadlocks: {}\n", fmt::join(left_out, ", "));
}

std::string study_table(const StudyResult& result, const std::vector<std::string>& metrics) {
    const std::vector<Columns> scenarios = detail::columns_of(result.scenarios);
    const std::vector<std::string> shown =
        metrics.empty() ? detail::main_metrics(scenarios) : detail::metrics_matching(metrics, result.metrics());
    std::string text = headline(result) + (metrics.empty() ? usual_tables(result, scenarios, shown)
                                                           : chosen_tables(result, scenarios, metrics, shown));

    const std::vector<std::string> found = detail::warnings(result, scenarios, shown);
    if (!found.empty()) text += '\n';
    for (const std::string& warning : found) text += "Warning: " + detail::one_line(warning) + '\n';
    return text;
}

std::ostream& operator<<(std::ostream& out, const StudyResult& result) { return out << study_table(result); }

}  // namespace pucksim
