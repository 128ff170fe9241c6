#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// Both throw InputError.
std::string read_bytes(const std::string& path);
/// UTF-8 with no byte-order mark, and '\n' for every line end. `name` stands for the file in messages.
std::string decode(std::string_view bytes, const std::string& name, const std::string& encoding = "UTF-8");

}  // namespace pucksim::detail
