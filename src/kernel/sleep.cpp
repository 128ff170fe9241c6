#include <fmt/format.h>

#include "internals.hpp"

namespace pucksim::detail {

void throw_beyond_range(std::int64_t delay, Site site) {
    throw_model_error(delay == Scheduler::never ? "a delay cannot be infinite. To wait for ever, use suspend()"
                                                : "this delay takes the clock past its range of 2.4e9 units. Choose a "
                                                  "longer time unit, or end the run with .until",
                      site);
}

[[gnu::always_inline]] inline Turn Scheduler::pass_time_alone(Record& sleeper, std::int64_t due) {
    now = due;
    count_activation(sleeper.id);
    find_how_long_alone();
    return {&sleeper, &sleeper};
}

// All but the commonest case are left to tail calls, so that this function has few registers to save.
Turn Scheduler::sleep(std::int64_t ticks, Site site) {
    Record& sleeper = *active;
    if (mode != Mode::puck || sleeper.disturbed ||
        static_cast<std::uint64_t>(ticks - 1) >= static_cast<std::uint64_t>(limit - now - 1)) [[unlikely]]
        return sleep_past_limit(ticks, site);
    sleeper.site = site;
    sleeper.delay = ticks;
    const std::int64_t due = now + ticks;
    if (rarely(!chain.empty()) || rarely(future.has_many()) || rarely(careful))
        return sleep_behind_others(sleeper, due);
    // These tests do not depend on `due`, so the processor can resolve the unpredictable branch below as soon as it has
    // `due`.
    if (rarely(future.few.size() == 0)) return pass_time_alone(sleeper, due);
    if (rarely(future.few.earliest_is_close_to_another()) || rarely(!exceptions->empty()))
        return sleep_behind_others(sleeper, due);
    Event& event = future.few.earliest();
    const std::int64_t earliest = event.rank;
    if (due < earliest) return pass_time_alone(sleeper, due);
    if (rarely(due == earliest)) return sleep_behind_others(sleeper, due);

    sleeper.place = Event::Place::future;
    sleeper.rank = due;
    future.few.replace_earliest(sleeper);
    event.place = Event::Place::nowhere;
    now = earliest;
    if (event.kind != Event::Kind::resume) return hand_over_to(sleeper, &event);
    find_how_long_alone();
    return {&sleeper, &activate(static_cast<Record&>(event))};
}

[[gnu::noinline, gnu::flatten]] Turn Scheduler::sleep_behind_others(Record& sleeper, std::int64_t due) {
    sleeper.place = Event::Place::future;
    future.insert(sleeper, due);
    return hand_over(sleeper);
}

/// In a model with many shifts or failures, most delays end after the next of those, and so after `limit`.
[[gnu::noinline]] Turn Scheduler::sleep_past_limit(std::int64_t ticks, Site site) {
    Record& sleeper = *active;
    if (mode != Mode::puck || sleeper.disturbed || ticks <= 0 || ticks >= never - now)
        return sleep_with_checks(ticks, site);
    sleeper.site = site;
    sleeper.delay = ticks;
    return sleep_behind_others(sleeper, now + ticks);
}

[[gnu::noinline]] Turn Scheduler::sleep_with_checks(std::int64_t ticks, Site site) {
    Record& sleeper = enter(site, ticks);
    sleeper.delay = ticks;
    if (sleeper.cancelled) return {&sleeper, &sleeper};
    const std::int64_t due = time_after(sleeper.delay, sleeper.site);
    if (sleeper.disturbed && !sleeper.extras().pausers.empty()) {
        sleeper.extras().paused_delay = sleeper.delay;
        tell_followers(sleeper);
    } else {
        schedule(sleeper, due);
    }
    return hand_over(sleeper);
}

Turn Scheduler::sleep_until(Time time, Site site) {
    Record& sleeper = enter(site, std::max(time.ticks(), now) - now);
    if (time.ticks() < now)
        throw_model_error(fmt::format("wait_until({0}): that time has passed, and the clock cannot go back. If that is "
                                      "expected, write wait_until([] {{ return reached({0}); }})",
                                      to_string(time)),
                          site);
    if (time.ticks() > now && time.ticks() - now < Delay::shortest_sure)
        check_short_delay(Time::from_ticks(time.ticks() - now), site);
    if (sleeper.cancelled) return {&sleeper, &sleeper};
    sleeper.delay = -1;
    schedule(sleeper, time == Time::never() ? time_after(never, site) : time.ticks());
    return hand_over(sleeper);
}

Turn Scheduler::step_back(Stage stage, Site site) {
    Record& waiter = enter(site);
    if (waiter.cancelled) return {&waiter, &waiter};
    waiter.stage = stage;
    // The model has asked to go last, so shuffling ties must not move this puck.
    enqueue(waiter, waiter.chain_rank(), order_step == 1 ? next_order() : never);
    waiter.stage = Stage::normal;
    return hand_over(waiter);
}

}  // namespace pucksim::detail
