#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/diagnostics.hpp>

namespace pucksim {

/// Means with their intervals, differences from the baseline, and warnings. With no `metrics` it shows the
/// model's outputs, and the main figures of the elements if there is room. A metric may have wildcards, or be
/// the name of a Tabulation.
std::string study_table(const StudyResult& result, const std::vector<std::string>& metrics = {});
std::ostream& operator<<(std::ostream& out, const StudyResult& result);
std::ostream& operator<<(std::ostream& out, const WarmupAdvice& advice);
std::ostream& operator<<(std::ostream& out, const TieCheck& check);

/// What a reader must know before trusting the figures, the gravest first: failures, deadlocks, missing precision,
/// growing queues, and why any interval of these metrics, or else of those that `study_table` shows, is withheld.
/// Each is said once, for all the scenarios that it concerns.
std::vector<std::string> warnings(const StudyResult& result, const std::vector<std::string>& metrics = {});

namespace detail {

// `scenarios` is what `columns_of` gives for the result, which is worth sharing in a large study.
std::vector<std::string> warnings(const StudyResult& result, const std::vector<Columns>& scenarios,
                                  const std::vector<std::string>& metrics);

/// The metrics that `study_table` shows by default.
std::vector<std::string> main_metrics(const std::vector<Columns>& scenarios);

/// A sentence for each reason that an interval of this metric is withheld.
std::vector<std::string> withheld_intervals(const StudyResult& result, const std::vector<Columns>& scenarios,
                                            const std::string& metric);

/// Such as "late <= 0.05 and cost <= 900 with 95% confidence".
std::string requirements_in_words(const Study& study);
/// What `check_requirements` finds.
std::string requirements_text(const StudyResult& result);
/// A line for each limit on a chance that the runs were too few to show, with the number that it takes.
std::string runs_needed_text(const StudyResult& result);

/// What `could_be_best` finds, and which scenarios it left out.
std::string ranking_text(const StudyResult& result, const std::string& metric, Best best);

}  // namespace detail
}  // namespace pucksim
