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

/// The pucks that wait for one and the same list of needs. Only the first can be next, so a release looks at one puck
/// for each list, however many wait.
class Combination : public std::enable_shared_from_this<Combination> {
public:
    std::vector<Need> needs;
    bool preempts = false;
    RankedList<Ranked> waits;
};

/// Waits for all its claims at once.
class JointWait final : public ResourceWait, public Ranked {
public:
    explicit JointWait(std::vector<Hold>& claims) : ResourceWait(claims.data(), claims.size()) {}

    static Holds seize_all(const std::vector<Need>& needs, Delay patience, bool may_fail, bool preempts);
    static Hold seize_any(const std::vector<Need>& choices, Delay patience, bool may_fail);
    /// Serves the best joint wait at `resource` that can have all it needs, unless `rival` goes before it there.
    static bool serve_best(Resource& resource, const Waiter* rival, bool first);

    /// Those that a choice at `resource` is shown.
    static void add_offers(const Resource& resource, std::vector<Waiter*>& offers);

    ~JointWait() { leave_combination(); }
    Hold& claim_on(const Resource& resource) const;
    /// Whether the holders of all that it lacks will release that, although its other units are kept from everyone.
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

/// What shifts, failures and repairs will do to a resource if its pucks do nothing.
struct Outlook {
    explicit Outlook(const Resource& of);

    /// Its capacity at a later time, and the time of the change after that.
    std::pair<int, Time> shift_at(Time time) const;
    /// The units that a claim can then have, with or without the repairs that pucks make.
    std::int64_t units_for(const Hold* claim, int capacity, bool with_pucks) const;
    /// The units that other waiters have as parts, and that the deepest cut would take from them.
    std::int64_t parts_taken_back(const Hold& claim) const;
    /// The units of the holds that a cut to `working` evicts. With `seen_free`, only those that the active puck's
    /// condition will find free once the cut is over.
    int units_evicted(int working, bool seen_free) const;
    /// Whether there will be a time at which all these claims, at any resources, fit.
    static bool will_fit(std::span<const Hold* const> claims, const Resource* without_pucks);
    /// One that fits now, and is not served, waits for something else.
    bool will_fit_later(const Hold& claim, bool with_pucks) const;
    bool mends(const PooledUnit& unit, bool with_pucks) const;
    bool will_serve(bool with_pucks) const;
    Time next_event() const;
    void add_next_change_to(Prospects& prospects) const;
    int capacity_after_breaks() const;
    /// The present one, and those of the shifts to come.
    std::set<int> capacities() const;
    /// One with some units, in which others can pass the hold if it has been evicted.
    bool has_shift_too_small_for(const Hold& hold) const;
    std::int64_t out_for_good() const;
    int least_working() const;

    const Resource& resource;
    std::int64_t back_by_clock = 0;
    std::int64_t back_by_pucks = 0;
    /// Of failures that wait for jobs to finish.
    std::int64_t postponed = 0;
    /// Of all the failures that are under way or to come.
    std::int64_t may_fail = 0;
    /// The units in use that a failure of their own will stop. They count as idle until it is repaired.
    std::set<const PooledUnit*> may_stall;
    bool evicts = false;
    Time next_repair = Time::never();
    Time next_failure = Time::never();
    std::vector<Puck> repairs;
    /// The units that are under repairs of their own, and whether a puck makes that.
    std::map<const PooledUnit*, bool> mended;
};

/// All that a plain resource does without. As an action, it is the next change of shift.
struct ResourceFeatures final : Action {
    explicit ResourceFeatures(Resource& owner);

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

    /// Finishes a cut that has to wait for other events of its instant.
    struct Eviction final : Action {
        explicit Eviction(Resource& owner) : Action(owner.simulation()), resource(owner) {}
        void schedule_first();
        void schedule_last();
        void fire() override { resource.evict_excess(stage == Stage::normal); }
        std::string describe() const override { return "an eviction from " + resource.label(); }
        Site site() const override { return resource.site(); }

        Resource& resource;
    };

    Resource& resource;
    ResourceOptions options;
    std::size_t next_shift = 0;
    Time cycle_start;
    std::unique_ptr<Crews> crews;

    /// Null unless the units have numbers, and unless they choose among the waiters.
    std::unique_ptr<UnitPool> units;
    std::unique_ptr<Matcher> matcher;
    bool reports_units = false;
    CountAccumulator<> pushed_out{resource};
    std::vector<Combination*> combinations;
    List<Attachment> attachments;
    List<Attachment> listeners;
    WearClock wear;
    Eviction eviction;
    /// What a cut in progress will leave.
    int most_in_use = std::numeric_limits<int>::max();
    /// Victims whose hook is still to be called, which waits until the resource is in order again.
    std::vector<std::pair<Puck, int>> evicted;

    /// Those of all outages, and of the outages that still wait for jobs to finish.
    std::int64_t units_out = 0;
    std::int64_t units_due = 0;
    /// Those of `units_out` whose outages are their own.
    std::int64_t own_units_out = 0;
    int most_units;
    /// Units on shift or working overtime, and those of them that stand broken.
    LevelAccumulator staffed;
    LevelAccumulator broken;
    /// The most units so far, or in a shift to come. Those of its shares that are for a period are shares of these.
    LevelAccumulator largest;
    /// The units that work although their shift is over, if a timetable lets them.
    std::optional<LevelAccumulator> overtime;
    int largest_shift = 0;
    Availability availability;
};

}  // namespace pucksim::detail
