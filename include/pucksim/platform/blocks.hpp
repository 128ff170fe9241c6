#pragma once

#include <cstddef>

namespace pucksim::detail {

inline constexpr std::size_t largest_block = std::size_t{2} << 20;
/// Allocates memory that the caller must release with std::free. Large blocks use huge pages.
void* allocate_block(std::size_t bytes, std::size_t alignment);

}  // namespace pucksim::detail
