#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace pucksim::detail {

/// Objects that stay where they are and are reused, most recent first, without being constructed again.
template <class T>
class Pool {
public:
    T& take() {
        if (spare_.empty()) [[unlikely]]
            grow();
        T& item = *spare_.back();
        spare_.pop_back();
        return item;
    }
    void give_back(T& item) { spare_.push_back(&item); }

    /// Visits those in use and those to spare.
    template <class Visit>
    void each(Visit visit) const {
        for (std::size_t block = 0; block < blocks_.size(); ++block)
            for (std::size_t i = 0; i < block_size(block); ++i) visit(blocks_[block][i]);
    }

private:
    static std::size_t block_size(std::size_t block) { return std::size_t{8} << (block < 10 ? block : 10); }

    [[gnu::noinline]] void grow() {
        const std::size_t size = block_size(blocks_.size());
        if (spare_.capacity() < made_ + size) spare_.reserve(2 * made_ + size);
        blocks_.push_back(std::make_unique<T[]>(size));
        made_ += size;
        for (std::size_t i = size; i-- > 0;) spare_.push_back(&blocks_.back()[i]);
    }

    std::vector<std::unique_ptr<T[]>> blocks_;
    std::vector<T*> spare_;
    std::size_t made_ = 0;
};

}  // namespace pucksim::detail
