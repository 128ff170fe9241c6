#pragma once

#include <functional>
#include <iosfwd>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// Runs a model at the debugger's prompt, on standard input and output. `model` makes its elements and calls `run()`.
/// To go backwards, the debugger calls it again with a new Simulation. Returns true if the user let the run finish, and
/// false after `quit`. If the run finishes with an exception, this function throws it.
bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options = {});

/// Does the same, but reads the commands from `in` and writes the answers to `out`.
bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options, std::istream& in,
           std::ostream& out);

}  // namespace pucksim
