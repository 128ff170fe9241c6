#pragma once

#include <pucksim/kernel/simulation.hpp>

namespace pucksim::detail {

/// Whether `pucksim debug` has started this program.
bool is_driven_by_gdb();

/// Makes this the simulation that gdb follows, unless it follows one already.
void link_to_gdb(Simulation& simulation);

}  // namespace pucksim::detail
