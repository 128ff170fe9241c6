#pragma once

#include <span>

#include <pucksim/kernel/condition.hpp>

namespace pucksim {

/// For an element that holds pucks back by a rule, such as the model's choice of a waiter. It notes what the rule
/// reads, as for a condition, and calls `look_again` once any of that has changed.
class Reminder : public Action, public detail::Reader {
public:
    using Action::Action;
    ~Reminder() override {
        if (is_set()) leave_lists(scheduler_);
    }

    /// Whether `rule` lets anyone go on. Unlike a condition it may read `now()`. An exception from it ends the run.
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

/// For a rule: whether a puck is on its way, or waits only for others that are. Those who wait for one of the `closed`
/// elements are not, and nor is `stopping`. It counts as a read of all that the answer depends on.
bool is_on_its_way(Puck puck, std::span<const Element* const> closed, Puck stopping);

}  // namespace pucksim
