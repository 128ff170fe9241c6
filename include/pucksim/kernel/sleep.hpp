#pragma once

// The two quickest ways to let time pass, which are inlined into the model's code.

#include <pucksim/kernel/scheduler.hpp>

namespace pucksim::detail {

inline bool Scheduler::may_change_places(std::uint64_t due) const {
    return !rarely(alone_until == 0) && !rarely(due <= static_cast<std::uint64_t>(alone_until)) &&
           !rarely(due >= static_cast<std::uint64_t>(limit)) && !rarely(!exceptions->empty());
}

/// The active puck becomes the only future event, in place of its partner.
inline Turn Scheduler::change_places(std::int64_t ticks, Site site) {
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

inline void Scheduler::wait_for(std::int64_t ticks, Site site) {
    const std::uint64_t due = static_cast<std::uint64_t>(now) + static_cast<std::uint64_t>(ticks);
    if (due < static_cast<std::uint64_t>(alone_until) && ticks != 0) {
        // The puck is next anyway.
        now = static_cast<std::int64_t>(due);
        active->site = site;
        count_activation(active->id);
        return;
    }
    // One jump for both, so that the processor can predict where a puck resumes.
    take(partner != nullptr && may_change_places(due) ? change_places(ticks, site) : sleep(ticks, site));
}

}  // namespace pucksim::detail
