#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/model/detail/availability.hpp>
#include <pucksim/model/detail/resource_wait.hpp>
#include <pucksim/model/detail/supply_line.hpp>
#include <pucksim/model/resource_options.hpp>

namespace pucksim {

/// Units that pucks seize and release. A condition may read any of its state.
class Resource : public Element {
public:
    Resource(Simulation& simulation, std::string name, int capacity = 1, ResourceOptions options = {},
             Site site = Site::here())
        : Resource(simulation, "resource", std::move(name), capacity, std::move(options), site) {}
    /// Makes a resource whose number of units comes from the `roster` in its options.
    Resource(Simulation& simulation, std::string name, ResourceOptions options, Site site = Site::here())
        : Resource(simulation, std::move(name), 1, std::move(options), site) {}
    template <std::same_as<Resource> Self>
    Resource(Self&& moved) : Resource(refuse_to_move(moved), "") {}  // NOLINT(bugprone-forwarding-reference-overload)
    ~Resource() override;

    /// Waits until the units are free, and takes them.
    [[gnu::always_inline]] Hold seize(int units = 1, Site site = Site::here()) {
        Hold hold;
        if (!take_at_once(hold, units, site, {})) wait_in_line(hold, site);
        return hold;
    }
    /// The hold tests false if the patience ran out, or the line was at its limit.
    [[gnu::always_inline]] Hold try_seize_for(Delay patience, int units = 1) {
        Hold hold;
        seize_into(hold, patience, units);
        return hold;
    }
    /// The hold tests false if the line was at its limit.
    Hold seize_or_balk(int units = 1, Site site = Site::here()) { return try_seize_for({Time::never(), site}, units); }
    /// Never waits. The hold tests false if `seize` would have.
    Hold try_seize(int units = 1, Site site = Site::here());
    /// Works like `seize`, but takes units from holders of lower priority if that frees enough. Those holders get
    /// their units back ahead of the other waiters of their priority.
    [[gnu::always_inline]] Hold preempt(int units = 1, Site site = Site::here()) {
        Hold hold;
        if (!take_or_preempt(hold, units, site, {})) wait_in_line(hold, site);
        return hold;
    }
    Hold try_preempt_for(Delay patience, int units = 1) {
        Hold hold;
        if (!take_or_preempt(hold, units, patience.site(), patience.time())) wait_in_line_for(patience, hold);
        return hold;
    }

    /// These four forms say which units will do: `tools.seize({.type = recipe, .unit = 3})`.
    Hold seize(const SeizeOptions& options, Site site = Site::here()) {
        return request(options, {Time::never(), site}, false, false);
    }
    Hold try_seize_for(Delay patience, const SeizeOptions& options) { return request(options, patience, true, false); }
    Hold preempt(const SeizeOptions& options, Site site = Site::here()) {
        return request(options, {Time::never(), site}, false, true);
    }
    Hold try_preempt_for(Delay patience, const SeizeOptions& options) { return request(options, patience, true, true); }

    void set_capacity(int capacity, Cut cut = Cut::finish, Site site = Site::here());
    /// Returns the unit with this number. Units are numbered from 1.
    ResourceUnit& unit(int number, Site site = Site::here());
    const ResourceUnit& unit(int number, Site site = Site::here()) const {
        return const_cast<Resource*>(this)->unit(number, site);
    }

    /// The units on shift, broken or not.
    int capacity() const { return consult(availability, capacity_); }
    int in_use() const { return consult(use, in_use_); }
    /// The units that are on shift, not broken and not in use.
    int free() const { return std::max(0, consult(availability, free_)); }
    int broken() const { return capacity() - in_use_ - free_; }
    /// Whether any unit is in use.
    bool busy() const { return in_use() > 0; }
    bool idle() const { return in_use() == 0; }
    std::int64_t waiting() const { return read(line_.length()); }
    /// Returns the waiting pucks in order of arrival.
    std::vector<Puck> waiters() const { return read(line_.pucks()); }
    /// Shows the same pucks without copying them, for use in a `for` loop.
    LineView in_line() const { return read(line_.view()); }
    /// Returns the puck's place in the discipline's order, counted from 1, or 0 if the puck is not in the line.
    std::int64_t place_in_line(Puck puck) const;
    /// Returns the holders by falling priority. Within a priority, the puck that has held longest comes first.
    std::vector<Puck> holders() const override;
    bool may_free_itself() const override;
    bool changes_by_itself() const override;
    void list_prospects(Prospects& prospects) const override;
    void list_cuts_of_delays(Prospects& prospects) const override;
    bool imagine(Prospects& prospects, const std::function<bool()>& helps) override;
    void on_priority_change(Puck puck) override;
    std::vector<PuckGroup> groups() const override;

    /// Busy time over time on shift, where overtime counts as both.
    virtual double utilisation() const;
    Usage usage() const { return shares(); }
    /// The total time that units have worked after the ends of their shifts.
    double overtime() const;
    std::vector<TimeRatio> time_ratios() const override;
    /// The number of units given out, including those that were in use when the statistics were reset.
    std::int64_t entries() const { return read(entries_.value()); }
    /// The mean time for which a unit was held.
    double mean_time() const { return busy_time() / static_cast<double>(entries()); }
    Waits waits() const { return read(line_.waits()); }
    Statistics queue_lengths() const { return read(line_.lengths()); }
    std::int64_t balks() const { return read(balks_.value()); }
    std::int64_t pushed_out() const;
    std::int64_t preemptions() const { return consult(history, preemptions_.value()); }
    std::int64_t failures() const { return consult(history, failures_.value()); }

    void reset_statistics() override;

protected:
    Resource(Simulation& simulation, const char* kind, std::string name, int capacity, ResourceOptions options,
             Site site);
    /// Works like `try_seize_for`, but fills an empty hold that already exists.
    [[gnu::always_inline]] void seize_into(Hold& hold, Delay patience, int units) {
        if (!take_at_once(hold, units, patience.site(), patience.time())) wait_in_line_for(patience, hold);
    }
    /// Call this before `seize_into` for a request that says which units will do.
    void set_terms(Hold& hold, const SeizeOptions& options, bool wants_batch, Site site) {
        if (options.pieces < 0 || options.unit != 0 || wants_batch ||
            line_.rules().head_of_line == HeadOfLine::is_passed)
            prepare_for_terms(options, wants_batch, site);
        hold.set_terms(options, wants_batch);
    }
    /// Gives the resource the function with which it compares the set-ups that its free units would need.
    void set_setup_time(std::function<Time(int from, int to)> setup_time);
    /// Tells the statistics of the hold's unit whether the unit is being held without doing any work.
    void hold_up(const detail::WatchedHold& hold, bool is_held_up);
    ResourceUnit& unit_of(const detail::WatchedHold& hold) const;
    /// The number of units for which a share of 1 stands in `shares`.
    double whole() const;
    /// Returns the `time_ratios`, given how much of the time in use was not work. The idle share comes last.
    std::vector<TimeRatio> ratios_of_units(double time_held_up) const;
    void attach(detail::Attachment& attachment, bool listens = false);
    virtual Usage shares() const;
    /// How many units must be free before a puck that waits outside the line can go on, or 0 if none waits.
    virtual int units_wanted_outside() const { return 0; }
    /// The largest capacity so far, or in any of the shifts.
    int most_units() const;
    void summarize(Summary& summary) const override;
    void summarize_units(Summary& summary, bool with_use) const;
    void summarize_availability(Summary& summary) const;
    Puck first_holder() const { return read(holders_.empty()) ? Puck{} : holders_.front().puck_; }

private:
    friend class Breakdowns;
    friend class Hold;
    friend class Outage;
    friend class ResourceUnit;
    friend class detail::BatchClaim;
    friend class detail::Matcher;
    friend class detail::UnitPool;
    friend class detail::ResourceWait;
    friend class detail::JointWait;
    friend struct detail::ResourceFeatures;
    friend struct detail::Outlook;
    friend class detail::Crews;

    struct Line final : detail::SupplyLine {
        Line(Resource& owner, ResourceOptions& options);
        double supply() const override { return resource.free_; }
        bool serve_next(bool first) override { return resource.serve_next(first); }
        int priority_of(const Waiter& waiter) const override { return static_cast<const Hold&>(waiter).priority_; }
        void add_other_offers(std::vector<Waiter*>& offers) const override;
        bool has_others() const override;
        Resource& resource;
    };

    /// The parts of the state that a condition has read. `imagine` uses them to skip changes that cannot matter.
    enum Aspect : std::uint8_t { availability = 1, use = 2, history = 4 };
    template <class T>
    T consult(Aspect aspect, T state) const {
        consulted_ |= aspect;
        return read(state);
    }

    [[gnu::always_inline]] void wait_in_line(Hold& claim, Site site) {
        detail::ResourceWait wait{&claim, 1};
        enqueue(claim, wait, site, false);
        wait.block();
    }
    [[gnu::always_inline]] void wait_in_line_for(Delay patience, Hold& claim) {
        detail::ResourceWait wait{&claim, 1};
        claim.may_fail_ = true;
        if (enqueue(claim, wait, patience.site(), true)) wait.block_for(patience.time());
    }

    // Seizing and releasing: resource.cpp.
    Hold request(const SeizeOptions& options, Delay patience, bool may_fail, bool preempts);
    void prepare_for_terms(const SeizeOptions& options, bool wants_batch, Site site);
    void begin_claim(Hold& claim, int units, Site site, Time patience);
    bool take_at_once(Hold& claim, int units, Site site, Time patience);
    [[noreturn]] void reject_request(int units, Site site) const;
    void give_without_wait(Hold& claim, bool plain = false);
    bool admits(Hold& claim);
    /// Counts the free units that this claim may have. Some may be reserved for a more urgent `seize_all`.
    int spare_for(const Hold& claim) const;
    bool line_is_full() const { return line_.length() >= queue_limit_; }
    bool push_out_for(Hold& claim);
    void balk(Hold& claim, Site site, bool allowed);
    bool enqueue(Hold& claim, Wait& wait, Site site, bool may_balk);
    bool enqueue_at_limit(Hold& claim, Wait& wait, Site site, bool may_balk);
    void count_in_line(Hold& claim, Wait& wait, bool plain = false);
    void stand_in_line(Hold& claim, Wait& wait, bool plain = false);
    /// These three cover the waiting claims and the evicted holds, whether the line or the Matcher keeps them.
    void put_in_order(Hold& claim, bool plain = false);
    void take_from_order(Hold& claim, bool plain = false);
    template <class Visit>
    void each_in_order(Visit visit) const;
    void leave_line(Hold& claim, bool gave_up, bool is_pushed_out = false);
    bool serve_next(bool first);
    bool serve_with_features(bool first);
    void serve(Hold& claim, bool first, bool plain = false);
    void serve_one(Hold& claim, bool first);
    void take_units(Hold& claim, int units, bool plain = false);
    void return_units(Hold& claim, int units, bool is_job_done = false, bool plain = false);
    void change_use(int units, bool plain = false);
    void begin_holding(Hold& claim);
    void tell_seized(const Hold& hold, bool plain = false);
    void take_back(Hold& hold, bool plain = false);
    void tell_released(const Hold& hold, int units, int number, bool plain = false);
    void look_again() {
        if ((!line_.empty() || features_) && !ended()) line_.look_again();
    }

    // Preemption: resource_preemption.cpp.
    bool take_or_preempt(Hold& claim, int units, Site site, Time patience);
    bool can_preempt(const Hold& claim, detail::Victims& victims);
    bool find_victims(const Hold& claim, detail::Victims& victims);
    template <class Test>
    int choose_victims(detail::Victims& victims, int missing, std::int64_t below_priority, Test may_go) const;
    void choose_any_victims(detail::Victims& victims, int missing) const;
    bool head_preempts() const { return !line_.empty() && static_cast<const Hold&>(line_.order().front()).preempts_; }
    void cut_down_to(int units);
    void evict_excess(bool spares_the_ready);
    void evict(const detail::Victims& victims);
    void evict(Hold& victim);
    void tell_eviction(const Hold& victim, int number);
    void count_preemption(const Hold& victim, int number);
    void pause(Hold& victim);
    void carry_on(Hold& victim, int number);
    void rank_victim(Hold& victim) const;
    void restore(Hold& victim);
    void tell_evicted();

    // Changes of capacity: resource_capacity.cpp.
    detail::ResourceFeatures& features();
    void allow_capacity(int capacity, Site site);
    void change_capacity(int capacity);
    void count_working();
    void apply_capacity();
    void record_capacity();

    // Units that are told apart: unit_pool.cpp and matcher.cpp.
    detail::UnitPool& units();
    void match_units(Site site);
    /// Asks the rules of dispatch again.
    void reconsider();

    // Statistics: resource_statistics.cpp.
    double busy_time() const { return read(use_.area()); }
    detail::Availability::Totals totals() const;

    /// This is negative while jobs are finishing after a cut in capacity.
    int free_;
    int in_use_ = 0;
    int capacity_;
    int largest_request_ = 0;
    Preempted preempted_;
    mutable std::uint8_t consulted_ = 0;
    CountAccumulator<> entries_{*this};
    std::int64_t seizures_ = 0;
    std::int64_t queue_limit_;
    /// Null for a plain resource, so that a single test skips all the features that it does not use.
    std::unique_ptr<detail::ResourceFeatures> features_;
    RankedList<Hold> holders_;
    LevelAccumulator use_{*this};
    CountAccumulator<> balks_{*this};
    CountAccumulator<> preemptions_{*this};
    CountAccumulator<> failures_{*this};
    /// Finds a resource that is listed twice in one request, without comparing every pair.
    const Hold* last_listed_in_ = nullptr;
    Line line_;
};

/// A resource of one unit, as in GPSS.
class Facility : public Resource {
public:
    Facility(Simulation& simulation, std::string name, ResourceOptions options = {}, Site site = Site::here())
        : Resource(simulation, "facility", std::move(name), 1, std::move(options), site) {}
    template <std::same_as<Facility> Self>
    Facility(Self&& moved) : Facility(refuse_to_move(moved), "") {}  // NOLINT(bugprone-forwarding-reference-overload)

    /// Returns the holder, or a default handle while the facility is idle.
    Puck owner() const { return first_holder(); }
    bool available() const { return capacity() > broken(); }
    void set_available(bool available, Cut cut = Cut::finish, Site site = Site::here()) {
        set_capacity(available ? 1 : 0, cut, site);
    }

private:
    void summarize(Summary& summary) const override;
};

/// Keeps units of a resource broken until `end` is called or the Outage is destroyed.
class Outage final : detail::Attachment {
public:
    static constexpr int all_units = std::numeric_limits<int>::max();

    [[nodiscard]] explicit Outage(Resource& broken, int units = all_units, Cut cut = Cut::evict,
                                  Site site = Site::here());
    /// Breaks one unit, as soon as the unit's earlier outages have ended. Its holder keeps it and waits for the repair.
    [[nodiscard]] explicit Outage(ResourceUnit& broken, Cut cut = Cut::evict);
    Outage(const Outage&) = delete;
    Outage& operator=(const Outage&) = delete;
    ~Outage() { end(); }

    void end();
    /// Whether the units are out. Under `Cut::finish` they are out once their jobs are done. A condition may read this.
    bool begun() const;

private:
    friend class Breakdowns;
    friend class detail::UnitPool;

    void on_use_change() override;

    int units_;
    detail::PooledUnit* unit_ = nullptr;
    bool evicts_ = false;
    bool begun_ = true;
    Action* on_begun_ = nullptr;
};

inline detail::ResourceWait::ResourceWait(Hold* claims, std::size_t count)
    : Wait(claims->resource_->simulation()), claims_(claims), count_(count) {}

}  // namespace pucksim
