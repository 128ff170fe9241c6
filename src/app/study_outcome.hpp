#pragma once

#include <exception>
#include <optional>

#include <pucksim/app/cluster.hpp>
#include <pucksim/experiment/records.hpp>

#include "observed_run.hpp"

namespace pucksim::detail {

/// The results of a command's study, search or merge, and what has been concluded from them.
class StudyOutcome {
public:
    /// Makes the runs that the request asks for. A trace to "-" goes to the descriptor `standard_output`.
    StudyOutcome(const Model& model, const Request& request, const ProgramOptions& options, Cluster* cluster,
                 int standard_output);
    StudyOutcome(const StudyOutcome&) = delete;
    StudyOutcome& operator=(const StudyOutcome&) = delete;

    /// For a search, this has the runs of every candidate, where `result` has only those of the finalists.
    const StudyResult& all_runs() const { return search ? search->tried : result; }
    /// The metrics that were asked for or else the model's outputs, and any that a ranking or a requirement names.
    std::vector<std::string> shown_metrics() const;
    /// The command that runs the answer of the search, or nothing if the search found none.
    std::string command_of_best(const std::string& program) const;

    const Model& model;
    const Request& request;
    StudyResult result;
    bool every_run_failed = false;
    std::optional<SearchResult> search;
    std::optional<StudyRecords> records;
    OneRun one_run;
    Findings findings;
    /// What a misspelt metric threw while `findings` were made. It is thrown again once the results have been saved.
    std::exception_ptr unknown_metric;

private:
    StudyResult obtain_result(const ProgramOptions& options, Cluster* cluster, int standard_output);
    StudyResult merge_stores(std::optional<Store>& store);
    void make_findings();
};

/// Lists the failed runs on standard error, each with the command that repeats it.
void print_failures(const StudyOutcome& outcome);
/// Prints the tables and the verdicts, or only the warnings and the verdicts if standard output is taken by data.
void print_report(const StudyOutcome& outcome);
/// Writes the CSV, the JSON, the page and the records. Returns false if any failed, which standard error has explained.
bool write_output_files(const StudyOutcome& outcome);

}  // namespace pucksim::detail
