#pragma once

#include <map>
#include <tuple>
#include <vector>

#include <pucksim/kernel/reminder.hpp>

#include "unit_pool.hpp"

namespace pucksim::detail {

/// Waiters that ask for the same, in the order of the discipline. It is ranked as the first of them.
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
    /// Those of a batch whose longest wait is over.
    std::int64_t overdue = 0;
    /// It has enough for a unit to take, and so stands in a list of groups.
    bool is_ready = false;
};

/// The line of a resource at which not every unit takes just anyone. The waiters stand in its groups, and none in the
/// SupplyLine's own order. As a reminder, it looks again when a rule that has refused may have changed its mind.
class Matcher final : Reminder {
public:
    Matcher(Resource& owner, Site site);

    bool empty() const { return groups_.empty(); }
    void insert(Hold& waiter);
    void erase(Hold& waiter);
    void on_overdue(Hold& waiter);
    void on_free(PooledUnit& unit);
    /// Forgets all refusals.
    void reconsider() {
        ++epoch_;
        is_settled_ = false;
    }

    /// Whether a newcomer would take nothing that a waiter has yet to be offered.
    bool lets_newcomers_pass() const {
        return (is_settled_ && !pending()) || empty() || (shared_.empty() && called_.empty());
    }
    int count_free_for(const Hold& claim);
    /// Serves one waiter, or one batch, if it can.
    bool serve_next(bool first);
    /// For the end of a run: whether a unit that is broken or off shift will take a waiter.
    bool will_serve(const Outlook& outlook, bool with_pucks);
    bool will_serve(const Hold& waiter, const Outlook& outlook, bool with_pucks);

    template <class Visit>
    void each_waiter(Visit visit) const {
        for (const auto& [key, group] : groups_)
            for (Waiter& waiter : group.waiters) visit(static_cast<Hold&>(waiter));
    }

private:
    /// A batch that is not full waits for the others who come in the same instant.
    struct Closing final : Action {
        explicit Closing(Matcher& owner) : Action(owner.host(), Stage::time_out), matcher(owner) {}
        void fire() override;
        std::string describe() const override { return "the start of a batch at " + matcher.resource_.label(); }
        Site site() const override { return matcher.site(); }

        Matcher& matcher;
    };
    using Groups = std::map<WaiterGroup::Key, WaiterGroup>;

    static Hold& first_of(const WaiterGroup& group) { return static_cast<Hold&>(group.waiters.front()); }
    RankedList<WaiterGroup>& list_of(const WaiterGroup& group);
    void unlist(WaiterGroup& group);
    void list_if_ready(WaiterGroup& group);
    bool asks_everyone() const { return !rules_.by_group && (rules_.may_take || rules_.rank_waiters); }
    bool fits(const PooledUnit& unit, const Hold& waiter, const WaiterGroup& group);
    Hold* best_for(const PooledUnit& unit);
    Hold* offer(PooledUnit& unit);
    std::pair<Hold*, PooledUnit*> next_match();
    bool serve_preemptor(bool first);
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
    /// Those that have emptied, which spare the next an allocation.
    std::vector<Groups::node_type> spare_groups_;
    /// The groups that are ready and wait for no unit in particular.
    RankedList<WaiterGroup> shared_;
    /// The units for which a group of their own has become ready. Some may have been taken since.
    std::vector<PooledUnit*> called_;
    std::int64_t preemptors_ = 0;
    /// A refusal holds for as long as this stays the same.
    std::int64_t epoch_ = 1;
    /// No free unit takes any waiter.
    bool is_settled_ = true;
    /// The refusals of the latest look that were for want of further units, which others may bring.
    int lacks_of_units_ = 0;
    /// The newcomer that all free units have just refused.
    const Hold* refused_ = nullptr;
    bool is_closing_ = false;
    Closing closing_{*this};
};

}  // namespace pucksim::detail
