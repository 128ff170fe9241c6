#pragma once

#include <cstdint>
#include <string>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail {

/// Quoted for a shell, if it needs to be.
std::string shell_word(const std::string& text);

/// What starts the program of that name. `pucksim run` names a program after its source file.
std::string program_words(const std::string& program);

/// Whether the study samples this parameter of the model, or any of its items.
bool is_sampled(const Model& model, const Study& study, const ParameterInfo& parameter);

/// The command that runs a replication of a scenario again, quoted for a shell.
struct RepeatCommand {
    RepeatCommand(const Model& model, const std::string& program, const Study& study, const Scenario& scenario);

    std::string of(std::uint64_t replication) const { return before + std::to_string(replication) + after; }
    /// The command for a study of so many replications.
    std::string of_first(std::uint64_t count) const;

    /// The text on each side of the replication's number.
    std::string before;
    std::string after;
};

}  // namespace pucksim::detail
