#pragma once

#include <cstddef>

namespace pucksim::detail {

inline constexpr std::size_t largest_block = std::size_t{2} << 20;
/// To be given to std::free.
void* allocate_block(std::size_t bytes, std::size_t alignment);

}  // namespace pucksim::detail
