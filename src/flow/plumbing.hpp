#pragma once

#include <limits>
#include <memory>
#include <vector>

#include <pucksim/flow/rate_level.hpp>
#include <pucksim/kernel/action.hpp>

namespace pucksim {

/// The flows that are joined to one RateLevel. As an Action, it fires in the tick in which the level reaches a bound.
struct RateLevel::Plumbing final : Action {
    static constexpr std::size_t outside = std::numeric_limits<std::size_t>::max();

    /// The flows into a level, or those out of it, with the sum of their present slopes.
    struct Side {
        std::vector<RateFlow*> flows;
        Amount slope = 0;
    };

    explicit Plumbing(RateLevel& owner) : Action(owner.simulation(), Stage::early), level(owner) {}

    /// Works out the rates of the flows again after a change of this level, whose value was `old_value`.
    void rebalance(Amount old_value);
    /// Does the same after a change of a flow between these two levels.
    static void rebalance(RateLevel& from, RateLevel& to);

    /// Whether the level is empty with nothing coming in, so that no flow out of it can run.
    bool has_no_supply() const { return level.start_.slope == 0 && level.start_.value == level.low_ && supply() <= 0; }
    /// Whether the level is full with nothing going out, so that no flow into it can run.
    bool has_no_room() const { return level.start_.slope == 0 && level.start_.value == level.high_ && drain() <= 0; }
    Amount net_slope() const { return in.slope - out.slope; }

    /// Whether this level, or one that open flows join it to, has yet to reach a bound. Adds that time to `prospects`.
    bool expects_change(Prospects& prospects);
    /// Must be called when one of the level's flows is shut, since levels that were joined may now be apart.
    void forget_last_search() const {
        if (last_found) *last_found = nullptr;
    }

    bool needed() const override { return false; }
    void fire() override { rebalance(level.start_.slope > 0 ? level.high_ : level.low_); }
    std::string describe() const override { return level.label() + " reaching a bound"; }
    Site site() const override { return level.site(); }

    RateLevel& level;
    Side in;
    Side out;
    /// The level's index in the Region that is being solved.
    std::size_t member = outside;

private:
    Amount supply() const { return in.slope + level.slope_; }
    Amount drain() const { return out.slope - level.slope_; }

    /// The level that `expects_change` found last time, shared by all the levels that the search passed. The next
    /// search starts there, so that it does not walk the length of a chain after every event.
    std::shared_ptr<Plumbing*> last_found;
};

}  // namespace pucksim
