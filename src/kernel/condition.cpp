#include <pucksim/kernel/condition.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pucksim/kernel/reminder.hpp>

#include "internals.hpp"

namespace pucksim::detail {

void Reads::grow() {
    const std::size_t count = lists_.size();
    lists_.resize(2 * count + 8);
    end_ = lists_.data() + count;
}

void Reader::follow(Scheduler& scheduler, Event& event, bool keeps_earlier) {
    // A condition mostly reads the same things as last time.
    Watch* watch = watches_;
    bool same = true;
    for (DelayList* list : scheduler.reads) {
        list->armed_ = true;
        same = same && watch != nullptr && watch->list == list;
        if (same) watch = watch->next_of_reader;
    }
    if (!same || watch != nullptr) follow_others(scheduler, event, keeps_earlier);
    tested_at_ = scheduler.now;
}

/// The reader keeps its place in each list that it still reads, and joins the new lists at the back.
void Reader::follow_others(Scheduler& scheduler, Event& event, bool keeps_earlier) {
    using Mark = DelayList::Mark;
    for (DelayList* list : scheduler.reads) list->mark_ = Mark::read;
    Watch** end = &watches_;
    while (*end != nullptr) {
        Mark& mark = (*end)->list->mark_;
        if (mark == Mark::none && !keeps_earlier) {
            drop(scheduler, *end);
        } else {
            mark = Mark::none;
            end = &(*end)->next_of_reader;
        }
    }
    for (DelayList* list : scheduler.reads) {
        if (std::exchange(list->mark_, Mark::none) != Mark::read) continue;
        Watch& watch = scheduler.watches.take();
        watch.list = list;
        watch.event = &event;
        watch.next_of_reader = nullptr;
        list->watches_.push_back(watch);
        *end = &watch;
        end = &watch.next_of_reader;
    }
    if (scheduler.audit_at == Scheduler::never) [[unlikely]]
        scheduler.begin_audits();
}

void Reader::drop(Scheduler& scheduler, Watch*& watch) {
    watch->unlink();
    watch->event = nullptr;
    scheduler.watches.give_back(*watch);
    watch = watch->next_of_reader;
}

void Reader::leave_lists(Scheduler& scheduler) {
    while (watches_ != nullptr) drop(scheduler, watches_);
}

Reader& Reader::of(Event& event) {
    if (event.kind == Event::Kind::action) return static_cast<Reminder&>(event);
    return static_cast<ConditionWait&>(*static_cast<Record&>(event).wait);
}

bool Reader::would_go_on(Scheduler& scheduler) {
    const Restore caller{scheduler.mode};
    const TestingCondition testing{scheduler};
    return test();
}

bool Reader::was_missed(Scheduler& scheduler) {
    if (has_read_now()) return true;
    const Restore present{scheduler.now, tested_at_};
    return would_go_on(scheduler);
}

void ConditionWait::follow_reads() {
    Scheduler& scheduler = *record_.scheduler;
    if (scheduler.reads.empty()) [[unlikely]]
        throw_model_error(
            "this condition is false and read no Control, no element and no reached(), so nothing can wake the puck. "
            "Make its variables Controls, or use wait_until_polled. An element of your own must call note_read",
            record_.site);
    follow(scheduler, record_);
    record_.kind = Event::Kind::retest;
    alarm_ = scheduler.alarm;
    if (alarm_ != Scheduler::never) scheduler.schedule(record_, alarm_);
}

void ConditionWait::withdraw() { leave_lists(*record_.scheduler); }

std::string ConditionWait::complaint() const {
    return "this condition has become true, but nothing woke the puck. It reads a plain variable: make that a Control, "
           "or use wait_until_polled";
}

bool ConditionWait::retest() {
    Scheduler& scheduler = *record_.scheduler;
    if (const auto condition = [this] { return test(); }; is_true_now(scheduler, condition)) {
        scheduler.end_wait(*this, Outcome::granted);
        return true;
    }
    follow_reads();
    // Waking a Reminder counts as a move, which would start another poll, and so on for ever.
    if (record_.disturbed && !is_polled(record_)) [[unlikely]]
        tell_followers(record_);
    scheduler.tell([&](Observer& observer) { observer.on_false_alarm(puck()); });
    return false;
}

bool is_polled(const Record& record) {
    if (record.kind != Event::Kind::retest) return false;
    const std::vector<const DelayList*> lists = static_cast<const ConditionWait*>(record.wait)->delay_lists();
    return !lists.empty() && lists.front() == &record.scheduler->rare->polled;
}

std::string ConditionWait::describe() const {
    std::vector<std::string> subjects;
    int unnamed = 0;
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_reader) {
        if (watch->list == &record_.scheduler->rare->polled) return "a polled condition";
        if (watch->list == &record_.scheduler->rare->clock) continue;
        if (watch->list->owner() != nullptr && subjects.size() < 8)
            subjects.push_back(watch->list->owner()->label());
        else
            ++unnamed;
    }
    if (unnamed > 0) subjects.push_back(fmt::format("{} {}", unnamed, unnamed == 1 ? "variable" : "variables"));
    if (alarm_ != Scheduler::never) subjects.push_back("time " + to_string(Time::from_ticks(alarm_)));
    return subjects.empty() ? "a condition" : fmt::format("a condition on {}", fmt::join(subjects, ", "));
}

void ConditionWait::list_obstacles(Obstacles& obstacles) const {
    const std::vector<const DelayList*> lists = delay_lists();
    // Any puck might write an unnamed Control, so such a condition waits for no puck in particular.
    if (std::any_of(lists.begin(), lists.end(), [](const DelayList* list) { return list->owner() == nullptr; })) return;
    for (const DelayList* list : lists) obstacles.elements.push_back(list->owner());
}

std::vector<const DelayList*> ConditionWait::delay_lists() const {
    std::vector<const DelayList*> lists;
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_reader)
        if (watch->list != &record_.scheduler->rare->clock) lists.push_back(watch->list);
    return lists;
}

void depend_on_clock() { running->reads.add(&running->rare->clock); }

void depend_on_polling() {
    running->reads.clear();
    running->reads.add(&running->rare->polled);
    running->use_careful_path();
}

}  // namespace pucksim::detail
