#pragma once

#include <limits>
#include <vector>

#include <pucksim/flow/rate_level.hpp>
#include <pucksim/kernel/action.hpp>

namespace pucksim {

/// What a level has once a flow is joined to it. As an action, it is the tick in which the level reaches a bound.
struct RateLevel::Plumbing final : Action {
    static constexpr std::size_t outside = std::numeric_limits<std::size_t>::max();

    explicit Plumbing(RateLevel& owner) : Action(owner.simulation(), Stage::early), level(owner) {}

    /// Gives the flows near these levels their new rates, after any change.
    static void rebalance(std::initializer_list<RateLevel*> levels);

    /// Whether this level, or one that open flows join it to, has yet to reach a bound.
    bool expects_change(Prospects& prospects) const;

    bool needed() const override { return false; }
    void fire() override { rebalance({&level}); }
    std::string describe() const override { return level.label() + " reaching a bound"; }
    Site site() const override { return level.site(); }

    RateLevel& level;
    std::vector<RateFlow*> flows;
    /// All that comes in, less all that goes out.
    Amount slope = 0;
    /// Its number in the Region that is being worked on.
    std::size_t member = outside;
};

}  // namespace pucksim
