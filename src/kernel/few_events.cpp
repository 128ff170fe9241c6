#include <pucksim/kernel/detail/few_events.hpp>

#include <algorithm>

namespace pucksim::detail {
namespace {

bool is_due_before(const Event* a, const Event* b) { return a->before(*b); }

}  // namespace

[[gnu::noinline]] void FewEvents::sort_in_before_taken(Event& event, std::uint64_t bits) {
    std::fill(keys_.begin() + static_cast<std::ptrdiff_t>(size_), keys_.end(), 0);
    sort_in(event, bits);
}

void FewEvents::remove(const Event& event) {
    std::size_t index = size_--;
    std::uint64_t carried = bits_at(index);
    keys_[index] = index < capacity ? keys_[index + 1] : 0;
    while (events_[carried & slot_mask] != &event)
        carried = std::bit_cast<std::uint64_t>(std::exchange(keys_[--index], as_key(carried)));
    free_slots_ |= 1U << (carried & slot_mask);
}

Event* FewEvents::take_earliest_of_close(std::int64_t limit) {
    std::array<Event*, capacity> close;
    auto* end = close.begin();
    for (std::size_t index = size_; (bits_at(index) ^ bits_at(size_)) <= slot_mask; --index)
        *end++ = events_[bits_at(index) & slot_mask];
    std::sort(close.begin(), end, is_due_before);
    const std::int64_t time = close.front()->rank;
    if (time >= limit) return nullptr;
    const bool all_are_due = end[-1]->rank == time;
    for (auto* due = close.begin(); due != end && (*due)->rank == time; ++due) {
        all_are_due ? take_earliest() : remove(**due);
        (*due)->next = due + 1 != end && due[1]->rank == time ? due[1] : nullptr;
    }
    return close.front();
}

std::array<Event*, FewEvents::capacity> FewEvents::in_order() const {
    std::array<Event*, capacity> events{};
    for (std::size_t i = 0; i < size_; ++i) events[i] = events_[bits_at(size_ - i) & slot_mask];
    std::sort(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(size_), is_due_before);
    return events;
}

void FewEvents::clear() {
    size_ = 0;
    free_slots_ = ~0U;
    std::fill(keys_.begin() + 1, keys_.end(), 0);
}

}  // namespace pucksim::detail
