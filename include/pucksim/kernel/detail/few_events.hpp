#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <pucksim/kernel/detail/event.hpp>

namespace pucksim::detail {

/// A sorted array for a few events, which is kept in order without branches. The processor cannot predict where a
/// random time belongs, and one misprediction costs more than passing the whole array through vector minima and maxima.
///
/// A key is an event's time without its last 6 bits, followed by the event's slot in `events_`. Keys are compared as
/// doubles, which have the same order as their bits. The keys descend, so taking the earliest event moves nothing.
/// Times that the keys cannot tell apart are called "close", and are ordered by looking at the events themselves.
class FewEvents {
public:
    static constexpr std::size_t capacity = 23;

    FewEvents() { keys_[0] = as_key(last_bits); }

    std::size_t size() const { return size_; }
    /// Returns a time that no event is earlier than.
    std::uint64_t bound() const { return (bits_at(size_) - first_bits) >> 5 << 6; }
    /// These two require that the array is not empty.
    Event& earliest() const { return *events_[bits_at(size_) & slot_mask]; }
    bool earliest_is_close_to_another() const { return (bits_at(size_) ^ bits_at(size_ - 1)) <= slot_mask; }

    [[gnu::always_inline]] void insert(Event& event) {
        const auto slot = static_cast<unsigned>(__builtin_ctz(free_slots_));
        free_slots_ &= free_slots_ - 1;
        const std::uint64_t bits = bits_of(event.rank) | slot;
        if (bits <= bits_at(++size_)) [[unlikely]]
            return sort_in_before_taken(event, bits);
        sort_in(event, bits);
    }
    /// Replaces the earliest event, which must not be close to another, by a later event. The slot stays the same, so
    /// the key cannot decrease.
    [[gnu::always_inline]] void replace_earliest(Event& event) {
        sort_in(event, bits_of(event.rank) | (bits_at(size_) & slot_mask));
    }
    /// Does the same when the array has exactly one event.
    [[gnu::always_inline]] void replace_only(Event& event) {
        assume(size_ == 1);
        replace_earliest(event);
    }
    /// Removes the earliest event, which must not be close to another.
    void take_earliest() { free_slots_ |= 1U << (bits_at(size_--) & slot_mask); }
    void remove(const Event& event);

    /// Does the work of FutureEvents::take_earliest when the earliest events are close.
    Event* take_earliest_of_close(std::int64_t limit);
    template <class Visit>
    void each(Visit visit) const {
        for (std::size_t index = 1; index <= size_; ++index) visit(*events_[bits_at(index) & slot_mask]);
    }
    /// Returns the events in the order in which they fall due, followed by nulls.
    std::array<Event*, capacity> in_order() const;
    void clear();

private:
    using Pair [[gnu::vector_size(16), gnu::may_alias]] = double;

    static constexpr std::uint64_t slot_mask = 31;
    /// This offset keeps every key a normal floating-point number.
    static constexpr std::uint64_t first_bits = std::uint64_t{1} << 52;
    static constexpr std::uint64_t last_bits = std::uint64_t{0x7f} << 56;

    static std::uint64_t bits_of(std::int64_t time) {
        return (static_cast<std::uint64_t>(time) >> 6 << 5) + first_bits;
    }
    static double as_key(std::uint64_t bits) { return std::bit_cast<double>(bits); }
    std::uint64_t bits_at(std::size_t index) const { return std::bit_cast<std::uint64_t>(keys_[index]); }

    /// Inserts a key. The keys of events that were taken earlier still lie behind the last live key. They are less than
    /// the new key, so they shift off the end.
    [[gnu::always_inline]] void sort_in(Event& event, std::uint64_t bits) {
        events_[bits & slot_mask] = &event;
        if (size_ == 1) {
            event.order = 0;
            keys_[1] = as_key(bits);
            return;
        }
        event.order = ++insertions_;
        const Pair key{as_key(bits), as_key(bits)};
        Pair before{as_key(last_bits), as_key(last_bits)};
        const auto pass = [&](std::size_t first, std::size_t end) __attribute__((always_inline)) {
#pragma GCC unroll 8
            for (std::size_t i = first; i < end; i += 2) {
                Pair& pair = *reinterpret_cast<Pair*>(&keys_[i]);
                const Pair old = pair;
                const Pair shifted{before[1], old[0]};
                const Pair lesser = shifted < key ? shifted : key;
                pair = lesser > old ? lesser : old;
                before = old;
            }
        };
        // The array is passed in a few large steps, so that a model mostly takes the same number of them.
        pass(0, 4);
        if (size_ < 4) return;
        pass(4, 14);
        if (size_ >= 14) pass(14, capacity + 1);
    }
    void sort_in_before_taken(Event& event, std::uint64_t bits);

    /// The first key is a sentinel that is never due. The keys descend to the very end, including those already taken.
    alignas(16) std::array<double, capacity + 1> keys_{};
    std::size_t size_ = 0;
    std::uint32_t free_slots_ = ~0U;
    std::int64_t insertions_ = 0;
    std::array<Event*, capacity> events_;
};

}  // namespace pucksim::detail
