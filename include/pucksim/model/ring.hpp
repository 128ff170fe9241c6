#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace pucksim::detail {

/// Items side by side, first in, first out. Unlike std::deque it stops allocating, and it wraps around without a
/// branch.
template <class T>
class Ring {
public:
    Ring() = default;
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;
    ~Ring() {
        while (!empty()) std::destroy_at(items_ + (popped_++ & mask_));
        std::allocator<T>{}.deallocate(items_, mask_ + 1);
    }

    bool empty() const { return popped_ == pushed_; }
    bool full() const { return pushed_ - popped_ == mask_ + 1; }
    const T& front() const { return items_[popped_ & mask_]; }

    /// It must not be full.
    template <class Item>
    [[gnu::always_inline]] void push(Item&& item) {
        std::construct_at(items_ + (pushed_ & mask_), std::forward<Item>(item));
        ++pushed_;
    }
    [[gnu::always_inline]] T pop() {
        T* first = items_ + (popped_++ & mask_);
        T item = std::move(*first);
        std::destroy_at(first);
        return item;
    }
    /// Moving an item must not throw.
    void grow() {
        const std::size_t capacity = items_ == nullptr ? 4 : 2 * (mask_ + 1);
        T* larger = std::allocator<T>{}.allocate(capacity);
        std::size_t count = 0;
        while (!empty()) std::construct_at(larger + count++, pop());
        std::allocator<T>{}.deallocate(std::exchange(items_, larger), mask_ + 1);
        mask_ = capacity - 1;
        popped_ = 0;
        pushed_ = count;
    }

private:
    std::size_t popped_ = 0;
    T* items_ = nullptr;
    /// The capacity less 1.
    std::size_t mask_ = ~std::size_t{0};
    std::size_t pushed_ = 0;
};

}  // namespace pucksim::detail
