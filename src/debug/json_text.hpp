#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// A JSON string, in ASCII. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(std::string_view text);
/// At full precision, and null if it is not finite.
std::string json_number(double value);

}  // namespace pucksim::detail
