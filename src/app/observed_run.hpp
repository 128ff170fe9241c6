#pragma once

#include <pucksim/app/program.hpp>

#include "command_line.hpp"

namespace pucksim::detail {

/// What a study of one run has to print.
struct OneRun {
    /// The report, which is absent if the run failed or came from a store.
    std::optional<std::string> report;
    std::string profile;
};

std::string report_of(const Result& result, const ProgramOptions& program);

/// Runs a study of one run with the log, the trace and the profiler that were asked for.
StudyResult run_observed(const Model& model, const Request& request, const ProgramOptions& program,
                         const RunOptions& options, int standard_output, OneRun& texts);

/// Prints where two trace files first differ. Returns the exit status, which is 1 if they do.
int compare_traces(const std::vector<std::string>& paths);

}  // namespace pucksim::detail
