#pragma once

#include <pucksim/debug/profiler.hpp>

#include "command_line.hpp"

namespace pucksim::detail {

/// Runs a study of one run with the log, the trace and the profiler that were asked for.
StudyResult run_observed(const Model& model, const Request& request, RunOptions options, int standard_output,
                         std::optional<Profile>& profile);

/// Prints where two trace files first differ. Returns the exit status, which is 1 if they do.
int compare_traces(const std::vector<std::string>& paths);

}  // namespace pucksim::detail
