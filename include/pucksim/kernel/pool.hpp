#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace pucksim::detail {

inline constexpr std::size_t largest_block = std::size_t{2} << 20;
/// To be given to std::free.
void* allocate_block(std::size_t bytes, std::size_t alignment);

/// Objects that stay where they are and are reused, most recent first, without being constructed again.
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
        if (spare_count_ == 0) [[unlikely]]
            grow();
        return *spare_[--spare_count_];
    }
    [[gnu::always_inline]] void give_back(T& item) { spare_[spare_count_++] = &item; }

    /// Visits those in use and those to spare.
    template <class Visit>
    void each(Visit visit) const {
        for (const std::span<T> block : blocks_)
            for (T& item : block) visit(item);
    }

private:
    [[gnu::noinline]] void grow() {
        const std::size_t count = std::max<std::size_t>(1, std::min(3 * spare_.size() + 8, largest_block / sizeof(T)));
        spare_.resize(spare_.size() + count);
        blocks_.emplace_back();
        auto* block = static_cast<T*>(allocate_block(count * sizeof(T), std::max(alignof(T), alignof(void*))));
        std::uninitialized_default_construct_n(block, count);
        blocks_.back() = {block, count};
        for (std::size_t i = count; i-- > 0;) give_back(block[i]);
    }

    std::size_t spare_count_ = 0;
    /// Has room for all, so that giving one back cannot fail.
    std::vector<T*> spare_;
    std::vector<std::span<T>> blocks_;
};

}  // namespace pucksim::detail
