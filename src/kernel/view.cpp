#include <pucksim/kernel/view.hpp>

#include <algorithm>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/control.hpp>

#include "internals.hpp"

namespace pucksim {

using detail::Event;
using detail::Record;

namespace {

std::vector<const detail::DelayList*> lists_read_by(Puck puck) {
    const Record* record = detail::Scheduler::alive(puck);
    if (record == nullptr || record->kind != Event::Kind::retest) return {};
    return static_cast<const detail::ConditionWait*>(record->wait)->delay_lists();
}

}  // namespace

std::string SimulationView::Pending::describe() const {
    return action != nullptr ? action->describe() : puck.label() + (is_retest ? ", if its condition is true" : "");
}

SimulationView::Pending SimulationView::pending(Event& event) const {
    const Time time = event.place == Event::Place::chain ? now() : Time::from_ticks(event.rank);
    if (event.kind == Event::Kind::action || event.kind == Event::Kind::callback) {
        const auto& action = static_cast<const Action&>(event);
        return {time, {}, &action, event.priority, action.site(), false};
    }
    auto& record = static_cast<Record&>(event);
    return {time, record.handle(), nullptr, event.priority, record.site, event.kind == Event::Kind::retest};
}

std::vector<SimulationView::Pending> SimulationView::current_events() const {
    std::vector<Pending> events;
    for (Event& event : scheduler_.chain) events.push_back(pending(event));
    return events;
}

std::vector<SimulationView::Pending> SimulationView::future_events() const {
    std::vector<Pending> events;
    for (Event& event : scheduler_.background) events.push_back(pending(event));
    const auto in_background = std::ssize(events);
    for (Event* event : scheduler_.future.in_order()) events.push_back(pending(*event));
    std::inplace_merge(events.begin(), events.begin() + in_background, events.end(),
                       [](const Pending& a, const Pending& b) { return a.time < b.time; });
    return events;
}

std::vector<Puck> SimulationView::held_up() const {
    std::vector<Puck> pucks;
    pucks.reserve(scheduler_.live_count);
    bool all_are_in_background = true;
    for (Record* record : scheduler_.live_records()) {
        if (!record->is_held_up()) continue;
        pucks.push_back(record->handle());
        all_are_in_background = all_are_in_background && record->in_background;
    }
    // Repairs that wait for each other do not count as a stall if no puck of the model is waiting.
    if (all_are_in_background && !scheduler_.future.empty()) pucks.clear();
    return pucks;
}

const Wait* SimulationView::wait_of(Puck puck) {
    const Record* record = detail::Scheduler::alive(puck);
    return record != nullptr ? record->pending_wait() : nullptr;
}

std::vector<SimulationView::Watched> SimulationView::read_by(Puck puck) {
    std::vector<Watched> all;
    for (const detail::DelayList* list : lists_read_by(puck)) all.push_back({list->owner(), unnamed_value(*list), {}});
    return all;
}

std::vector<SimulationView::Watched> SimulationView::delay_lists() const {
    std::vector<Watched> all;
    std::set<const detail::DelayList*> seen;
    for (Record* record : scheduler_.live_records())
        for (const detail::DelayList* list : lists_read_by(record->handle()))
            if (seen.insert(list).second) all.push_back({list->owner(), unnamed_value(*list), list->waiters()});
    return all;
}

std::size_t SimulationView::stack_in_use(Puck puck) {
    const std::byte* top = detail::Scheduler::alive(puck)->context.stack().top();
    return static_cast<std::size_t>(top - static_cast<const std::byte*>(__builtin_frame_address(0)));
}

void SimulationView::measure_stacks() const {
    scheduler_.options.stacks->wipe_when_taken();
    scheduler_.each_record([&](const Record& record) {
        if (&record != scheduler_.active) record.context.wipe_unused_stack();
    });
}

SimulationView::StackUse SimulationView::deepest_stack() const {
    StackUse deepest;
    scheduler_.each_record([&](const Record& record) {
        const detail::Stack& stack = record.context.stack();
        if (const std::size_t used = stack.deepest_use(); used > deepest.used) deepest = {used, stack.size};
    });
    return deepest;
}

const void* SimulationView::saved_registers(Puck puck) const {
    const auto* here = static_cast<const std::byte*>(__builtin_frame_address(0));
    const Record* in_use = &scheduler_.host;
    scheduler_.each_record([&](const Record& record) {
        const detail::Stack& stack = record.context.stack();
        if (here >= stack.bottom && here < stack.top()) in_use = &record;
    });
    const Record* wanted = puck ? detail::Scheduler::alive(puck) : &scheduler_.host;
    return wanted == in_use ? nullptr : wanted->context.saved_registers();
}

void (*detail::on_new_simulation)(Simulation&) = nullptr;

}  // namespace pucksim
