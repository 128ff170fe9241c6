#pragma once

#include <cstdint>
#include <string>

#include <pucksim/experiment/model.hpp>

namespace pucksim::detail {

/// Quoted for a shell, if it needs to be.
std::string shell_word(const std::string& text);

/// The command that runs a replication of a scenario again, quoted for a shell.
struct RepeatCommand {
    RepeatCommand(const Model& model, const std::string& program, const Study& study, const Scenario& scenario);

    std::string of(std::uint64_t replication) const { return before + std::to_string(replication) + after; }

    /// The text on each side of the replication's number.
    std::string before;
    std::string after;
};

}  // namespace pucksim::detail
