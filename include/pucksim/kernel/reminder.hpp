#pragma once

#include <span>

#include <pucksim/kernel/condition.hpp>

namespace pucksim {

/// For an element that holds waiting pucks back by a rule, such as the model's function that chooses whom to serve. A
/// reminder notes what the rule reads, as for a condition, and calls `look_again` once any of that has changed.
class Reminder : public Action, public detail::Reader {
public:
    using Action::Action;
    ~Reminder() override {
        if (is_set()) leave_lists(scheduler_);
    }

    /// Calls `rule`, which returns whether any puck may go on. If none may, the reminder is set. Unlike a condition, a
    /// rule may read `now()`. An exception from the rule ends the run.
    template <class Rule>
    bool ask(Rule rule) noexcept {
        return ask(&rule, [](void* erased) -> bool { return (*static_cast<Rule*>(erased))(); });
    }
    bool is_set() const { return watches_ != nullptr; }

protected:
    virtual void look_again() = 0;

private:
    friend class detail::DelayList;

    bool ask(void* rule, bool (*call)(void*)) noexcept;
    void fire() final;
    bool has_read_now() const final { return has_read_now_; }

    bool has_read_now_ = false;
};

/// For use in a rule. Returns whether `puck` is making progress, or waits only for pucks that are. A puck that waits
/// for one of the `closed` elements makes no progress, and nor does the puck `stopping`. The call counts as a read of
/// everything that the answer depends on.
bool is_on_its_way(Puck puck, std::span<const Element* const> closed, Puck stopping);

}  // namespace pucksim
