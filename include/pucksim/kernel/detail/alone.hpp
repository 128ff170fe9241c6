#pragma once

// The two quickest ways to let time pass, which are inlined into the model's code. They help models in which only one
// or two pucks wait for a time, such as a producer and a consumer. They cost any other model one comparison per wait.
//
// The active puck is "alone" until the time `alone_until`: before then nothing else can run and nothing needs checking,
// so a shorter wait only moves the clock. Whatever could make that untrue calls `stop_running_alone`, which sets
// `alone_until` to 0. Examples are a new event, a change of mode, an interrupt and a new observer.
//
// If `alone_until` is not 0 and there is a `partner`, the partner is a puck that is due at exactly that time and is the
// only future event. A longer wait then simply swaps the two pucks. No other file reads these two members, and a debug
// build checks both against the lists at every use.

#include <pucksim/kernel/detail/scheduler.hpp>

namespace pucksim::detail {

inline void Scheduler::find_how_long_alone() {
    if (future.few.size() == 1) {
        if (Event& only = future.few.earliest(); only.kind == Event::Kind::resume && only.rank < limit) {
            partner = &static_cast<Record&>(only);
            alone_until = only.rank;
            return;
        }
    }
    partner = nullptr;
    alone_until = static_cast<std::int64_t>(std::min(future.few.bound(), static_cast<std::uint64_t>(limit)));
}

inline bool Scheduler::is_really_alone(std::int64_t until) const {
    bool is_alone = mode == Mode::puck && !careful && !active->disturbed && chain.empty() && until <= limit;
    future.each([&](const Event& event) { is_alone = is_alone && event.rank >= until; });
    return is_alone;
}

inline bool Scheduler::may_change_places(std::uint64_t due) const {
    return !rarely(alone_until == 0) && !rarely(due <= static_cast<std::uint64_t>(alone_until)) &&
           !rarely(due >= static_cast<std::uint64_t>(limit)) && !rarely(!exceptions->empty());
}

/// Makes the active puck the only future event, and its partner the active puck.
inline Turn Scheduler::change_places(std::int64_t ticks, Site site) {
    if (is_debug_build)
        assume(is_really_alone(alone_until) && !future.has_many() && &future.few.earliest() == partner &&
               partner->rank == alone_until);
    Record& sleeper = *active;
    Record& next = *std::exchange(partner, &sleeper);
    sleeper.site = site;
    sleeper.delay = ticks;
    sleeper.rank = now + ticks;
    sleeper.place = Event::Place::future;
    future.few.replace_only(sleeper);
    next.place = Event::Place::nowhere;
    now = std::exchange(alone_until, sleeper.rank);
    assume(&next != &sleeper);
    return {&sleeper, &activate(next)};
}

template <class Deliver>
inline void Scheduler::wait_for(std::int64_t ticks, Site site, Deliver if_disturbed) {
    const std::uint64_t due = static_cast<std::uint64_t>(now) + static_cast<std::uint64_t>(ticks);
    if (due < static_cast<std::uint64_t>(alone_until) && ticks != 0) {
        if (is_debug_build) assume(is_really_alone(alone_until));
        now = static_cast<std::int64_t>(due);
        active->site = site;
        count_activation(active->id);
        return;
    }
    // Both cases share one jump, so that the processor can predict where a puck resumes.
    const Turn turn = partner != nullptr && may_change_places(due) ? change_places(ticks, site) : sleep(ticks, site);
    jump(turn);
    if (turn.waiter->disturbed) [[unlikely]]
        if_disturbed(*turn.waiter);
}

}  // namespace pucksim::detail
