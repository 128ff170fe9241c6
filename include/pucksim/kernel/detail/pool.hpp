#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <pucksim/kernel/detail/link.hpp>
#include <pucksim/platform/blocks.hpp>

namespace pucksim::detail {

/// Allocates nodes for lists. A node never moves, and is reused without being constructed again. The node that was
/// given back last is reused first.
template <class T>
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool() {
        for (const std::span<T> block : blocks_) {
            std::destroy(block.begin(), block.end());
            std::free(block.data());
        }
    }

    [[gnu::always_inline]] T& take() {
        if (spare_ == nullptr) [[unlikely]]
            grow();
        return static_cast<T&>(*std::exchange(spare_, spare_->next));
    }
    [[gnu::always_inline]] void give_back(T& item) { item.next = std::exchange(spare_, &item); }

    /// Visits every node, whether it is in use or spare.
    template <class Visit>
    void each(Visit visit) const {
        for (const std::span<T> block : blocks_)
            for (T& item : block) visit(item);
    }

private:
    [[gnu::noinline]] void grow() {
        const std::size_t wanted = blocks_.empty() ? 8 : 4 * blocks_.back().size() + 8;
        const std::size_t count = std::max<std::size_t>(1, std::min(wanted, largest_block / sizeof(T)));
        blocks_.emplace_back();
        auto* block = static_cast<T*>(allocate_block(count * sizeof(T), std::max(alignof(T), alignof(void*))));
        std::uninitialized_default_construct_n(block, count);
        blocks_.back() = {block, count};
        for (std::size_t i = count; i-- > 0;) give_back(block[i]);
    }

    Link* spare_ = nullptr;
    std::vector<std::span<T>> blocks_;
};

}  // namespace pucksim::detail
