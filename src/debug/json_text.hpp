#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// Formats a text as a JSON string in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(std::string_view text);
/// Formats a number at full precision, or as null if it is not finite.
std::string json_number(double value);

}  // namespace pucksim::detail
