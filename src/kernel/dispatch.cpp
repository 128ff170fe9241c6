#include <pucksim/kernel/condition.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

using Kind = Event::Kind;
using Place = Event::Place;

/// Up to this many pucks the stacks stay in the cache, and prefetching them would only cost time.
constexpr std::size_t pucks_that_fit_the_cache = 128;

}  // namespace

/// An event that only observes the model takes no number from `back_order`, since that would change how ties are
/// shuffled.
void Scheduler::bring_from_background(Event& event) {
    event.is_foremost() ? make_first(event, event.chain_rank()) : make_ready(event);
}

void Scheduler::schedule_in_background(Event& event, std::int64_t time) {
    if (time == now) return bring_from_background(event);
    event.rank = time;
    event.order = ++rare->background_events;
    event.place = Place::background;
    background.insert(event);
    update_limit();
}

void Scheduler::remove(Event& event) {
    if (event.place == Place::future) {
        stop_running_alone();
        future.remove(event);
        if (event.rank + 1 == rare->review_at) {
            rare->review_at = now + 1;
            update_limit();
        }
    } else if (event.place == Place::chain) {
        chain.remove(event);
    } else {
        background.remove(event);
        update_limit();
    }
    event.place = Place::nowhere;
}

void Scheduler::update_limit() {
    stop_running_alone();
    limit = std::min({pause_at, audit_at, rare->review_at, earliest_in_background()});
}

[[gnu::always_inline]] inline Event& Scheduler::pop_chain() {
    Event& event = chain.front();
    chain.remove(event);
    event.place = Place::nowhere;
    return event;
}

[[gnu::noinline]] void Scheduler::enqueue_due(Event* due) {
    while (due != nullptr) make_ready(*std::exchange(due, static_cast<Event*>(due->next)));
}

/// All the events that are due join the chain before any of them runs. A single event skips the chain.
[[gnu::always_inline]] inline Event* Scheduler::begin_instant(Event* due) {
    if (due == nullptr) [[unlikely]]
        return event_at_limit();
    now = due->rank;
    if (due->next != nullptr) [[unlikely]] {
        enqueue_due(due);
        return &pop_chain();
    }
    due->place = Place::nowhere;
    return due;
}

[[gnu::noinline]] Event* Scheduler::next_event_of_many() {
    return begin_instant(future.take_earliest(limit, [far = live_count > pucks_that_fit_the_cache](Event& soon) {
        if (far && soon.kind == Kind::resume) static_cast<Record&>(soon).context.prefetch();
    }));
}

[[gnu::always_inline]] inline Event* Scheduler::next_event() {
    if (!chain.empty()) return &pop_chain();
    return future.has_many() ? next_event_of_many() : begin_instant(future.take_earliest(limit, [](Event&) {}));
}

/// Makes the audit or the end-of-run check that is due between two instants. Returns the first event of the next
/// instant, and moves `checkpoint` beyond that instant.
Event* Scheduler::event_past(std::int64_t& checkpoint) {
    const bool is_audit = &checkpoint == &audit_at;
    const bool recurs = is_audit ? audit() : background_pucks > 0;
    if ((!is_audit && !can_move()) || halted) return nullptr;
    checkpoint = never;
    update_limit();
    Event* event = next_event();
    if (recurs) checkpoint = is_audit ? time_of_next_audit() : std::max(now, rare->foreground_until) + 1;
    update_limit();
    return event;
}

Event* Scheduler::event_at_limit() {
    if (limit != never && limit == audit_at) return event_past(audit_at);
    if (limit != never && limit == rare->review_at) return event_past(rare->review_at);
    if (limit == pause_at || (pause_at == never && !can_move())) return nullptr;
    // A run that is made in steps must find the same start of an idle period as a run that is made in one call.
    if (pause_at != never && rare->until == Time::never() && (background_pucks == 0 || now >= rare->foreground_until))
        detect_idle_period();
    move_clock_to(limit);
    return &pop_chain();
}

void Scheduler::move_clock_to(std::int64_t time) {
    now = time;
    while (!background.empty() && background.front().rank == time) {
        Event& event = background.front();
        remove(event);
        bring_from_background(event);
    }
    Event* due = future.take_earliest(time + 1, [](Event&) {});
    // As in begin_instant, a single event takes no number from `back_order`. Otherwise a pause would change how later
    // ties are shuffled.
    if (due != nullptr && due->next == nullptr && (chain.empty() || chain.back().is_foremost()))
        return enqueue(*due, due->chain_rank(), static_cast<std::int64_t>(back_order));
    enqueue_due(due);
}

bool Scheduler::pause_is_wanted() {
    if (!observed || error != nullptr) return false;
    tell([this](Observer& observer) { rare->paused_by_observer |= observer.wants_pause(); });
    return rare->paused_by_observer;
}

Event* Scheduler::next_event_carefully() noexcept {
    if (!chain.empty() && chain.front().rank == Event::cancelling_rank) return &pop_chain();
    if (pause_is_wanted()) return nullptr;
    if (rare->stop_condition && !halted) {
        mode = Mode::action;
        active = &host;
        try {
            rare->stop_condition_met = rare->stop_condition();
        } catch (...) {
            fail(std::current_exception());
        }
    }
    if (halted || rare->stop_condition_met || activations >= pause_after) return nullptr;

    if (moved_since_poll && (chain.empty() || chain.front().rank >= Event::first_rank(Stage::time_out))) {
        moved_since_poll = false;
        const std::uint64_t order = back_order;
        rare->polled.wake();
        if (order_step != 1) back_order = order;  // Each step begins with a poll, which must not change the shuffle.
    }
    // If only the model was built with a sanitizer, just the careful path tells the sanitizer of a switch of stacks.
    careful = observed || (!is_built_with_sanitizer && Context::sanitized()) || rare->stop_condition ||
              !rare->polled.empty() || rare->idle_period || pause_after != std::numeric_limits<std::uint64_t>::max();

    const std::int64_t before = now;
    Event* event = next_event();
    if (event != nullptr && event->kind != Kind::retest) moved_since_poll = true;
    if (now == before) return event;
    tell([&](Observer& observer) { observer.on_advance(Time::from_ticks(now)); });
    if (!pause_is_wanted()) return event;
    enqueue(*event, event->chain_rank(), std::numeric_limits<std::int64_t>::min());  // Back to the head of the chain.
    return nullptr;
}

/// Runs an action, or tests a puck's condition again. Returns true if the event is a puck that may now run.
[[gnu::always_inline]] inline bool Scheduler::run_in_place(Event& event) noexcept {
    try {
        if (event.kind == Kind::retest) {
            active = &static_cast<Record&>(event);
            return static_cast<ConditionWait*>(active->wait)->retest();
        }
        auto& action = static_cast<Action&>(event);
        mode = Mode::action;
        active = &host;
        if (--steps_until_check <= 0) [[unlikely]]
            check_progress(action.site());
        action.fire();
    } catch (...) {
        fail(std::current_exception());
    }
    return false;
}

/// Runs `event` and the events after it, until one is a puck that can move or control must return to `run()`.
[[gnu::always_inline]] inline Record& Scheduler::choose_from(Event* event) noexcept {
    for (;; event = careful ? next_event_carefully() : next_event()) {
        if (event == nullptr || event->kind == Kind::callback) [[unlikely]] {
            rare->due_callback = event == &host ? nullptr : event;
            return *(active = &host);
        }
        if (event->kind == Kind::resume || run_in_place(*event)) {
            mode = Mode::puck;
            return activate(static_cast<Record&>(*event));
        }
    }
}

void Scheduler::switch_carefully(Record& waiter) {
    stop_running_alone();
    // The runtime keeps exceptions per thread, so pucks that wait in handlers would otherwise destroy each other's.
    const ExceptionState own_exceptions = std::exchange(*exceptions, {});
    waiter.unwinding = own_exceptions.in_flight > 0;
    if (&waiter != &host) {
        moved_since_poll = true;
        if (waiter.id != 0 && !waiter.in_background) rare->idle_period.reset();
        mode = Mode::action;
        active = &host;
        if (waiter.id != 0 && (waiter.place != Place::chain || waiter.rank != Event::cancelling_rank))
            tell([&](Observer& observer) { observer.on_wait(waiter.handle()); });
    }
    Record& next = choose_from(next_event_carefully());
    if (&next != &host) tell([&](Observer& observer) { observer.on_activate(next.handle()); });
    if (&next != &waiter) waiter.context.announced_jump(next.context);
    waiter.unwinding = false;
    *exceptions = own_exceptions;
}

[[gnu::noinline]] Turn Scheduler::hand_over_to(Record& waiter, Event* event) {
    stop_running_alone();
    return {&waiter, &choose_from(event)};
}

[[gnu::noinline]] Turn Scheduler::hand_over_carefully(Record& waiter) {
    switch_carefully(waiter);
    return {&waiter, &waiter};
}

// All but the commonest case are left to tail calls, so that this function has few registers to save.
[[gnu::noinline]] Turn Scheduler::hand_over(Record& waiter) {
    stop_running_alone();
    if (careful || !exceptions->empty()) [[unlikely]]
        return hand_over_carefully(waiter);
    Event* event = next_event();
    if (event == nullptr || event->kind != Kind::resume) return hand_over_to(waiter, event);
    Record& next = activate(static_cast<Record&>(*event));
    // This is tried only where it is nearly free. With more events, the next wait would seldom gain from it.
    if (future.few.size() <= 1 && !future.has_many() && chain.empty() && !next.disturbed) find_how_long_alone();
    return {&waiter, &next};
}

void Scheduler::run_callback(Event& event) noexcept {
    auto& callback = static_cast<Action&>(event);
    mode = Mode::callback;
    host.site = callback.site();
    count_activation(0);
    tell([&](Observer& observer) { observer.on_callback(host.site); });
    try {
        count_step(host.site);
        callback.fire();
    } catch (...) {
        fail(std::current_exception());
    }
    host.site = {};
}

}  // namespace pucksim::detail
