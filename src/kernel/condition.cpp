#include <pucksim/kernel/condition.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "internals.hpp"

namespace pucksim::detail {

void Reads::grow() {
    const std::size_t count = lists_.size();
    lists_.resize(2 * count + 8);
    end_ = lists_.data() + count;
}

void ConditionWait::follow_reads() {
    Scheduler& scheduler = *record_.scheduler;
    if (scheduler.reads.empty() && !scheduler.clock_was_read) [[unlikely]]
        throw_model_error(
            "this condition is false and read no Control, no element and no reached(), so nothing can wake the puck. "
            "Make its variables Controls, or use wait_until_polled",
            record_.site);

    // A condition mostly reads the same as last time.
    Watch* watch = watches_;
    bool same = true;
    for (DelayList* list : scheduler.reads) {
        list->armed_ = true;
        same = same && watch != nullptr && watch->list == list;
        if (same) watch = watch->next_of_condition;
    }
    if (!same || watch != nullptr) follow_other_reads();

    record_.kind = Event::Kind::retest;
    alarm_ = scheduler.alarm;
    if (alarm_ != Scheduler::never) scheduler.schedule(record_, alarm_);
}

/// The puck keeps its place in each list that it still reads, leaves the others, and joins the new ones at the back.
void ConditionWait::follow_other_reads() {
    using Mark = DelayList::Mark;
    Scheduler& scheduler = *record_.scheduler;
    for (DelayList* list : scheduler.reads) list->mark_ = Mark::read;
    Watch** end = &watches_;
    while (*end != nullptr) {
        if ((*end)->list->mark_ == Mark::none) {
            drop(*end);
        } else {
            (*end)->list->mark_ = Mark::watched;
            end = &(*end)->next_of_condition;
        }
    }
    for (DelayList* list : scheduler.reads) {
        if (std::exchange(list->mark_, Mark::none) != Mark::read) continue;
        Watch& watch = scheduler.watches.take();
        watch.list = list;
        watch.record = &record_;
        watch.next_of_condition = nullptr;
        list->watches_.push_back(watch);
        *end = &watch;
        end = &watch.next_of_condition;
    }
}

void ConditionWait::drop(Watch*& watch) {
    watch->unlink();
    record_.scheduler->watches.give_back(*watch);
    watch = watch->next_of_condition;
}

void ConditionWait::withdraw() {
    while (watches_ != nullptr) drop(watches_);
}

bool ConditionWait::retest() {
    Scheduler& scheduler = *record_.scheduler;
    if (const auto test = [this] { return test_(condition_); }; is_true_now(scheduler, test)) {
        scheduler.end_wait(*this, Outcome::granted);
        return true;
    }
    follow_reads();
    scheduler.tell([&](Observer& observer) { observer.on_false_alarm(puck()); });
    return false;
}

std::string ConditionWait::describe() const {
    std::vector<std::string> subjects;
    int unnamed = 0;
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_condition) {
        if (watch->list == &record_.scheduler->rare->polled) return "a polled condition";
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
    // Any puck might write a plain variable, so then nobody in particular is in the way.
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_condition)
        if (watch->list->owner() == nullptr) return;
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_condition)
        obstacles.elements.push_back(watch->list->owner());
}

std::vector<const DelayList*> ConditionWait::delay_lists() const {
    std::vector<const DelayList*> lists;
    for (const Watch* watch = watches_; watch != nullptr; watch = watch->next_of_condition)
        lists.push_back(watch->list);
    return lists;
}

void depend_on_polling() {
    running->reads.clear();
    running->reads.add(&running->rare->polled);
    running->take_care();
}

}  // namespace pucksim::detail
