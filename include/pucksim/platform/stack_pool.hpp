#pragma once

#include <cstddef>
#include <list>

namespace pucksim {

/// How the guard, which is the memory just below each stack, is made to fault.
enum class StackGuard {
    automatic,  ///< `madvise` where that works, unless the environment has PUCKSIM_STACK_GUARD=mprotect.
    madvise,    ///< Linux 6.13 and later. No limit on the number of stacks.
    mprotect,   ///< Two mappings a stack, so about 32,000 stacks a process.
};

namespace detail {

struct Stack {
    std::byte* bottom = nullptr;
    std::size_t size = 0;

    std::byte* top() const { return bottom + size; }
    bool is_guarded_by(const void* address) const;
    /// Bytes from the top to the lowest that is not 0. A stack that has been used before must be wiped first.
    std::size_t deepest_use() const;
    void wipe_below(void* address) const;
};

class StackShelf;

}  // namespace detail

/// Guarded stacks. A simulation has its own pool unless it is lent one. A pool that is destroyed leaves up to 256 MiB
/// of stacks, of which only the pages used take memory, to the later pools of its thread. So a loop of short
/// simulations asks the system for stacks only once.
class StackPool {
public:
    explicit StackPool(StackGuard guard = StackGuard::automatic);
    StackPool(const StackPool&) = delete;
    StackPool& operator=(const StackPool&) = delete;
    ~StackPool();

    /// Throws std::runtime_error, with the remedy, when the system has no more.
    detail::Stack take(std::size_t size);
    void give_back(detail::Stack stack);
    /// From now on `take` wipes each stack, so that its `deepest_use` tells of the taker alone.
    void wipe_when_taken() { wipes_ = true; }

private:
    detail::StackShelf& shelf_for(std::size_t size);

    StackGuard guard_;
    bool wipes_ = false;
    std::list<detail::StackShelf> shelves_;
};

}  // namespace pucksim
