#pragma once

#include <string_view>

namespace pucksim::detail {

/// Calling this empty function makes the linker include the section from which gdb loads pucksim's extension.
void link_gdb_extension();

/// Calls `pucksim_trap`, on which `pucksim debug` has a breakpoint. gdb may change any memory meanwhile.
void stop_for_gdb();

/// Removes a variable from the environment, and returns whether it was there.
bool take_variable(const char* name);

/// Writes to standard error without allocating or locking.
void write_from_signal_handler(std::string_view text);

}  // namespace pucksim::detail
