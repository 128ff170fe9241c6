#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include <pucksim/model/resource.hpp>

#include "setup_times.hpp"
#include "wear_clock.hpp"

namespace pucksim::detail {

struct WaiterGroup;

/// The units that have the same set-up. A shelf's rank is the type of that set-up.
struct UnitShelf : Ranked {
    RankedList<PooledUnit> free;
    /// The number of units with this set-up, whether they are free or not.
    int units = 0;
};

/// The members of a PooledUnit that every job uses. They are a base so that they lie next to the busiest members of
/// ResourceUnit, which saves cache misses in a model with many units.
struct UnitUse {
    enum State : std::uint8_t { idle, working, held_up, out_of_order, away, states };

    Hold* hold = nullptr;
    UnitShelf* shelf = nullptr;
    /// The number of the next unit of the same hold, or 0.
    int next_of_hold = 0;
    State state = away;
    bool is_free = false;
    /// True if the unit has ever been given to a hold.
    bool has_been_used = false;
    /// True while one of the unit's own outages is under way.
    bool is_down = false;
    /// True while the unit is down and on shift, and so is counted in the resource's `units_out`.
    bool counts_as_out = false;
    /// True while the unit's hold is waiting for the unit's repair. The unit is then not in use.
    bool is_stalled = false;
    /// True while the unit is a station's server that is being set up or is blocked.
    bool is_held_up = false;
    /// True while the unit is in the matcher's `called_`.
    bool is_called = false;
    Time state_since;
    std::array<std::int64_t, states> ticks_in{};
    std::unique_ptr<WearClock> wear;
    /// The unit's own outages, in order of arrival. At most one of them has begun.
    std::vector<Outage*> outages;
    PieceCounter pieces;
};

/// Everything that a resource knows about one unit. While the unit is free, it is in its shelf's list.
struct alignas(64) PooledUnit final : Ranked, UnitUse, ResourceUnit {
    PooledUnit(Resource& resource, int number) : ResourceUnit(resource, number) {}
    static PooledUnit& of(const ResourceUnit& unit) {
        return const_cast<PooledUnit&>(static_cast<const PooledUnit&>(unit));
    }
    template <class Rule>
    auto offer(const Rule& rule, const UnitRequest& request) const {
        const Restore offered{is_on_offer_, true};
        return rule(*this, request);
    }

    bool is_in_use() const { return hold != nullptr && !is_stalled; }
    void enter(State new_state, Time now) {
        ticks_in[std::exchange(state, new_state)] += now.ticks() - std::exchange(state_since, now).ticks();
    }

    /// The matcher's `epoch_` when the unit last refused every waiter.
    std::int64_t refused_in = 0;
    /// The time at work before the statistics were reset, which `UnitOrder::least_used` still counts.
    std::int64_t ticks_before_reset = 0;
    /// The groups that wait for this particular unit.
    RankedList<WaiterGroup> groups;
};

/// Gives the units of a resource their identities. The resource still counts how many units are free, and the shelves
/// hold at least that many. Units are made as they are needed, because a huge capacity may stand for "no limit".
///
/// The pool is also an Action, which stalls the units in `spared_` at the end of the instant.
class UnitPool final : ElementPart, Action {
public:
    static constexpr int most_units = 1'000'000;

    explicit UnitPool(Resource& owner);

    PooledUnit& operator[](int number) { return *units_[static_cast<std::size_t>(number - 1)]; }
    const std::vector<std::unique_ptr<PooledUnit>>& all() const { return units_; }
    const DispatchRules& rules() const { return rules_; }
    /// Makes every unit that the resource may have, and keeps doing so. This is needed once units can differ.
    void make_all(Site site = {});
    bool has_all() const { return has_all_; }
    /// Call this whenever the resource's capacity changes.
    void follow_capacity(int capacity);
    /// Says whether outages of the whole resource have left it without any unit.
    void set_all_out(bool all_out);

    // Choosing: unit_choice.cpp. `may_take`, `rank` and `count_free_for` call the model's rules, so they must be called
    // inside `Reminder::ask`.
    bool may_take(const PooledUnit& unit, const Hold& claim);
    DispatchRank rank(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim);
    /// A rule that draws random numbers tells waiters apart without reading anything about them. This repeats a
    /// question to notice such a rule, and returns true only the first time that it does.
    bool turns_out_random(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim,
                          const DispatchRank& answer);
    /// Counts the free units that may take the claim, up to the number that the claim wants.
    int count_free_for(const Hold& claim);
    /// Calls `visit` with each free unit until it returns true.
    template <class Visit>
    bool any_free(Visit visit) {
        for (UnitShelf& shelf : stocked_)
            for (PooledUnit& unit : shelf.free)
                if (visit(unit)) return true;
        return false;
    }
    /// Returns the free unit that comes first by `unit_order`, or null.
    PooledUnit* first_free();
    /// Returns the free unit that the claim should be given.
    PooledUnit& choose(const Hold& claim);

    // Holding: unit_pool.cpp.
    void give(Hold& claim, int count);
    void take_back(Hold& hold, int count, bool is_job_done);
    void follow_move(Hold& hold);
    /// Begins the failures that the pieces just counted have made due.
    void wear_out() {
        if (!worn_.empty()) fail_worn();
    }
    void hold_up(PooledUnit& unit, bool is_held_up) {
        unit.is_held_up = is_held_up;
        if (!ended() && unit.is_in_use()) unit.enter(is_held_up ? PooledUnit::held_up : PooledUnit::working, clock());
    }
    void set_setup(PooledUnit& unit, int type);
    Usage usage_of(const PooledUnit& unit) const;
    void summarize(Summary& summary) const;

    // Outages: unit_outages.cpp.
    void add(Outage& outage);
    void remove(Outage& outage);
    /// Takes back up to `most` of the broken units whose repair a hold is waiting for. Returns how many it took.
    int take_back_broken(Hold& hold, int most);
    /// Whether `claim` could use the units of `hold`.
    bool is_worth_evicting(const Hold& hold, const Hold& claim);
    void evict_those_off_shift();

    /// Null unless the resource is a station with set-ups.
    std::unique_ptr<SetupTimes> setup_times;
    /// If this is set, the next claim is given this unit.
    PooledUnit* promised = nullptr;
    /// Counts the pieces of the whole resource.
    PieceCounter pieces;
    /// What the rules have read from their requests. The Matcher clears the `basis` before it asks about a waiter.
    RequestReads reads;

private:
    void make_up_to(int count);
    /// Brings the shelves, the counts and the statistics up to date with the unit's flags.
    void update(PooledUnit& unit);
    /// The same as `update`, but inlined.
    void refresh(PooledUnit& unit);
    void set_hold(PooledUnit& unit, Hold* hold);
    void join_shelf(PooledUnit& unit);
    void put_on_shelf(PooledUnit& unit);
    void take_off_shelf(PooledUnit& unit);
    void on_free(PooledUnit& unit);
    void fail_worn();
    UnitRequest request_of(const Hold& claim);
    PooledUnit& choose_by_rules(const Hold& claim);
    PooledUnit* best_for(const Hold& claim);
    Time setup_between(int from, int to) const;
    bool goes_before(const PooledUnit& a, const PooledUnit& b, bool needs_setup) const;
    void advance(PooledUnit& unit, bool spares_the_ready = true);
    void stall(PooledUnit& unit);
    void resume(PooledUnit& unit);
    void fire() override;
    std::string describe() const override { return "a failure at " + resource_.label(); }
    Site site() const override { return resource_.site(); }
    void reset() override;
    void freeze() override {}

    bool has_all_ = false;
    bool all_out_ = false;
    /// These two repeat parts of `rules_`, which every job would otherwise have to fetch into the cache.
    UnitOrder unit_order_;
    bool has_rules_for_units_;
    int capacity_;
    /// For round robin: the number of the unit that was taken last, and the round in which it was taken.
    int last_taken_ = 0;
    std::int64_t round_ = 0;
    Resource& resource_;
    std::vector<std::unique_ptr<PooledUnit>> units_;
    std::vector<PieceLimit*> worn_;
    /// The shelves that have a free unit.
    RankedList<UnitShelf> stocked_;
    /// There is a shelf for each set-up that some unit has.
    std::map<int, UnitShelf> shelves_;
    const DispatchRules& rules_;
    std::int64_t times_freed_ = 0;
    std::uint64_t ranks_asked_ = 0;
    std::uint64_t next_rank_to_repeat_ = 1;
    /// True once a rank has given two answers to one question, as a rule that draws random numbers does.
    bool has_random_ranks_ = false;
    /// The units that failed while their holders were about to run, and so might have released them.
    std::vector<PooledUnit*> spared_;
};

}  // namespace pucksim::detail
