#include <pucksim/kernel/future_events.hpp>

#include <algorithm>

namespace pucksim::detail {

FutureEvents::FutureEvents() {
    used_digits_[levels] = 1;
    for (Bucket& bucket : buckets_) {
        bucket.make_empty_list();
        bucket.earliest = never;
    }
}

std::vector<Event*> FutureEvents::in_order() const {
    std::vector<Event*> events;
    for (const Bucket& bucket : buckets_)
        for (Link* link = bucket.next; link != &bucket; link = link->next) events.push_back(static_cast<Event*>(link));
    std::stable_sort(events.begin(), events.end(), [](const Event* a, const Event* b) { return a->rank < b->rank; });
    return events;
}

}  // namespace pucksim::detail
