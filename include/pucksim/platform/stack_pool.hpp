#pragma once

#include <cstddef>
#include <list>

namespace pucksim {

/// Says how the guard, which is the memory just below each stack, is made to fault when a stack overflows.
enum class StackGuard {
    automatic,  ///< `madvise` where that works, unless the environment has PUCKSIM_STACK_GUARD=mprotect.
    madvise,    ///< Needs Linux 6.13 or later. The number of stacks is not limited.
    mprotect,   ///< Takes two mappings per stack, which limits a process to about 32,000 stacks.
};

namespace detail {

struct Stack {
    std::byte* bottom = nullptr;
    std::size_t size = 0;

    std::byte* top() const { return bottom + size; }
    bool is_guarded_by(const void* address) const;
    /// Returns the distance from the top to the lowest byte that is not 0. A reused stack must have been wiped first.
    std::size_t deepest_use() const;
    void wipe_below(void* address) const;
};

class StackShelf;

}  // namespace detail

/// A pool of guarded stacks. A simulation has its own pool unless its options name another. A pool that is destroyed
/// leaves up to 256 MiB of stacks to the later pools of its thread, so a loop of short simulations asks the system for
/// stacks only once. Only the pages that were used take memory.
class StackPool {
public:
    explicit StackPool(StackGuard guard = StackGuard::automatic);
    StackPool(const StackPool&) = delete;
    StackPool& operator=(const StackPool&) = delete;
    ~StackPool();

    /// Returns a stack. If the system has no more, it throws a std::runtime_error that gives the remedy.
    detail::Stack take(std::size_t size);
    void give_back(detail::Stack stack);
    /// Makes `take` wipe each stack from now on, so that `deepest_use` measures only the new user.
    void wipe_when_taken() { wipes_ = true; }

private:
    detail::StackShelf& shelf_for(std::size_t size);

    StackGuard guard_;
    bool wipes_ = false;
    std::list<detail::StackShelf> shelves_;
};

}  // namespace pucksim
