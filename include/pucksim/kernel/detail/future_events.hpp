#pragma once

#include <cstdint>
#include <vector>

#include <pucksim/kernel/detail/few_events.hpp>
#include <pucksim/kernel/detail/radix_heap.hpp>

namespace pucksim::detail {

/// Holds the future events, ordered by time and then by order of scheduling. A few events are kept in a sorted array,
/// which is quickest at that size, and more in a radix heap. At any moment only one of the two is in use.
class FutureEvents {
public:
    static constexpr std::int64_t never = RadixHeap::never;

    bool empty() const { return many_count_ == 0 && few.size() == 0; }
    std::size_t size() const { return many_count_ + few.size(); }
    bool has_many() const { return many_count_ > 0; }

    [[gnu::always_inline]] void insert(Event& event, std::int64_t time) {
        event.rank = time;
        if (few.size() == FewEvents::capacity) [[unlikely]]
            return move_to_heap_with(event);
        if (many_count_ == 0) return few.insert(event);
        many_.is_large = ++many_count_ > events_that_fit_the_cache;
        many_.insert(event, time);
    }
    void remove(Event& event);

    /// Removes all the events of the earliest time, provided that time is before `limit`. Returns them as a list that
    /// is linked through `next` and ends in null. Calls `coming_soon` with events that are likely to follow.
    template <class ComingSoon>
    [[gnu::always_inline]] Event* take_earliest(std::int64_t limit, ComingSoon coming_soon) {
        if (many_count_ > 0) {
            Event* due = many_.take_earliest(limit, coming_soon);
            for (const Link* link = due; link != nullptr; link = link->next) --many_count_;
            if (many_count_ < FewEvents::capacity / 2) [[unlikely]]
                move_to_array();
            return due;
        }
        if (few.size() == 0) [[unlikely]]
            return nullptr;
        if (few.earliest_is_close_to_another()) [[unlikely]]
            return few.take_earliest_of_close(limit);
        Event& due = few.earliest();
        if (due.rank >= limit) [[unlikely]]
            return nullptr;
        few.take_earliest();
        due.next = nullptr;
        return &due;
    }

    std::int64_t earliest_time() const;
    /// Visits the events in no particular order.
    template <class Visit>
    void each(Visit visit) const {
        has_many() ? many_.each(visit) : few.each(visit);
    }
    /// Returns the events in the order in which they fall due.
    std::vector<Event*> in_order() const;

    /// The scheduler's quickest paths use the array directly while `has_many()` is false.
    FewEvents few;

private:
    static constexpr std::size_t events_that_fit_the_cache = 2048;

    void move_to_heap_with(Event& newcomer);
    void move_to_array();

    std::size_t many_count_ = 0;
    RadixHeap many_;
};

}  // namespace pucksim::detail
