#include <algorithm>

#include <pucksim/kernel/condition.hpp>

#include "internals.hpp"

namespace pucksim::detail {

constinit thread_local Scheduler* running = nullptr;

Scheduler::Scheduler(Simulation& owner, const SimulationOptions& settings, Site site)
    : steps_until_check(steps_between_checks),
      options(settings),
      simulation(owner),
      rare(std::make_unique<RareState>(*this)) {
    check_stack_size(options.stack_size, site);
    if (options.stacks == nullptr) options.stacks = &rare->own_stacks;
    rare->site = site;
    if (options.shuffle_ties != 0) order_step = options.shuffle_ties * 0x9e3779b97f4a7c15 | 1;
    host.kind = Event::Kind::callback;

    // The simulations of a thread form a ring, so that `running` can be moved to another when this one is destroyed.
    if (running == nullptr)
        rare->make_empty_list();
    else
        rare->link_before(*running->rare->next);
    if (running != nullptr && running->mode != Mode::outside) {
        rare->made_in = running;
        rare->made_by = running->active->id;
    }
    const RunningScope becomes_current{*this};
}

Scheduler::~Scheduler() {
    Scheduler* const current = running;
    for (Element& element : rare->elements) element.simulation_ = nullptr;
    future.each([](Event& event) { event.place = Event::Place::nowhere; });
    watches.each([&](const Watch& watch) {
        if (watch.event != nullptr && watch.event->kind == Event::Kind::action)
            Reader::of(*watch.event).leave_lists(*this);
    });
    for (const RankedList<Event>* list : {&chain, &background})
        for (Event& event : *list) event.place = Event::Place::nowhere;

    each_record([&](Record& record) {
        if (record.closure_on_stack == nullptr) return;
        // ASan frees its data for a context only if that context makes a final jump.
        if (Context::sanitized() && record.body != nullptr && record.pool != nullptr) {
            const RunningScope scope{*this};
            record.body = nullptr;
            active = &record;
            host.context.announced_jump(record.context);
        }
        options.stacks->give_back(record.context.destroy());
    });

    running = current;
    if (running == this)
        running = rare->is_empty_list() ? nullptr : &static_cast<RareState*>(rare->previous)->scheduler;
    rare->unlink();
}

void Scheduler::drive(std::int64_t until, std::uint64_t most_activations) {
    pause_at = until;
    pause_after = most_activations;
    careful = moved_since_poll = true;
    audit_at = std::max(audit_at, now + 1);
    rare->review_at = until == never && background_pucks > 0 ? now + 1 : never;
    update_limit();
    for (;;) {
        switch_carefully(host);
        Event* callback = std::exchange(rare->due_callback, nullptr);
        if (callback != nullptr) {
            run_callback(*callback);
        } else if (std::exchange(rare->paused_by_observer, false)) {
            mode = Mode::callback;
            tell([](Observer& observer) { observer.on_pause(); });
        } else {
            break;
        }
    }
    mode = Mode::outside;
}

std::int64_t Scheduler::time_of_next_event() {
    if (halted) return never;
    const Time until = options.until.in(options.unit, rare->site);
    if (now >= until.ticks()) return never;
    if (!chain.empty() || (moved_since_poll && !rare->polled.empty())) return now;
    if (until == Time::never() && !can_move()) return never;
    const std::int64_t next = earliest_scheduled();
    return next < until.ticks() ? next : never;
}

void Scheduler::stop_shuffling() {
    // A shuffled order is the plain order times an odd step. Newton's method finds the step's inverse modulo 2^64.
    std::uint64_t inverse = order_step;
    while (inverse * order_step != 1) inverse *= 2 - inverse * order_step;
    order_step = 1;
    back_order *= inverse;
    std::vector<Event*> events;
    for (Event& event : chain) events.push_back(&event);
    for (Event* event : events) {
        const bool was_put_first = (event->order < 0 && event->order >= front_order) ||
                                   event->order == std::numeric_limits<std::int64_t>::min();
        if (was_put_first) continue;
        chain.remove(*event);
        const std::uint64_t order =
            event->order == never ? back_order + 1 : static_cast<std::uint64_t>(event->order) * inverse;
        back_order = std::max(back_order, order);
        event->order = static_cast<std::int64_t>(order);
        chain.insert(*event);
    }
}

void Scheduler::fail(std::exception_ptr new_error) {
    halt();
    if (error != nullptr && !error_is_a_symptom) return;
    error = std::move(new_error);
    error_is_a_symptom = false;
}

void Scheduler::update_attention() {
    observed = !ended && !observers.empty();
    for (Element& element : rare->elements) element.update_attention();
}

void Scheduler::unwind_all() {
    if (ended) return;
    tell([](Observer& observer) { observer.on_end(); });
    for (const Element& element : rare->elements)
        for (ElementPart& part : element.parts_) part.freeze();
    ended = true;
    update_attention();
    halt();
    // The newest puck goes first, since a child may use the locals of its parent. Destructors may spawn more pucks.
    while (live_count > 0) {
        const std::vector<Record*> live = live_records();
        std::for_each(live.rbegin(), live.rend(), [&](Record* record) {
            if (record->id != 0) cancel(*record, true);
        });
    }
    for (const auto& callback : rare->callbacks)
        if (callback->id != 0) callback->retire();
}

}  // namespace pucksim::detail
