#pragma once

#include <memory>
#include <vector>

#include <pucksim/kernel/detail/link.hpp>

namespace pucksim::detail {

class DelayList;
struct Event;
class Scheduler;

/// The entry of one condition or reminder in one delay list.
struct Watch : Link {
    DelayList* list;
    /// This is null while the entry is unused.
    Event* event = nullptr;
    Watch* next_of_reader;
};

/// The delay lists that a condition has read. It is a vector whose `add` is small enough to inline into every read.
class Reads {
public:
    void clear() { end_ = lists_.data(); }
    [[gnu::always_inline]] void add(DelayList* list) {
        if (end_ == std::to_address(lists_.end())) [[unlikely]]
            grow();
        *end_++ = list;
    }
    bool empty() const { return begin() == end(); }
    DelayList* const* begin() const { return lists_.data(); }
    DelayList* const* end() const { return end_; }

private:
    void grow();

    DelayList** end_ = nullptr;
    std::vector<DelayList*> lists_;
};

}  // namespace pucksim::detail
