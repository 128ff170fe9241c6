// Finds conditions that have become true without being woken, which happens when they read a plain variable.
//
// An audit tests every waiting condition at the end of an instant. It is not an event: it only lowers the scheduler's
// `limit`. Its cost is estimated in activations, and is kept below 2% of the activations that the run has made.

#include <pucksim/kernel/condition.hpp>

#include "internals.hpp"

namespace pucksim::detail {
namespace {

// Each cost is fifty times the real one, which is what gives the 2%.
constexpr std::int64_t cost_of_audit = 200;
constexpr std::int64_t cost_of_watch = 4;
constexpr std::int64_t cost_of_test = 30;
constexpr std::int64_t cost_of_read = 8;

/// This starting allowance lets a small model be audited at every instant. It costs a whole study a few milliseconds.
std::int64_t credit_of(std::uint64_t replication) {
    if (replication == 1) return 1'000'000;
    return replication <= 100 ? 100'000 : 0;
}

}  // namespace

void Scheduler::begin_audits() {
    audit_at = time_of_next_audit();
    update_limit();
}

std::int64_t Scheduler::time_of_next_audit() const { return now + 1 + std::min(rare->audits.gap, never - now - 2); }

bool Scheduler::audit() noexcept {
    Audits& audits = rare->audits;
    std::int64_t cost = cost_of_audit;
    audits.sleepers.clear();
    watches.each([&](const Watch& watch) {
        cost += cost_of_watch;
        if (watch.event != nullptr && watch.event->place != Event::Place::chain && watch.list != &rare->polled &&
            Reader::of(*watch.event).starts_with(watch))
            audits.sleepers.push_back(watch.event);
    });
    try {
        for (Event* event : audits.sleepers) {
            const bool is_puck = event->kind == Event::Kind::retest;
            const Restore caller{active, is_puck ? static_cast<Record*>(event) : &host};
            Reader& reader = Reader::of(*event);
            if (reader.would_go_on(*this) && reader.was_missed(*this))
                throw_model_error(reader.complaint(), is_puck ? Site{} : static_cast<Action*>(event)->site());
            cost += cost_of_test + cost_of_read * (reads.end() - reads.begin());
        }
    } catch (...) {
        fail(std::current_exception());
    }

    // The next audit is due when the run has made up for the cost so far, if events go on at their recent rate.
    const auto events = static_cast<std::int64_t>(activations);
    const std::int64_t debt = (audits.spent += cost) - events - credit_of(options.replication);
    const auto elapsed = static_cast<double>(now + 1 - std::exchange(audits.last_time, now));
    const auto recent = static_cast<double>(events + 1 - std::exchange(audits.last_events, events));
    const double gap = elapsed * std::clamp(static_cast<double>(debt) / recent, 0.0, 8.0);
    audits.gap = static_cast<std::int64_t>(std::min(gap, 0x1p62));
    return !audits.sleepers.empty();
}

void Scheduler::audit_at_end(bool instant_is_over) {
    // A change in the last instant cannot have kept a puck waiting, and the wake-up for it may have been still to come.
    const bool only_last_instant_is_new = rare->audits.gap == 0 && audit_at == now + 1;
    if (audit_at != never && (instant_is_over || !only_last_instant_is_new)) audit();
}

}  // namespace pucksim::detail
