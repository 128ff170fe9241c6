#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/diagnostics.hpp>

namespace pucksim {

/// A table of means with their intervals, differences from the baseline, and warnings. With no `metrics` it shows the
/// model's outputs, and the main figures of the elements if there is room. A name in `metrics` may have wildcards, or
/// be the name of a Tabulation.
std::string study_table(const StudyResult& result, const std::vector<std::string>& metrics = {});
std::ostream& operator<<(std::ostream& out, const StudyResult& result);
std::ostream& operator<<(std::ostream& out, const WarmupAdvice& advice);
std::ostream& operator<<(std::ostream& out, const TieCheck& check);

/// What a reader must know before trusting the figures, with the most serious first: failures, deadlocks, missing
/// precision, growing queues and withheld intervals. The intervals are those of `metrics`, or by default of the metrics
/// that `study_table` shows. Each warning appears once, for all the scenarios that it concerns.
std::vector<std::string> warnings(const StudyResult& result, const std::vector<std::string>& metrics = {});

namespace detail {

// In these functions `scenarios` is `columns_of(result.scenarios)`. It is passed in, as it is slow to make for a large
// study.
std::vector<std::string> warnings(const StudyResult& result, const std::vector<Columns>& scenarios,
                                  const std::vector<std::string>& metrics);

/// The metrics that `study_table` shows by default.
std::vector<std::string> main_metrics(const std::vector<Columns>& scenarios);

/// A sentence for each reason that an interval of this metric is withheld.
std::vector<std::string> withheld_intervals(const StudyResult& result, const std::vector<Columns>& scenarios,
                                            const std::string& metric);

/// Such as "late <= 0.05 and cost <= 900 with 95% confidence".
std::string requirements_in_words(const Study& study);
/// The verdicts of `check_requirements`, as a table.
std::string requirements_text(const StudyResult& result);
/// For each limit on a probability that too few runs were made to show, a line that says how many runs it takes.
std::string runs_needed_text(const StudyResult& result);

/// The answer of `could_be_best` in words, with the scenarios that it left out.
std::string ranking_text(const StudyResult& result, const std::string& metric, Best best);

}  // namespace detail
}  // namespace pucksim
