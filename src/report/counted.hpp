#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace pucksim::detail {

/// Such as "1 run" or "2 runs".
inline std::string counted(std::uint64_t count, const char* one, const char* many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace pucksim::detail
