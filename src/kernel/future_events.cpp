#include <pucksim/kernel/future_events.hpp>

#include <algorithm>

namespace pucksim::detail {

void FutureEvents::remove(Event& event) {
    if (many_count_ > 0) {
        --many_count_;
        return many_.remove(event);
    }
    Entry* place = first_--;
    for (Entry carried = *place; carried.event != &event;) std::swap(carried, *--place);
}

void FutureEvents::move_to_heap() {
    for (; first_ != few_.data(); --first_, ++many_count_) many_.insert(*first_->event, first_->time);
}

void FutureEvents::move_to_array() {
    many_count_ = 0;
    many_.take_all([this](Event& event) { insert(event, event.rank); });
}

std::vector<Event*> FutureEvents::in_order() const {
    std::vector<Event*> events;
    if (has_many()) many_.each([&](Event& event) { events.push_back(&event); });
    std::stable_sort(events.begin(), events.end(), [](const Event* a, const Event* b) { return a->rank < b->rank; });
    for (const Entry* entry = first_; entry != few_.data(); --entry) events.push_back(entry->event);
    return events;
}

}  // namespace pucksim::detail
