#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <utility>

#include <pucksim/kernel/detail/event.hpp>

namespace pucksim::detail {

/// A radix heap, which suits a clock of whole ticks that never goes back. An event's bucket is chosen by the leading
/// 6-bit digit in which its time differs from the last time that was taken. Inserting and removing are O(1), and an
/// event moves to a finer bucket at most ten times, whatever the delays are. Buckets keep their order, so simultaneous
/// events come out in the order of scheduling.
class RadixHeap {
public:
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

    RadixHeap() {}  // NOLINT(modernize-use-equals-default): `{}` must not zero the buckets.
    /// Call this before the first insertion. It is not in the constructor, so that a run with few events never pays for
    /// it.
    void prepare() {
        if (std::exchange(used_digits_[levels], 1) != 0) return;
        for (Bucket& bucket : buckets_) {
            bucket.make_empty_list();
            bucket.earliest = never;
        }
    }
    RadixHeap(const RadixHeap&) = delete;
    RadixHeap& operator=(const RadixHeap&) = delete;

    void insert(Event& event, std::int64_t time) {
        const auto differing = static_cast<std::uint64_t>(time ^ origin_) | 1;
        const unsigned level = (63U - static_cast<unsigned>(__builtin_clzll(differing))) * 43 >> 8;  // Divides by 6.
        const unsigned digit = static_cast<unsigned>(time >> (level * digit_bits)) % digits;
        Bucket& bucket = buckets_[level * digits + digit];
        event.link_before(bucket);
        ahead_of(event) = &event;
        // Time-outs are skipped, since their neighbours mostly lie on other stacks and are removed before any walk.
        if (rarely(is_large) && event.kind == Event::Kind::resume) point_to(event, bucket);
        bucket.earliest = time < bucket.earliest ? time : bucket.earliest;
        used_digits_[level] |= std::uint64_t{1} << digit;
        used_levels_ |= 1U << level;
    }

    void remove(Event& event) {
        event.unlink();
        if (event.next == event.previous)
            clear(static_cast<unsigned>(static_cast<Bucket*>(event.next) - buckets_.data()));
    }

    /// See FutureEvents::take_earliest.
    template <class ComingSoon>
    [[gnu::always_inline]] Event* take_earliest(std::int64_t limit, ComingSoon coming_soon) {
        for (;;) {
            const unsigned index = first_bucket();
            Bucket& bucket = buckets_[index];
            if (bucket.earliest >= limit) [[unlikely]]
                return nullptr;
            origin_ = bucket.earliest;
            Link* link = bucket.next;
            bucket.previous->next = nullptr;
            clear(index);
            if (link->next == nullptr && static_cast<Event*>(link)->rank == origin_) return static_cast<Event*>(link);

            Link due;
            Link* last_due = &due;
            for (int hints = most_hints; link != nullptr; --hints) {
                auto& event = static_cast<Event&>(*link);
                link = link->next;
                __builtin_prefetch(ahead_of(event));
                if (event.rank == origin_) {
                    last_due = last_due->next = &event;
                } else {
                    if (hints > 0) coming_soon(event);
                    insert(event, event.rank);
                }
            }
            last_due->next = nullptr;
            if (due.next != nullptr) [[likely]]
                return static_cast<Event*>(due.next);
        }
    }

    /// `each` and `take_all` visit simultaneous events in order of scheduling, and other events in no particular order.
    template <class Visit>
    void each(Visit visit) const {
        for (unsigned level = 0; level < levels; ++level) {
            for (std::uint64_t used = used_digits_[level]; used != 0; used &= used - 1) {
                const Bucket& bucket = buckets_[level * digits + static_cast<unsigned>(__builtin_ctzll(used))];
                for (Link* link = bucket.next; link != &bucket; link = link->next) visit(static_cast<Event&>(*link));
            }
        }
    }
    template <class Visit>
    void take_all(Visit visit) {
        for (unsigned index = first_bucket(); index < levels * digits; index = first_bucket()) {
            for (Link* link = buckets_[index].next; link != &buckets_[index]; link = link->next)
                visit(static_cast<Event&>(*link));
            clear(index);
        }
    }

    /// Visits a set of events that includes the earliest.
    template <class Visit>
    void each_of_first_bucket(Visit visit) const {
        const Bucket& bucket = buckets_[first_bucket()];
        for (const Link* link = bucket.next; link != &bucket; link = link->next)
            visit(static_cast<const Event&>(*link));
    }

    /// Set this while the events do not fit in the cache. It turns on prefetching.
    bool is_large = false;

private:
    static constexpr unsigned digit_bits = 6;
    static constexpr unsigned digits = 1 << digit_bits;
    static constexpr unsigned levels = 11;
    static constexpr int steps_ahead = 4;
    static constexpr int most_hints = 256;

    struct Bucket : Link {
        /// No event in the bucket is earlier than this. After a removal, all of them may be later.
        std::int64_t earliest;
    };

    /// Points to an event some places later in the bucket, so that a walk can prefetch it. The pointer is never
    /// followed, so it may be stale. The field `left` is free for this, since an event in the heap is in no tree.
    static Ranked*& ahead_of(Event& event) { return event.left; }
    static void point_to(Event& last, const Bucket& bucket) {
        Link* earlier = &last;
#pragma GCC unroll 8
        for (int step = 0; step < steps_ahead; ++step) earlier = earlier->previous;
        ahead_of(earlier == &bucket ? last : static_cast<Event&>(*earlier)) = &last;
    }

    unsigned first_bucket() const {
        const auto level = static_cast<unsigned>(__builtin_ctz(used_levels_));
        return level * digits + static_cast<unsigned>(__builtin_ctzll(used_digits_[level]));
    }
    void clear(unsigned index) {
        buckets_[index].make_empty_list();
        buckets_[index].earliest = never;
        const unsigned level = index / digits;
        used_digits_[level] ^= std::uint64_t{1} << (index % digits);
        used_levels_ ^= static_cast<unsigned>(used_digits_[level] == 0) << level;
    }

    std::int64_t origin_ = 0;
    // One extra bucket after the last level always counts as used and is never due, so an empty heap is no special
    // case.
    unsigned used_levels_ = 1U << levels;
    std::array<std::uint64_t, levels + 1> used_digits_{};
    std::array<Bucket, levels * digits + 1> buckets_;
};

}  // namespace pucksim::detail
