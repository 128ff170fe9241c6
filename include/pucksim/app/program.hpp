#pragma once

#include <functional>
#include <string>

#include <pucksim/experiment/model.hpp>

namespace pucksim {

struct ProgramOptions {
    /// What to print after a study of one run, in place of the usual report. Such as `gpss_tables` or `no_report`.
    std::function<std::string(const Result&)> report{};
};

inline std::string no_report(const Result&) { return {}; }

/// Makes a model a complete program: `return run_program(model, argc, argv);`. The exit status is 0 for success, 1 if a
/// replication or a file failed, and 2 if what was asked for was refused.
int run_program(const Model& model, int argc, const char* const* argv, const ProgramOptions& options = {});

}  // namespace pucksim
