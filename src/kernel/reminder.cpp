#include <pucksim/kernel/reminder.hpp>

#include <algorithm>

#include "internals.hpp"

namespace pucksim {

bool Reminder::ask(void* rule, bool (*call)(void*)) noexcept {
    detail::RareState& state = *scheduler_.rare;
    const detail::Restore caller{scheduler_.mode};
    const detail::RunningScope scope{scheduler_};
    try {
        const detail::Restore is_rule{state.rule_has_read_now, &has_read_now_};
        const detail::TestingCondition testing{scheduler_};
        if (call(rule)) return true;
    } catch (...) {
        scheduler_.fail(std::current_exception());
        return false;
    }
    if (scheduler_.reads.empty()) detail::depend_on_clock();
    follow(scheduler_, *this, true);
    if (const std::int64_t alarm = scheduler_.alarm - scheduler_.now;
        scheduler_.alarm != detail::Scheduler::never && (!pending() || alarm < remaining().ticks()))
        schedule_in_background({Time::from_ticks(alarm), site()});
    return false;
}

void Reminder::fire() {
    leave_lists(scheduler_);
    has_read_now_ = false;
    look_again();
}

bool is_on_its_way(Puck puck, std::span<const Element* const> closed, Puck stopping) {
    Obstacles found{.pucks = {puck}};
    std::set<const void*> seen{nullptr};
    const auto is_closed = [&](const Element* element) { return std::ranges::count(closed, element) > 0; };
    bool any_moves = false;
    for (std::size_t next = 0; next < found.pucks.size(); ++next) {
        detail::Record* record = detail::Scheduler::alive(found.pucks[next]);
        if (!seen.insert(record).second) continue;
        // The other pucks in the way may move, but nothing says that they will ever release what they hold.
        if (found.pucks[next] == stopping) return false;
        record->scheduler->follow_waits_of(*record);
        found.elements = record->handle().paused_by();
        const Wait* wait = record->pending_wait();
        if (wait != nullptr) wait->list_obstacles(found);
        if (std::any_of(found.elements.begin(), found.elements.end(), is_closed)) return false;
        if ((wait == nullptr ? found.elements.empty() : wait->ends_by_itself()) ||
            (record->place != detail::Event::Place::nowhere && !detail::is_polled(*record))) {
            any_moves = true;
            continue;
        }
        for (const Element* element : found.elements) {
            if (!seen.insert(element).second) continue;
            for (const Puck holder : element->holders()) found.pucks.push_back(holder);
        }
    }
    return any_moves;
}

}  // namespace pucksim
