#pragma once

#include <string_view>

namespace pucksim::detail {

/// Does nothing, but brings the section that gdb loads our extension from into the program.
void link_gdb_extension();

/// To standard error.
void write_from_signal_handler(std::string_view text);

}  // namespace pucksim::detail
