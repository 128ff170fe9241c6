#include <pucksim/platform/blocks.hpp>

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace pucksim::detail {

void* allocate_block(std::size_t bytes, std::size_t alignment) {
    if (bytes > largest_block / 2) alignment = largest_block;
    bytes = (bytes + alignment - 1) / alignment * alignment;
    void* block = std::aligned_alloc(alignment, bytes);
    if (block == nullptr) throw std::bad_alloc{};
    // A large model walks lists of nodes in these blocks, and would otherwise miss the TLB at every step.
    if (alignment == largest_block) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

}  // namespace pucksim::detail
