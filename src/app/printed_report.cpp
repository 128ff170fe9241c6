// What a model's program prints once its runs are over.

#include <fmt/format.h>

#include <iostream>

#include <pucksim/report/study_text.hpp>
#include <pucksim/text/one_line.hpp>

#include "repeat_command.hpp"
#include "study_outcome.hpp"

namespace pucksim::detail {
namespace {

constexpr int most_failures_shown = 20;

void print_ties(const StudyOutcome& outcome) {
    std::vector<std::string> metrics;
    try {
        metrics = metrics_matching(outcome.request.metrics, outcome.result.metrics());
    } catch (const StudyError&) {
        return;  // A wrong name is refused after the results have been printed.
    }
    std::cout << check_ties(outcome.model, outcome.result, metrics) << '\n';
}

void print_warnings(const StudyOutcome& outcome) {
    for (const std::string& warning : warnings(outcome.result)) std::cout << "Warning: " << one_line(warning) << '\n';
    // No table is printed, but a wrong name must still be refused.
    if (!outcome.request.metrics.empty()) metrics_matching(outcome.request.metrics, outcome.result.metrics());
}

void print_tables(const StudyOutcome& outcome) try {
    const StudyResult& result = outcome.result;
    const bool is_plain = result.study.require.empty() && result.study.samples.inputs.empty();
    std::cout << (outcome.one_run.report
                      ? *outcome.one_run.report
                      : study_table(result, is_plain ? outcome.request.metrics : outcome.shown_metrics()));
} catch (const StudyError&) {
    std::cout << outcome.result;  // A wrong name must not cost the user the results.
    throw;
}

void print_search(const StudyOutcome& outcome, bool in_brief) {
    if (!in_brief) std::cout << search_table(*outcome.search, outcome.request.metrics);
    if (outcome.search->best)
        std::cout << "To run it: " << outcome.findings.command << '\n';
    else if (in_brief)
        std::cout << "No answer was found.\n";
}

void print_findings(const StudyOutcome& outcome, bool in_brief) {
    const StudyResult& result = outcome.result;
    if (!in_brief && !outcome.findings.sensitivity.empty())
        std::cout << sensitivity_table(result.study, outcome.findings.sensitivity);
    if (!result.study.require.empty()) std::cout << '\n' << requirements_text(result);
    for (const auto& [metric, best] : outcome.request.rankings) std::cout << '\n' << ranking_text(result, metric, best);
}

}  // namespace

void print_failures(const StudyOutcome& outcome) {
    const StudyResult& result = outcome.all_runs();
    int shown = 0;
    for (const ScenarioResult& scenario : result.scenarios)
        for (const Replication& run : scenario.replications)
            if (run.failed() && shown++ < most_failures_shown)
                fmt::print(stderr, "{}: replication {} of scenario '{}' failed: {}\n  To repeat it: {}\n",
                           outcome.model.name(), run.number, one_line(scenario.scenario.name), one_line(run.error),
                           RepeatCommand{outcome.model, outcome.request.program, result.study, scenario.scenario}.of(
                               run.number));
    if (shown > most_failures_shown)
        fmt::print(stderr, "... and {} more failed. --json and --store have them all.\n", shown - most_failures_shown);
}

void print_report(const StudyOutcome& outcome) {
    const bool in_brief = outcome.request.has_data_on_standard_output();
    if (!outcome.every_run_failed) {
        if (outcome.request.check_ties) print_ties(outcome);
        if (in_brief) print_warnings(outcome);
        if (!in_brief && !outcome.search) print_tables(outcome);
        if (outcome.unknown_metric) std::rethrow_exception(outcome.unknown_metric);
        outcome.search ? print_search(outcome, in_brief) : print_findings(outcome, in_brief);
    }
    std::cout << outcome.one_run.profile;
}

}  // namespace pucksim::detail
