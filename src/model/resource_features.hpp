#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include <pucksim/model/seize_several.hpp>

#include "crews.hpp"
#include "matcher.hpp"

namespace pucksim::detail {

struct Victims : boost::container::small_vector<Hold*, 4> {};

/// The pucks that wait in `seize_all` for the same list of needs. Only the first of them can be served next, so a
/// release looks at one puck for each list, however many wait.
class Combination : public std::enable_shared_from_this<Combination> {
public:
    std::vector<Need> needs;
    bool preempts = false;
    RankedList<Ranked> waits;
};

/// The wait of a puck that must have all of its claims at once.
class JointWait final : public ResourceWait, public Ranked {
public:
    explicit JointWait(std::vector<Hold>& claims) : ResourceWait(claims.data(), claims.size()) {}

    static Holds seize_all(const std::vector<Need>& needs, Delay patience, bool may_fail, bool preempts);
    static Hold seize_any(const std::vector<Need>& choices, Delay patience, bool may_fail);
    /// Serves the best joint wait at `resource` that can have all it needs, unless `rival` is ahead of it there.
    static bool serve_best(Resource& resource, const Waiter* rival, bool first);

    /// Adds the joint claims from which a `Discipline::by_choice` at `resource` may choose.
    static void add_offers(const Resource& resource, std::vector<Waiter*>& offers);

    ~JointWait() { leave_combination(); }
    Hold& claim_on(const Resource& resource) const;
    /// Whether the holders of the units that this wait lacks will release them, even if its other units are reserved.
    bool will_be_served(Puck stopping) const;

private:
    static std::vector<Hold> begin_claims(const std::vector<Need>& needs, Delay patience);
    static bool can_preempt(const Hold& claim);
    bool can_have_all(const Resource* but = nullptr) const;
    void take_all(bool waited, bool first);
    void join(const std::vector<Need>& needs);
    void stand_in_combination();
    void leave_combination();
    void withdraw() override;
    void after_reranking() override;
    const char* conjunction() const override { return " and "; }

    std::shared_ptr<Combination> combination_;
};

/// What shifts, failures and repairs will do to a resource if its pucks do nothing. A run with no end time uses this
/// to decide whether a waiter can still be served.
struct Outlook {
    explicit Outlook(const Resource& of);

    /// Returns the capacity at a later time, and the time of the next change after that time.
    std::pair<int, Time> shift_at(Time time) const;
    /// Counts the units that a claim can have at this capacity, with or without the repairs that pucks make.
    std::int64_t units_for(const Hold* claim, int capacity, bool with_pucks) const;
    /// Counts the units that other waiters hold under `takes_part`, and that the deepest cut would take from them.
    std::int64_t parts_taken_back(const Hold& claim) const;
    /// The units of the holds that a cut to `working` evicts. With `seen_free`, only those that the active puck's
    /// condition will find free once the cut is over.
    int units_evicted(int working, bool seen_free) const;
    /// Whether there will be a time at which all these claims, at any resources, fit.
    static bool will_fit(std::span<const Hold* const> claims, const Resource* without_pucks);
    /// This is false for a claim that fits now, because such a claim must be waiting for something other than units.
    bool will_fit_later(const Hold& claim, bool with_pucks) const;
    bool mends(const PooledUnit& unit, bool with_pucks) const;
    /// Whether the end of a shift will evict the holder of a broken unit, who can then take another unit.
    bool moves_stalled_holder() const;
    bool will_serve(bool with_pucks) const;
    Time next_event() const;
    void add_next_change_to(Prospects& prospects) const;
    int capacity_after_breaks() const;
    /// Returns the present capacity, and the capacities of the shifts to come.
    std::set<int> capacities() const;
    /// Whether a shift has some units but too few for the hold. Other waiters can then pass the hold if it is evicted.
    bool has_shift_too_small_for(const Hold& hold) const;
    std::int64_t out_for_good() const;
    int least_working() const;

    const Resource& resource;
    std::int64_t back_by_clock = 0;
    std::int64_t back_by_pucks = 0;
    /// The units of the failures that are waiting for jobs to finish.
    std::int64_t postponed = 0;
    /// The units of all the failures that are under way or still to come.
    std::int64_t may_fail = 0;
    /// The units in use that a failure of their own will stop. They count as idle until it is repaired.
    std::set<const PooledUnit*> may_stall;
    bool evicts = false;
    Time next_repair = Time::never();
    Time next_failure = Time::never();
    std::vector<Puck> repairs;
    /// The single units that are under repair, each with whether a puck is making the repair.
    std::map<const PooledUnit*, bool> mended;
};

/// The state that a plain resource does not need. It is also the Action that makes the next change of shift.
struct ResourceFeatures final : Action {
    explicit ResourceFeatures(Resource& owner);

    WearClock& wear_clock();
    void start_shifts();
    void check_shifts();
    void read_roster_ahead();
    Time next_start() const;
    int take_next_shift();
    void schedule_next_shift();
    void fire() override;
    std::string describe() const override { return "a change of shift at " + resource.label(); }
    bool needed() const override { return false; }
    Site site() const override { return resource.site(); }
    int working(std::int64_t out) const {
        return static_cast<int>(std::max<std::int64_t>(0, resource.capacity_ - out));
    }

    /// Finishes a cut in capacity that has had to wait for other events of the same instant.
    struct Eviction final : Action {
        explicit Eviction(Resource& owner) : Action(owner.simulation()), resource(owner) {}
        void schedule_first();
        void schedule_last();
        void fire() override { resource.evict_excess(stage == Stage::normal); }
        std::string describe() const override { return "an eviction from " + resource.label(); }
        Site site() const override { return resource.site(); }

        Resource& resource;
    };

    // Every seize and release reads the members from here to `has_use_hooks`, so they share a cache line.

    /// Null unless the units have numbers.
    alignas(64) std::unique_ptr<UnitPool> units;
    /// Null unless the units choose among the waiters.
    std::unique_ptr<Matcher> matcher;
    std::unique_ptr<Crews> crews;
    std::vector<Combination*> combinations;
    /// True if `overtime`, `wear` or a listener has to be told of every change in the number of units in use.
    bool follows_use = false;
    /// True if the options have `on_seize` or `on_release`.
    bool has_use_hooks = false;

    bool reports_units = false;
    Resource& resource;
    ResourceOptions options;
    std::size_t next_shift = 0;
    Time cycle_start;
    CountAccumulator<> pushed_out{resource};
    List<Attachment> attachments;
    /// The attachments that are told of every change of use.
    List<Attachment> listeners;
    /// Null unless the whole resource fails by its busy time.
    std::unique_ptr<WearClock> wear;
    Eviction eviction;
    /// The number of units that the cut in progress will leave in use.
    int most_in_use = std::numeric_limits<int>::max();
    /// The evicted pucks for which `on_preempt` has yet to be called. It is called once the resource is consistent
    /// again.
    std::vector<std::pair<Puck, int>> evicted;

    /// The units that all the outages take.
    std::int64_t units_out = 0;
    /// The part of `units_out` whose outages are still waiting for jobs to finish.
    std::int64_t units_due = 0;
    /// The part of `units_out` that comes from outages of single units.
    std::int64_t own_units_out = 0;
    int most_units;
    /// Units on shift or working overtime, and those of them that stand broken.
    LevelAccumulator staffed;
    LevelAccumulator broken;
    /// The largest capacity so far, or in a shift to come. The shares in a tabulation by period are relative to this.
    LevelAccumulator largest;
    /// The units that work although their shift is over. It is empty unless the shifts let jobs finish.
    std::optional<LevelAccumulator> overtime;
    int largest_shift = 0;
    Availability availability;
};

}  // namespace pucksim::detail
