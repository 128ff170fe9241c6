#pragma once

#include <functional>
#include <string>

#include <pucksim/experiment/model.hpp>

namespace pucksim {

struct ProgramOptions {
    /// Makes the text to print after a study of one run, in place of the usual report. It may be `gpss_tables`,
    /// `no_report` or a function of your own.
    std::function<std::string(const Result&)> report{};
};

/// A `report` that prints nothing, for a model that prints its own results.
inline std::string no_report(const Result&) { return {}; }

/// Turns a model into a complete program: `return run_program(model, argc, argv);`. The exit status is 0 for success, 1
/// if a replication or the writing of a file failed, and 2 if the command was refused.
int run_program(const Model& model, int argc, const char* const* argv, const ProgramOptions& options = {});

}  // namespace pucksim
