#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include <pucksim/model/resource.hpp>

#include "wear_clock.hpp"

namespace pucksim::detail {

/// The waiters of a Matcher that ask for the same.
struct WaiterGroup;

/// The units that have one set-up.
struct UnitShelf {
    RankedList<PooledUnit> free;
    int units = 0;
};

/// All that a resource knows of one unit. While it is free, it stands on its shelf.
struct PooledUnit final : Ranked, ResourceUnit {
    enum State : std::uint8_t { idle, working, held_up, out_of_order, away, states };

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

    Hold* hold = nullptr;
    UnitShelf* shelf = nullptr;
    /// The next unit of its hold, or 0.
    int next_of_hold = 0;
    State state = away;
    bool is_free = false;
    /// One of its own outages has begun.
    bool is_down = false;
    /// It is down and on shift, so it is one of the resource's `units_out`.
    bool counts_as_out = false;
    /// Its hold waits for its repair, so it is not in use.
    bool is_stalled = false;
    /// It is a station's server that is being set up, or is blocked.
    bool is_held_up = false;
    /// It stands among the matcher's `called_`.
    bool is_called = false;
    /// The matcher's `epoch_` when it last refused everyone.
    std::int64_t refused_in = 0;
    std::int64_t hold_count = 0;
    Time state_since;
    std::array<std::int64_t, states> ticks_in{};
    /// At work, which a warm-up must not make it forget.
    std::int64_t ticks_before_reset = 0;
    /// In order of coming. At most one has begun.
    std::vector<Outage*> outages;
    std::unique_ptr<WearClock> wear;
    PieceCounter pieces;
    /// Those that wait for this unit alone.
    RankedList<WaiterGroup> groups;
};

/// Gives the units of a resource their identities. The resource still counts how many are free, and at least so many
/// stand on the shelves. Units are made as they are needed, since a capacity may stand for "no limit".
class UnitPool final : ElementPart, Action {
public:
    static constexpr int most_units = 1'000'000;

    explicit UnitPool(Resource& owner);

    PooledUnit& operator[](int number) { return *units_[static_cast<std::size_t>(number - 1)]; }
    const std::vector<std::unique_ptr<PooledUnit>>& all() const { return units_; }
    const DispatchRules& rules() const { return rules_; }
    /// From now on it has every unit that the resource may have, since they are not all alike.
    void make_all(Site site = {});
    bool has_all() const { return has_all_; }
    /// Just before the resource's capacity changes.
    void follow_capacity(int capacity);
    /// Whether outages of the whole resource leave it no unit.
    void set_all_out(bool all_out);

    // Choosing: unit_choice.cpp.
    UnitRequest request_of(const Hold& claim) const;
    /// These two must be called as rules are.
    bool may_take(const PooledUnit& unit, const Hold& claim) const;
    /// How many free units may take it, up to the number that it wants.
    int count_free_for(const Hold& claim);
    /// Calls `visit` with each free unit until it returns true.
    template <class Visit>
    bool any_free(Visit visit) {
        for (auto& [type, shelf] : shelves_)
            for (PooledUnit& unit : shelf.free)
                if (visit(unit)) return true;
        return false;
    }
    PooledUnit* first_free();
    DispatchRank rank(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim) const;

    // Holding: unit_pool.cpp.
    void give(Hold& claim, int count);
    void take_back(Hold& hold, int count, bool is_job_done);
    void follow_move(Hold& hold);
    /// Begins the failures that the jobs just done have brought on.
    void wear_out() {
        if (!worn_.empty()) fail_worn();
    }
    void hold_up(PooledUnit& unit, bool is_held_up) {
        unit.is_held_up = is_held_up;
        if (!ended()) record(unit, unit.number_ <= capacity_);
    }
    void set_setup(PooledUnit& unit, int type);
    Usage usage_of(const PooledUnit& unit) const;
    void summarize(Summary& summary) const;

    // Outages: unit_outages.cpp.
    void add(Outage& outage);
    void remove(Outage& outage);
    /// Takes up to `most` units that a hold is waiting for from it. Returns how many.
    int take_back_broken(Hold& hold, int most);
    /// Whether its units would be of use to `claim`.
    bool is_worth_evicting(const Hold& hold, const Hold& claim);
    void evict_those_off_shift();

    /// A station's, which is asked only to compare units.
    std::function<Time(int from, int to)> setup_time;
    /// The unit that the next claim must be given.
    PooledUnit* promised = nullptr;
    /// Those of the whole resource.
    PieceCounter pieces;

private:
    void make_up_to(int count);
    /// Brings the shelves, the counts and the statistics into line with the unit.
    void update(PooledUnit& unit);
    void record(PooledUnit& unit, bool on_shift);
    void shelve(PooledUnit& unit);
    void fail_worn();
    PooledUnit& choose(const Hold& claim);
    PooledUnit* best_for(const Hold& claim);
    Time setup_between(int from, int to);
    bool goes_before(const PooledUnit& a, const PooledUnit& b, bool needs_setup) const;
    void advance(PooledUnit& unit, bool spares_the_ready = true);
    void stall(PooledUnit& unit);
    void resume(PooledUnit& unit);
    void fire() override;
    std::string describe() const override { return "a failure at " + resource_.label(); }
    Site site() const override { return resource_.site(); }
    void reset() override;
    void freeze() override {}

    Resource& resource_;
    const DispatchRules& rules_;
    std::vector<std::unique_ptr<PooledUnit>> units_;
    /// By set-up. None is without units.
    std::map<int, UnitShelf> shelves_;
    int capacity_;
    bool has_all_ = false;
    bool all_out_ = false;
    std::int64_t shelvings_ = 0;
    /// For round robin: the round and the number of the unit that was taken last.
    std::int64_t round_ = 0;
    int last_taken_ = 0;
    std::vector<PieceLimit*> worn_;
    /// Units that failed while their holders were due to move. As an action, the pool stalls those that stayed.
    std::vector<PooledUnit*> spared_;
};

}  // namespace pucksim::detail
