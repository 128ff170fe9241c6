#pragma once

#include <boost/container/small_vector.hpp>
#include <map>
#include <tuple>
#include <vector>

#include <pucksim/kernel/reminder.hpp>

#include "unit_pool.hpp"

namespace pucksim::detail {

/// The waiters that ask for the same thing, in the order of the discipline. A group has the rank of its first waiter.
struct WaiterGroup : Ranked {
    enum class Kind : std::uint8_t { plain, batch, preempting, victim };
    struct Key {
        int type;
        int unit;
        int units;
        int batch;
        Kind kind;

        auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr): of the 0 that it compares with.
    };

    Key key{};
    RankedList<Waiter> waiters;
    std::int64_t size = 0;
    /// The number of waiters whose longest wait for a batch is over.
    std::int64_t overdue = 0;
    /// True unless the group is too small for its batch. Only a ready group is in a list of groups.
    bool is_ready = false;
};

/// Matches waiters to units, at a resource with rules of dispatch, batches or requests for particular units. It keeps
/// all the waiters in groups, so the SupplyLine's own order stays empty. It is also a Reminder, which offers the free
/// units again when something changes that a refusal depended on.
class Matcher final : Reminder {
public:
    Matcher(Resource& owner, Site site);

    bool empty() const { return groups_.empty(); }
    void insert(Hold& waiter);
    void erase(Hold& waiter);
    void on_overdue(Hold& waiter);
    void on_free(PooledUnit& unit) {
        unit.refused_in = 0;
        is_settled_ = false;
        if (!unit.groups.empty() && !std::exchange(unit.is_called, true)) called_.push_back(&unit);
    }
    /// Forgets all refusals.
    void reconsider() {
        ++epoch_;
        is_settled_ = false;
    }

    /// Whether every waiter has been offered the free units, so that a newcomer may take one without jumping the queue.
    bool lets_newcomers_pass() const {
        return (is_settled_ && !pending()) || empty() || (shared_.empty() && called_.empty());
    }
    int count_free_for(const Hold& claim);
    /// Serves one waiter, or one batch, if it can.
    bool serve_next(bool first);
    /// Whether a unit that is now broken or off shift will take a waiter. This decides whether a run is over.
    bool will_serve(const Outlook& outlook, bool with_pucks);
    bool will_serve(const Hold& waiter, const Outlook& outlook, bool with_pucks);

    template <class Visit>
    void each_waiter(Visit visit) const {
        for (const auto& [key, group] : groups_)
            for (Waiter& waiter : group.waiters) visit(static_cast<Hold&>(waiter));
    }

private:
    /// Starts a batch that is not full at the end of the instant, so that loads which arrive together go together.
    struct Closing final : Action {
        explicit Closing(Matcher& owner) : Action(owner.host(), Stage::time_out), matcher(owner) {}
        void fire() override;
        std::string describe() const override { return "the start of a batch at " + matcher.resource_.label(); }
        Site site() const override { return matcher.site(); }

        Matcher& matcher;
    };
    using Mates = boost::container::small_vector<std::pair<DispatchRank, Hold*>, 8>;
    using Groups = std::map<WaiterGroup::Key, WaiterGroup>;

    static Hold& first_of(const WaiterGroup& group) { return static_cast<Hold&>(group.waiters.front()); }
    static BatchClaim& batch_of(const Hold& waiter) { return static_cast<const WatchedHold&>(waiter).batch(); }
    RankedList<WaiterGroup>& list_of(const WaiterGroup& group);
    void unlist(WaiterGroup& group);
    void list_if_ready(WaiterGroup& group);
    bool has_rules() const { return rules_.may_take || rules_.rank_waiters; }
    static bool are_alike(const Hold& a, const Hold& b, RequestReads::Basis basis);
    Hold* next_unlike(const WaiterGroup& group, const Hold& waiter) const;
    template <class Visit>
    void each_acceptable(const PooledUnit& unit, const WaiterGroup& group, int enough, Visit visit);
    bool has_batch_for(const PooledUnit& unit, const WaiterGroup& group);
    bool has_enough_units_for(const Hold& waiter);
    Hold* best_for(const PooledUnit& unit);
    Hold* offer(PooledUnit& unit);
    std::pair<Hold*, PooledUnit*> next_match();
    bool serve_preemptor(bool first);
    Mates mates_of(const Hold& leader, const PooledUnit& unit);
    void serve_batch(Hold& leader, PooledUnit& unit, bool first);

    void look_again() override;
    bool test() override;
    std::string complaint() const override;
    bool needed() const override { return !groups_.empty(); }
    std::string describe() const override { return "the choice of a waiter at " + resource_.label(); }
    Site site() const override { return resource_.site(); }

    Resource& resource_;
    UnitPool& pool_;
    const DispatchRules& rules_;
    Groups groups_;
    /// Groups that have become empty. Reusing one saves an allocation.
    std::vector<Groups::node_type> spare_groups_;
    /// The groups that are ready and wait for no unit in particular.
    RankedList<WaiterGroup> shared_;
    /// The free units that a ready group is waiting for by number. Some of them may have been taken since.
    std::vector<PooledUnit*> called_;
    std::int64_t preemptors_ = 0;
    /// A refusal holds for as long as this stays the same.
    std::int64_t epoch_ = 1;
    /// True if it is known that no free unit takes any waiter.
    bool is_settled_ = true;
    /// Counts the waiters in the latest search that wanted more units than were free. Another unit may make up the
    /// number.
    int lacks_of_units_ = 0;
    /// The newcomer that all free units have just refused.
    const Hold* refused_ = nullptr;
    bool is_closing_ = false;
    Closing closing_{*this};
};

}  // namespace pucksim::detail
