#pragma once

#include <cstdint>
#include <string>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail {

/// The text as one word of a shell command, in quotes if it needs them.
std::string shell_word(const std::string& text);

/// The words that start a program. If its name is that of a source file, they begin with `pucksim run`.
std::string program_words(const std::string& program);

/// Whether the study samples this parameter of the model, or any of its items.
bool is_sampled(const Model& model, const Study& study, const ParameterInfo& parameter);

/// The command that runs a replication of a scenario again, quoted for a shell.
struct RepeatCommand {
    RepeatCommand(const Model& model, const std::string& program, const Study& study, const Scenario& scenario);

    /// The command for one replication.
    std::string of(std::uint64_t replication) const { return before + std::to_string(replication) + after; }
    /// The command for a study of the first `count` replications.
    std::string of_first(std::uint64_t count) const;

    /// The text on each side of the replication's number.
    std::string before;
    std::string after;
};

}  // namespace pucksim::detail
