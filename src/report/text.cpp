#include <pucksim/report/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include <pucksim/text/one_line.hpp>
#include <pucksim/text/text_table.hpp>

#include "../experiment/collector.hpp"
#include "parts.hpp"

namespace pucksim {
namespace {

using detail::readable;
using detail::TextRow;

constexpr std::size_t elements_a_table = 6;
constexpr std::size_t most_kinds_of_waiting = 20;

std::string headline(const Result& result) {
    const char* reason = result.ending == Ending::until       ? "the end time"
                         : result.ending == Ending::condition ? "its condition was met"
                         : result.ending == Ending::stopped   ? "it was stopped"
                                                              : "nothing more could move";
    const char* comma = result.end_date.empty() ? "" : ", ";
    std::string text = fmt::format("The run ended at time {:.10g}{}{} ({}).\n", double{result.end_time}, comma,
                                   result.end_date, reason);
    if (result.warmup > result.end_time) return text + "It ended inside the warm-up, so there are no statistics.\n";
    if (result.warmup > 0)
        text +=
            fmt::format("Statistics start at time {:.10g}{}{}.\n", double{result.warmup}, comma, result.warmup_date);
    return text;
}

/// Elements side by side, with a row for each metric that any of them shows.
std::string table_of(const std::vector<const Summary*>& elements) {
    std::vector<TextRow> rows{{elements.front()->kind}};
    std::vector<bool> shown{true};
    for (std::size_t column = 1; column <= elements.size(); ++column) {
        rows.front().push_back(elements[column - 1]->name);
        for (const Metric& metric : elements[column - 1]->metrics) {
            const std::string label = "  " + metric.name;
            auto row =
                std::find_if(rows.begin(), rows.end(), [&](const TextRow& other) { return other.front() == label; });
            if (row == rows.end()) row = rows.insert(row, TextRow{label});
            row->resize(column);
            row->push_back(readable(metric.value));
            shown.resize(rows.size());
            if (metric.is_shown()) shown[static_cast<std::size_t>(row - rows.begin())] = true;
        }
    }
    std::vector<TextRow> kept;
    for (std::size_t i = 0; i < rows.size(); ++i)
        if (shown[i]) kept.push_back(std::move(rows[i]));
    return '\n' + detail::aligned(kept);
}

std::string outputs_of(const Result& result) {
    std::vector<TextRow> rows;
    std::vector<std::string> remarks;
    for (const Result::Output& output : result.outputs) {
        rows.push_back({output.name, std::isnan(output.value) ? "-" : fmt::format("{:.10g}", output.value)});
        remarks.push_back(detail::remark_on({1, output.value}, &output.options));
    }
    return rows.empty() ? "" : '\n' + detail::aligned(rows, 1, remarks);
}

std::string in_full(const std::vector<const Summary*>& elements) {
    std::vector<std::vector<const Summary*>> kinds;
    for (const Summary* element : elements) {
        if (element->metrics.empty()) continue;
        auto kind = std::find_if(kinds.begin(), kinds.end(),
                                 [&](const auto& known) { return known.front()->kind == element->kind; });
        (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(element);
    }
    std::string text;
    for (const std::vector<const Summary*>& kind : kinds) {
        for (std::size_t first = 0; first < kind.size(); first += elements_a_table)
            text += table_of({kind.data() + first, kind.data() + std::min(first + elements_a_table, kind.size())});
        for (const Summary* element : kind)
            if (!element->histogram.empty())
                text +=
                    detail::histogram_text(fmt::format("{} '{}'", element->kind, element->name), element->histogram);
    }
    return text;
}

/// The elements that match the pattern. With no pattern, all that are not hidden, or an overview if they are many.
std::string elements_of(const Result& result, const std::string_view* pattern) {
    std::vector<const Summary*> shown;
    for (const Summary& element : result.elements)
        if (pattern != nullptr ? detail::matches(*pattern, element.name) : !element.hidden) shown.push_back(&element);
    const bool is_large = pattern == nullptr && shown.size() > detail::most_elements_in_full;
    if (!is_large && std::ranges::all_of(shown, [](const Summary* one) { return one->rows.empty(); }))
        return in_full(shown);

    StudyResult as_study{{}, {}, {{{}, {{}}}}};
    Replication& run = as_study.scenarios.front().replications.front();
    detail::MetricCollector{}.collect(result.elements, run);
    const detail::Columns columns{as_study.scenarios.front()};
    std::vector<std::string> wanted;
    for (const MetricName& metric : *run.metrics)
        if (pattern != nullptr && detail::matches(*pattern, metric.element())) wanted.push_back(metric.name);
    const auto tables = detail::figure_tables({&columns, 1}, pattern != nullptr ? &wanted : nullptr);
    return (is_large ? detail::overview_text(as_study, columns, detail::RankedElements{columns}) : in_full(shown)) +
           detail::tables_text(as_study, {&columns, 1}, tables, pattern != nullptr);
}

std::string line_of(const WaitingPuck& puck, std::size_t alike) {
    return fmt::format(
        "  {}{}{} for {} ({})\n", puck.puck, puck.description.empty() ? "" : " (" + puck.description + ")",
        alike > 0 ? fmt::format(" and {} more wait", alike) : " waits", puck.waiting_for, puck.site.text());
}

std::string deadlock_of(const Result& result) {
    if (result.deadlock.empty()) return {};
    std::string text = "\nDeadlock: each of these waits for the next, and the last for the first.\n";
    for (std::size_t i = 0; i < std::min(result.deadlock.size(), most_kinds_of_waiting); ++i)
        text += line_of(result.deadlock[i], 0);
    if (result.deadlock.size() > most_kinds_of_waiting)
        text += fmt::format("  ... and {} more\n", result.deadlock.size() - most_kinds_of_waiting);
    if (!result.deadlock_time) return text + "The deadlock may have formed before the end of the run.\n";
    return text + fmt::format("They have all been waiting since time {:.10g}{}{}.\n", double{*result.deadlock_time},
                              result.deadlock_date.empty() ? "" : ", ", result.deadlock_date);
}

std::string waiting_of(const Result& result) {
    if (!result.stalled()) return {};
    std::string text =
        fmt::format("\n{} still waiting:\n",
                    result.waiting_count == 1 ? "1 puck is" : fmt::format("{} pucks are", result.waiting_count));
    std::vector<std::pair<const WaitingPuck*, std::size_t>> groups;
    std::size_t listed = 0;
    for (const WaitingPuck& puck : result.waiting) {
        const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& known) {
            return known.first->waiting_for == puck.waiting_for && known.first->site.text() == puck.site.text();
        });
        if (group == groups.end() && groups.size() == most_kinds_of_waiting) continue;
        if (group == groups.end())
            groups.emplace_back(&puck, 0);
        else
            ++group->second;
        ++listed;
    }
    for (const auto& [puck, alike] : groups) text += line_of(*puck, alike);
    if (listed < result.waiting_count) text += fmt::format("  ... and {} more\n", result.waiting_count - listed);
    return text;
}

}  // namespace

std::string element_tables(const Result& result, std::string_view pattern) {
    const auto is_match = [&](const Summary& element) { return detail::matches(pattern, element.name); };
    if (std::ranges::any_of(result.elements, is_match)) return elements_of(result, &pattern);
    return fmt::format("\nNo element is called '{}'.\n", detail::one_line(pattern));
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
    return out << headline(result) << deadlock_of(result) << outputs_of(result) << elements_of(result, nullptr)
               << waiting_of(result);
}

}  // namespace pucksim
