#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// Replaces line breaks and other control characters by escapes such as \n or \x1b, so that they cannot act on a
/// terminal.
std::string one_line(std::string_view text);

/// Returns the first `size` bytes, extended to the end of the UTF-8 character that they end in.
std::string_view start_of(std::string_view text, std::size_t size);

}  // namespace pucksim::detail
