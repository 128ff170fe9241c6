#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// With line breaks and other control characters spelt out, as \n or \x1b, so that they cannot act on a terminal.
std::string one_line(std::string_view text);

}  // namespace pucksim::detail
