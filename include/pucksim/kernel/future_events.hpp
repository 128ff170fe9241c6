#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <pucksim/kernel/radix_heap.hpp>

namespace pucksim::detail {

/// The future-event heap: events by time, then by order of scheduling. A few are kept in a sorted array, which nothing
/// beats at that size, and more in a radix heap. They are all in the one or all in the other.
class FutureEvents {
public:
    static constexpr std::int64_t never = RadixHeap::never;

    FutureEvents() {
        first_ = few_.data();
        *first_ = {never, nullptr};
    }
    FutureEvents(const FutureEvents&) = delete;
    FutureEvents& operator=(const FutureEvents&) = delete;

    bool empty() const { return many_count_ == 0 && first_ == few_.data(); }
    bool has_many() const { return many_count_ > 0; }

    /// The next three are only for few events, and the last two only if there is one.
    bool all_later_than(std::int64_t time) const { return time < first_->time; }
    bool earliest_is_tied(std::int64_t or_with) const {
        return rarely(first_->time == first_[-1].time) || rarely(first_->time == or_with);
    }
    [[gnu::always_inline]] Event& replace_earliest(Event& event, std::int64_t time) {
        Event& earliest = *first_->event;
        event.rank = time;
        sort_in(first_, {time, &event});
        return earliest;
    }

    [[gnu::always_inline]] void insert(Event& event, std::int64_t time) {
        event.rank = time;
        if (first_ == &few_.back()) [[unlikely]]
            move_to_heap();
        if (many_count_ > 0) {
            ++many_count_;
            return many_.insert(event, time);
        }
        sort_in(++first_, {time, &event});
    }
    void remove(Event& event);

    /// Takes out all events of the earliest time, if that is before `limit`, as a list through `next` that ends in
    /// null. `coming_soon` is told of events that are likely to follow.
    template <class ComingSoon>
    [[gnu::always_inline]] Event* take_earliest(std::int64_t limit, ComingSoon coming_soon) {
        if (many_count_ > 0) {
            Event* due = many_.take_earliest(limit, coming_soon);
            for (const Link* link = due; link != nullptr; link = link->next) --many_count_;
            if (many_count_ < few_.size() / 2) [[unlikely]]
                move_to_array();
            return due;
        }
        const auto [time, due] = *first_;
        if (time >= limit) [[unlikely]]
            return nullptr;
        Link* last = due;
        while ((--first_)->time == time) [[unlikely]] last = last->next = first_->event;
        last->next = nullptr;
        return due;
    }

    /// In the order in which they fall due.
    std::vector<Event*> in_order() const;

private:
    struct Entry {
        std::int64_t time;
        Event* event;
    };

    [[gnu::always_inline]] static void sort_in(Entry* place, Entry entry) {
        for (; place[-1].time <= entry.time; --place) {
            place->time = place[-1].time;
            place->event = place[-1].event;
        }
        *place = entry;
    }
    void move_to_heap();
    void move_to_array();

    /// The earliest is last. At the other end stands one that is never due.
    Entry* first_;
    std::size_t many_count_ = 0;
    std::array<Entry, 24> few_;
    RadixHeap many_;
};

}  // namespace pucksim::detail
