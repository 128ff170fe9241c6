#include <pucksim/kernel/detail/delay_list.hpp>

#include <pucksim/kernel/element.hpp>
#include <pucksim/kernel/reminder.hpp>

namespace pucksim::detail {
namespace {

bool would_go_on(Scheduler& scheduler, Event& reader) {
    const Restore caller{scheduler.active,
                         reader.kind == Event::Kind::retest ? static_cast<Record*>(&reader) : scheduler.active};
    return Reader::of(reader).would_go_on(scheduler);
}

}  // namespace

Scheduler& DelayList::scheduler_of(Event& reader) {
    return reader.kind == Event::Kind::action ? static_cast<Reminder&>(reader).scheduler_
                                              : *static_cast<Record&>(reader).scheduler;
}

[[gnu::always_inline]] inline void DelayList::wake_reader(Event& reader) {
    if (reader.place == Event::Place::chain) return;
    Scheduler& scheduler = scheduler_of(reader);
    scheduler.unschedule(reader);
    scheduler.make_ready(reader);
}

DelayList::DelayList(DelayList&& other) noexcept
    : owner_(std::exchange(other.owner_, nullptr)), armed_(other.armed_), value_type_(other.value_type_) {
    watches_.swap(other.watches_);
    for (Watch& watch : watches_) watch.list = this;
}

void DelayList::wake_all() {
    armed_ = false;
    for (const Watch& watch : watches_) wake_reader(*watch.event);
}

void DelayList::list_blocked_readers(std::vector<Event*>& readers) const {
    for (const Watch& watch : watches_)
        if (!would_go_on(scheduler_of(*watch.event), *watch.event)) readers.push_back(watch.event);
}

void DelayList::wake_if_affected(const std::vector<Event*>& readers) {
    for (Event* event : readers) {
        if (event->place == Event::Place::chain) continue;
        Scheduler& scheduler = scheduler_of(*event);
        Reader& reader = Reader::of(*event);
        if (would_go_on(scheduler, *event) ||
            (event->kind == Event::Kind::retest && scheduler.alarm < static_cast<ConditionWait&>(reader).alarm_))
            wake_reader(*event);
        else
            reader.follow(scheduler, *event, true);
    }
}

std::vector<Puck> DelayList::waiters() const {
    std::vector<Puck> pucks;
    for (const Watch& watch : watches_)
        if (watch.event->kind == Event::Kind::retest) pucks.push_back(static_cast<Record*>(watch.event)->handle());
    return pucks;
}

void DelayList::destroyed_under_waiters() {
    const std::vector<Puck> pucks = waiters();
    while (!empty()) {
        Event& event = *watches_.front().event;
        Reader::of(event).leave_lists(scheduler_of(event));
        if (event.kind == Event::Kind::action && !scheduler_of(event).ended) wake_reader(event);
    }
    if (!pucks.empty())
        Scheduler::alive(pucks.front())
            ->scheduler->destroyed_in_use(owner_ != nullptr ? owner_->label() : "a Control", pucks.front());
}

}  // namespace pucksim::detail
