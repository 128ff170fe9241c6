#pragma once

#include <string_view>

namespace pucksim::detail {

/// Does nothing, but brings the section that gdb loads our extension from into the program.
void link_gdb_extension();

/// Calls `pucksim_trap`, on which `pucksim debug` has a breakpoint. gdb may change any memory meanwhile.
void stop_for_gdb();

/// Removes a variable from the environment, and tells whether it was there.
bool take_variable(const char* name);

/// To standard error.
void write_from_signal_handler(std::string_view text);

}  // namespace pucksim::detail
