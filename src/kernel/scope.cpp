#include <pucksim/kernel/scope.hpp>

namespace pucksim {

Puck Scope::adopt(Puck puck) {
    add(*detail::Scheduler::alive(puck), 0, 0);
    return puck;
}

void Scope::join(Site site) {
    this_simulation(site).begin_wait(site);
    while (!members_.empty())
        if (!puck_of(members_.back()).try_join_for({Time::never(), site})) return;  // The caller is being unwound.
}

void Scope::cancel(Site site) {
    while (!members_.empty()) {
        detail::forbid_in_condition("a cancellation", site);
        detail::Record& child = *members_.back().record;
        detail::Scheduler& scheduler = *child.scheduler;
        // Any other child stays a member until it has finished, since a destructor of the child may resume this puck
        // early.
        if (&child == scheduler.active || scheduler.mode == detail::Mode::action) drop(child.handle());
        scheduler.cancel(child, true);
    }
}

}  // namespace pucksim
