#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace pucksim {

/// How the page below each stack is made to fault.
enum class StackGuard {
    automatic,  ///< `madvise` where the kernel has it, unless the environment has PUCKSIM_STACK_GUARD=mprotect.
    madvise,    ///< Linux 6.13 and later. No limit on the number of stacks.
    mprotect,   ///< Two mappings a stack, so about 32,000 stacks a process.
};

namespace detail {

struct Stack {
    std::byte* bottom = nullptr;
    std::size_t size = 0;

    std::byte* top() const { return bottom + size; }
    bool is_guarded_by(const void* address) const;
    /// Bytes from the top to the lowest that is not 0.
    std::size_t deepest_use() const;
};

}  // namespace detail

/// Guarded stacks. A simulation has its own pool unless it is lent one, which saves the system calls when many short
/// simulations follow each other on one thread.
class StackPool {
public:
    explicit StackPool(StackGuard guard = StackGuard::automatic) : guard_(guard) {}
    StackPool(const StackPool&) = delete;
    StackPool& operator=(const StackPool&) = delete;
    ~StackPool();

    /// Throws std::runtime_error, with the remedy, when the system has no more.
    detail::Stack take(std::size_t size);
    void give_back(detail::Stack stack);

private:
    struct Shelf {
        std::vector<detail::Stack> spare;
        std::byte* unused = nullptr;
        std::size_t unused_count = 0;
        std::size_t made = 0;
    };
    struct Mapping {
        void* address;
        std::size_t size;
    };

    void map_more(Shelf& shelf, std::size_t stride);
    void install_guard(std::byte* page);

    StackGuard guard_;
    std::map<std::size_t, Shelf> shelves_;
    std::vector<Mapping> mappings_;
};

}  // namespace pucksim
