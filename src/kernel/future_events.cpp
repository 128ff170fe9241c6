#include <pucksim/kernel/detail/future_events.hpp>

#include <algorithm>

namespace pucksim::detail {

void FutureEvents::remove(Event& event) {
    if (many_count_ == 0) return few.remove(event);
    --many_count_;
    many_.remove(event);
}

[[gnu::noinline]] void FutureEvents::move_to_heap_with(Event& newcomer) {
    many_.prepare();
    many_count_ = few.size();
    for (Event* event : few.in_order()) many_.insert(*event, event->rank);
    few.clear();
    insert(newcomer, newcomer.rank);
}

void FutureEvents::move_to_array() {
    many_count_ = 0;
    many_.take_all([this](Event& event) { insert(event, event.rank); });
}

std::int64_t FutureEvents::earliest_time() const {
    std::int64_t earliest = never;
    const auto include = [&](const Event& event) { earliest = std::min(earliest, event.rank); };
    has_many() ? many_.each_of_first_bucket(include) : few.each(include);
    return earliest;
}

std::vector<Event*> FutureEvents::in_order() const {
    std::vector<Event*> events;
    if (has_many()) many_.each([&](Event& event) { events.push_back(&event); });
    std::stable_sort(events.begin(), events.end(), [](const Event* a, const Event* b) { return a->rank < b->rank; });
    for (Event* event : few.in_order())
        if (event != nullptr) events.push_back(event);
    return events;
}

}  // namespace pucksim::detail
