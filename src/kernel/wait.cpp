#include <pucksim/kernel/wait.hpp>

#include <pucksim/platform/exceptions.hpp>

#include "internals.hpp"

namespace pucksim {
namespace detail {
namespace {

constexpr int most_waits_after_cancel = 100;

std::int64_t time_remaining(Record& record, std::int64_t now) {
    if (record.wait != nullptr) return record.wait->time_out() ? record.wait->time_out()->remaining().ticks() : 0;
    if (record.place == Event::Place::future) return record.rank - now;
    return record.extras().paused_delay.value_or(0);
}

template <class Make>
[[gnu::always_inline]] inline auto with_next_interrupt(Record& record, std::int64_t remaining, Make make) {
    Extras& extras = record.extras();
    PendingInterrupt& due = extras.interrupts[extras.interrupts_delivered++];
    const auto made = make(std::move(due.cause), Time::from_ticks(due.remaining.value_or(remaining)));
    if (extras.interrupts_delivered == extras.interrupts.size()) {
        extras.interrupts.clear();
        extras.interrupts_delivered = 0;
    }
    refresh_disturbed(record);
    return made;
}

/// This is a separate function because the throw is compiled to a jump only if its caller has no locals in memory.
[[gnu::noinline]] void* make_interrupt(Record& record, std::int64_t remaining) noexcept {
    return with_next_interrupt(record, remaining, [](std::string&& cause, Time left) {
        return Unthrown<Interrupt>::make(std::move(cause), left);
    });
}

}  // namespace

Turn Scheduler::await_disturbed(Record& waiter) {
    tell_followers(waiter);
    if (!waiter.cancelled && (waiter.extras().interrupts.empty() || exceptions->in_flight > 0))
        return hand_over(waiter);
    disturb(waiter);
    unschedule(waiter);
    return {&waiter, &waiter};
}

/// Ends whatever wait the puck is in, so that the wait can throw.
void Scheduler::disturb(Record& record) {
    if (Wait* wait = record.wait) {
        if (wait->pending()) return end_wait(*wait, Outcome::disturbed);
        const bool was_granted = std::exchange(wait->outcome_, Outcome::disturbed) == Outcome::granted;
        if (was_granted && !wait->orphaned_) wait->pass_on();
    } else if (record.place != Event::Place::chain || record.rank >= Event::first_rank(Stage::settle)) {
        if (record.has_extras) record.extras().paused_delay.reset();
        unschedule(record);
        make_ready(record);
    }
}

void Scheduler::interrupt(Record& record, std::string&& cause) {
    tell([&](Observer& observer) { observer.on_interrupt(record.handle(), cause); });
    std::vector<PendingInterrupt>& interrupts = record.extras().interrupts;
    const bool ends_a_wait = interrupts.empty() && &record != active && !record.unwinding;
    const std::int64_t remaining = ends_a_wait ? time_remaining(record, now) : 0;
    interrupts.emplace_back(std::move(cause), remaining > 0 ? std::optional{remaining} : std::nullopt);
    flag(record);
    if (ends_a_wait) disturb(record);
}

void Scheduler::deliver(Record& record, std::int64_t remaining) {
    stop_running_alone();
    if (record.cancelled && ++record.waits_since_cancel > most_waits_after_cancel)
        abandon_active(
            "this puck was cancelled, but keeps on waiting. Rethrow from catch (...), and do not wait in a loop in a "
            "destructor");
    // A second exception in flight would end the program.
    if (exceptions->in_flight > 0) return;
    if (record.cancelled) return Unthrown<Cancelled>::raise(Unthrown<Cancelled>::make(), *exceptions);
    if (!record.extras().interrupts.empty())
        return Unthrown<Interrupt>::raise(make_interrupt(record, remaining), *exceptions);
}

void Scheduler::take_interrupt(std::optional<Interrupt>& interrupt, std::int64_t remaining) {
    stop_running_alone();
    if (mode != Mode::puck || active->cancelled || exceptions->in_flight > 0 || active->extras().interrupts.empty())
        return;
    with_next_interrupt(*active, remaining,
                        [&](std::string&& cause, Time left) { return &interrupt.emplace(std::move(cause), left); });
}

}  // namespace detail

void Wait::grant_first() {
    grant();
    record_.scheduler->unschedule(record_);
    record_.scheduler->make_first(record_, detail::Event::first_rank(Stage::normal));
}

void Wait::end_early(bool moves_on) {
    moves_on_ = moves_on;
    record_.scheduler->end_wait(*this, detail::Outcome::timed_out);
}

void Wait::cannot_return() const {
    record_.scheduler->abandon_active(
        "a destructor of this cancelled puck waits for " + describe() +
        ", but a cancelled puck is never served. Use a call that can fail there, such as try_seize_for");
}

void Wait::TimeOut::start(Time patience) {
    // A patience that outlasts the clock's range never runs out.
    if (!wait.pending() || patience.ticks() >= detail::Scheduler::never - 1 - scheduler_.now) {
        wait.is_open_ended_ = true;
        return;
    }
    wait.time_out_ = this;
    if (wait.record_.in_background && wait.record_.kind == Kind::retest)
        scheduler_.rare->background_has_two_events = true;
    priority = wait.priority();
    scheduler_.schedule(*this, scheduler_.now + patience.ticks());
}

void Wait::TimeOut::fire() { scheduler_.end_wait(wait, detail::Outcome::timed_out); }

}  // namespace pucksim
