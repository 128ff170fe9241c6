#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

std::string read_bytes(const std::string& path);

/// UTF-8 with no byte-order mark, and '\n' for every line end.
std::string decode(std::string_view bytes, const std::string& name);

}  // namespace pucksim::detail
