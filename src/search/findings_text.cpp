#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ostream>

#include <pucksim/report/study_text.hpp>
#include <pucksim/search/findings.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/text_table.hpp>

#include "../report/counted.hpp"
#include "../report/parts.hpp"

namespace pucksim {
namespace {

using detail::aligned;
using detail::counted;
using detail::one_line;
using detail::readable;
using detail::TextRow;

constexpr std::size_t most_inputs_shown = 12;

std::string lines_of(const char* heading, const std::vector<std::string>& names) {
    std::string text = names.empty() ? "" : fmt::format("{}:\n", heading);
    for (const std::string& name : names) text += "  " + one_line(name) + '\n';
    return text;
}

std::string percent(double share) { return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share); }

std::string ends_of(const BoundedFigure& figure, std::string (*format)(double)) {
    return std::isnan(figure.low) || std::isnan(figure.high)
               ? ""
               : fmt::format("({} to {})", format(figure.low), format(figure.high));
}

std::string spread_text(const ScenarioSensitivity& scenario, const std::string& where) {
    std::vector<TextRow> spreads{{"spread" + where, "deviation", "5%", "", "median", "", "95%", ""}};
    std::vector<TextRow> effects{{"what matters" + where, "input", "share of variance", "", "rank correlation"}};
    for (const MetricSpread& spread : scenario.metrics) {
        TextRow& row = spreads.emplace_back(TextRow{"  " + spread.metric, readable(spread.estimate.deviation)});
        for (const BoundedFigure& figure : {spread.p5, spread.p50, spread.p95})
            row.insert(row.end(), {readable(figure.value), ends_of(figure, readable)});
        for (std::size_t i = 0; spread.estimate.deviation > 0 && i < std::min(spread.effects.size(), most_inputs_shown);
             ++i) {
            const auto& [input, share, correlation] = spread.effects[i];
            effects.push_back({i == 0 ? "  " + spread.metric : "", input, percent(share.value), ends_of(share, percent),
                               fmt::format("{:+.2f}", correlation)});
        }
    }
    return '\n' + aligned(spreads) + (effects.size() > 1 ? '\n' + aligned(effects, 2) : "");
}

}  // namespace

std::string search_table(const SearchResult& search, const std::vector<std::string>& metrics) {
    const StudyResult& finalists = search.finalists;
    std::vector<std::string> shown{search.options.metric};
    for (const MetricLimit& required : finalists.study.require) shown.push_back(required.metric);
    std::erase_if(shown, [&](const std::string& name) { return !finalists.has_metric(name); });
    const bool lacks_some = shown.size() <= finalists.study.require.size();
    shown.insert(shown.end(), metrics.begin(), metrics.end());
    const std::string text =
        fmt::format("The search tried {} in {}. These are its finalists, on fresh replications.\n\n",
                    counted(search.tried.scenarios.size(), "candidate", "candidates"),
                    counted(search.runs(), "run", "runs")) +
        study_table(finalists, shown) + '\n';
    if (!search.best && (lacks_some || std::ranges::count(check_requirements(finalists), LimitVerdict::met) > 0))
        return text + "No answer was found, since every finalist failed, had a deadlock or lacks a metric.\n";
    if (!search.best)
        return text +
               fmt::format("No answer was found that meets {}.\n", detail::requirements_in_words(finalists.study)) +
               lines_of("A larger budget might show that these do", search.undecided) +
               detail::runs_needed_text(finalists);

    std::vector<TextRow> rows;
    std::vector<std::string> remarks;
    for (const std::string& metric : detail::metrics_matching(shown, finalists.metrics())) {
        const Estimate estimate = finalists.estimate(metric, *search.best);
        rows.push_back({"  " + metric, detail::mean_text(estimate), detail::interval_text(estimate)});
        std::string& remark = remarks.emplace_back();
        for (const MetricLimit& required : finalists.study.require)
            if (required.metric == metric)
                remark += fmt::format("{} {} {}", remark.empty() ? "meets" : " and", required.relation, required.limit);
    }
    return text + fmt::format("The best is {}\n", one_line(*search.best)) + aligned(rows, 1, remarks) +
           lines_of("These cannot be told from it", search.rivals) +
           lines_of("These look better, but are not shown to meet the requirements", search.undecided);
}

std::ostream& operator<<(std::ostream& out, const SearchResult& search) { return out << search_table(search); }

std::string sensitivity_table(const Study& study, const std::vector<ScenarioSensitivity>& scenarios) {
    std::string text;
    for (const ScenarioSensitivity& scenario : scenarios)
        text += spread_text(scenario, scenarios.size() > 1 ? " in " + scenario.scenario : "");
    for (std::size_t i = 0; i < study.require.size(); ++i) {
        std::vector<TextRow> rows{{study.require[i].text(), "chance that it fails", ""}};
        for (const ScenarioSensitivity& scenario : scenarios)
            rows.push_back({"  " + scenario.scenario, percent(scenario.chances_of_failing[i].value),
                            ends_of(scenario.chances_of_failing[i], percent)});
        text += '\n' + aligned(rows);
    }
    return text;
}

}  // namespace pucksim
