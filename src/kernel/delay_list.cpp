#include <pucksim/kernel/delay_list.hpp>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/element.hpp>

namespace pucksim::detail {

DelayList::DelayList(DelayList&& other) noexcept
    : owner_(std::exchange(other.owner_, nullptr)), armed_(other.armed_), value_type_(other.value_type_) {
    watches_.swap(other.watches_);
    for (Watch& watch : watches_) watch.list = this;
}

void DelayList::wake_all() {
    armed_ = false;
    for (const Watch& watch : watches_) {
        Record& waiter = *watch.record;
        if (waiter.place == Event::Place::chain) continue;
        waiter.scheduler->unschedule(waiter);
        waiter.scheduler->make_ready(waiter);
    }
}

std::vector<Puck> DelayList::waiters() const {
    std::vector<Puck> pucks;
    for (const Watch& watch : watches_) pucks.push_back(watch.record->handle());
    return pucks;
}

void DelayList::destroyed_under_waiters() {
    Record& first = *watches_.front().record;
    while (!empty()) static_cast<ConditionWait*>(watches_.front().record->wait)->withdraw();
    first.scheduler->destroyed_in_use(owner_ != nullptr ? owner_->label() : "a Control", first.handle());
}

}  // namespace pucksim::detail
