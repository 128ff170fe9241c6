#pragma once

#include <functional>
#include <iosfwd>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// Runs a model at the debugger's prompt, on standard input and output. `model` makes its elements and calls `run()`;
/// it is called again on a new Simulation to go backwards. Returns true if the run was let finish, and false after
/// `quit`. If the run is let finish with an exception, that comes out of here.
bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options = {});

/// The same, with the commands from `in` and the answers to `out`.
bool debug(const std::function<void(Simulation&)>& model, const SimulationOptions& options, std::istream& in,
           std::ostream& out);

}  // namespace pucksim
