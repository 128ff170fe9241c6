#include "parts.hpp"

#include <fmt/format.h>

#include <cmath>

#include <pucksim/text/one_line.hpp>
#include <pucksim/text/text_table.hpp>

#include "counted.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_rows_by_default = 200;
constexpr std::size_t most_measures_listed = 12;
constexpr std::size_t most_others_listed = 20;

using EstimateAt = std::function<Estimate(std::size_t row, std::size_t column)>;

/// A figure that is the same in every run may differ in its last bits.
double shown_half_width(const Estimate& estimate) {
    return estimate.half_width < 1e-13 * std::abs(estimate.mean) ? 0 : estimate.half_width;
}

/// A table of estimates, split into as many parts as it takes to fit a terminal. Rows and columns that have only zeros
/// are left out.
std::string grid_text(const std::string& title, std::span<const std::string> rows, std::span<const std::string> columns,
                      const EstimateAt& estimate_at) {
    std::vector<std::vector<Estimate>> cells(rows.size());
    std::vector<bool> row_is_used(rows.size());
    std::vector<std::size_t> used;
    bool has_intervals = false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const Estimate& cell = cells[row].emplace_back(estimate_at(row, column));
            has_intervals = has_intervals || cell.count > 1;
            if (!(std::abs(cell.mean) > 0) && (std::isnan(cell.mean) || columns.size() > 1)) continue;
            row_is_used[row] = true;
            if (used.empty() || used.back() != column) used.push_back(column);
        }
    }
    if (used.empty()) return {};
    const std::size_t parts = (used.size() - 1) / (has_intervals ? 6 : 10) + 1;
    const std::size_t width = (used.size() - 1) / parts + 1;
    std::string text;
    for (std::size_t first = 0; first < used.size(); first += width) {
        const std::span some = std::span{used}.subspan(first, std::min(width, used.size() - first));
        std::vector<TextRow> lines{{title}};
        for (const std::size_t column : some) {
            lines.front().push_back(columns[column]);
            if (has_intervals) lines.front().emplace_back();
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (!row_is_used[row]) continue;
            TextRow& line = lines.emplace_back(TextRow{"  " + rows[row]});
            for (const std::size_t column : some) {
                line.push_back(mean_text(cells[row][column]));
                if (has_intervals) line.push_back(interval_text(cells[row][column]));
            }
        }
        text += '\n' + aligned(lines);
    }
    return text;
}

}  // namespace

std::string interval_text(const Estimate& estimate) {
    if (!estimate.withheld.empty()) return "withheld";
    return std::isnan(estimate.half_width) ? "" : "± " + readable(shown_half_width(estimate));
}

std::string mean_text(const Estimate& estimate) {
    const double half_width = shown_half_width(estimate);
    if (!(half_width > 0 && half_width < 1e-3 * std::abs(estimate.mean))) return readable(estimate.mean);
    return fmt::format("{:.{}f}", estimate.mean,
                       std::clamp(1 - static_cast<int>(std::floor(std::log10(half_width))), 0, 9));
}

std::string remark_on(const Estimate& estimate, const OutputOptions* output) {
    if (output == nullptr) return {};
    std::string text = output->label;
    if (!output->unit.empty()) text += text.empty() ? output->unit : " (" + output->unit + ")";
    const std::string_view verdict = verdict_on(estimate, *output);
    if (verdict.empty()) return text;
    const std::string target = !output->at_most    ? fmt::format("at least {:g}", *output->at_least)
                               : !output->at_least ? fmt::format("at most {:g}", *output->at_most)
                                                   : fmt::format("{:g} to {:g}", *output->at_least, *output->at_most);
    return fmt::format("{}{}target of {} {}{}", text, text.empty() ? "" : ": ", target, verdict,
                       estimate.count == 1 ? " after one run" : "");
}

std::string histogram_text(const std::string& title, const std::vector<Bin>& bins) {
    double tallest = 0;
    for (const Bin& bin : bins) tallest = std::max(tallest, bin.weight);
    std::vector<TextRow> rows;
    for (const Bin& bin : bins) {
        const std::string bar(tallest > 0 ? static_cast<std::size_t>(std::lround(40 * bin.weight / tallest)) : 0, '#');
        rows.push_back(
            {std::isinf(bin.high) ? fmt::format("  above {:g}", bin.low) : fmt::format("  up to {:g}", bin.high),
             readable(bin.weight), fmt::format("{:<40}", bar)});
    }
    return fmt::format("\nhistogram of {}\n{}", one_line(title), aligned(rows));
}

std::string tables_text(const StudyResult& result, std::span<const Columns> scenarios,
                        const std::vector<FigureTable>& tables, bool in_full) {
    std::vector<std::string> names;
    for (const Columns& scenario : scenarios) names.push_back(scenario.scenario().scenario.name);
    std::string text;
    for (const FigureTable& table : tables) {
        const auto estimate = [&](const Columns& scenario, std::size_t row, const std::string& figure) {
            return scenario.estimate(table.metric(table.rows[row], figure), result.study.confidence, result.batches);
        };
        const std::size_t before = text.size();
        if (!in_full && (scenarios.size() > 1 || table.rows.size() > most_rows_by_default))
            text += fmt::format("{}The table {} has {}. --metric with its name shows them.\n",
                                text.ends_with("them.\n") ? "" : "\n", one_line(table.name),
                                counted(table.rows.size(), "row", "rows"));
        else if (scenarios.size() == 1)
            text += grid_text(table.name, table.rows, table.figures, [&](std::size_t row, std::size_t column) {
                return estimate(scenarios.front(), row, table.figures[column]);
            });
        else
            for (const std::string& figure : table.figures)
                text += grid_text(
                    table.name + '.' + figure, table.rows, names,
                    [&](std::size_t row, std::size_t column) { return estimate(scenarios[column], row, figure); });
        if (text.size() == before) text += fmt::format("\nThe table {} has nothing but zeros.\n", one_line(table.name));
    }
    return text;
}

RankedElements::RankedElements(const Columns& scenario) {
    using enum Metric::Role;
    struct Standing {
        std::string_view name;
        bool is_measure = false;
        double queue = 0;
        double use = 0;
    };
    std::vector<Standing> all;
    for (const MetricName& metric : scenario.metrics()) {
        if (metric.hidden || metric.element().empty() || metric.row_size > 0) continue;
        if (all.empty() || all.back().name != metric.element()) all.push_back({metric.element()});
        const Metric::Role role = metric.role;
        if (role == mean || role == mean_level || role == count) all.back().is_measure = true;
        if (role == mean_queue) all.back().queue += std::fmax(0, scenario.mean(metric.name));
        if (role == utilisation) all.back().use = std::fmax(0, scenario.mean(metric.name));
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Standing& one) { return std::pair{one.queue, one.use}; });
    for (const Standing& one : all) (one.is_measure && one.queue == 0 ? measures : others).emplace_back(one.name);
}

std::string overview_text(const StudyResult& result, const Columns& scenario, const RankedElements& elements) {
    std::size_t left_out = 0;
    const auto list = [&](const char* title, std::span<const std::string> names, std::size_t most,
                          const std::vector<std::string>& figures) {
        std::string text = grid_text(
            title, names.first(std::min(most, names.size())), figures, [&](std::size_t row, std::size_t column) {
                return scenario.estimate(names[row] + '.' + figures[column], result.study.confidence, result.batches);
            });
        left_out += names.size() - (text.empty() ? 0 : std::min(most, names.size()));
        return text;
    };
    std::string text =
        list("statistic", elements.measures, most_measures_listed, {"count", "mean", "p95", "share_above"});
    text += list("longest lines first", elements.others, most_others_listed,
                 {"utilisation", "mean_queue", "mean_wait", "gave_up", "mean_contents", "mean_size"});
    return text + fmt::format(
                      "\n{}--metric '{}.*' shows all of one element, and --metric '*.utilisation' one figure of all.\n",
                      left_out > 0 ? fmt::format("{} more are not shown. ", left_out) : "",
                      one_line(elements.others.empty() ? elements.measures.front() : elements.others.front()));
}

}  // namespace pucksim::detail
