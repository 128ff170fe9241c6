#pragma once

namespace pucksim::detail {

/// Whether `pucksim debug` has started this program. gdb then follows the first Simulation that is made.
bool is_driven_by_gdb();

}  // namespace pucksim::detail
