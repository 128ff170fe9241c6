// Finds the waiters that a unit takes, while asking the model's rules about as few waiters as possible.
//
// A rule learns about a waiter only through its UnitRequest, which notes what the rule reads. Two waiters are *alike*
// if they are equal in everything that the rule has just read, so the rule would give the same answer for both. Of
// waiters that are alike, only the first needs to be asked about. No answer is kept for a later dispatch, because a
// rule may also read plain variables, whose changes cannot be noticed.

#include <algorithm>

#include "resource_features.hpp"

namespace pucksim::detail {

bool Matcher::are_alike(const Hold& a, const Hold& b, RequestReads::Basis basis) {
    return basis == RequestReads::Basis::group ||
           (basis == RequestReads::Basis::priority && a.priority_ == b.priority_);
}

/// Returns the next waiter of the group for which the rules might give another answer than they just have, or null.
Hold* Matcher::next_unlike(const WaiterGroup& group, const Hold& waiter) const {
    if (pool_.reads.basis == RequestReads::Basis::group) return nullptr;
    const bool skips_priority = pool_.reads.basis == RequestReads::Basis::priority &&
                                resource_.line_.discipline().order == Discipline::Order::priority;
    return static_cast<Hold*>(skips_priority ? group.waiters.first_of_next_rank(waiter) : group.waiters.after(waiter));
}

/// Calls `visit` with the waiters of the group that the unit may take, in order, until it returns true. After `enough`
/// consecutive waiters that are alike, the rest of those are skipped. `visit` may ask further rules about its waiter.
template <class Visit>
[[gnu::always_inline]] inline void Matcher::each_acceptable(const PooledUnit& unit, const WaiterGroup& group,
                                                            int enough, Visit visit) {
    int alike = 0;
    for (Hold* waiter = &first_of(group); waiter != nullptr;) {
        pool_.reads.basis = RequestReads::Basis::group;
        const bool is_acceptable = !rules_.may_take || pool_.may_take(unit, *waiter);
        if (is_acceptable && visit(*waiter)) return;
        if (is_acceptable && ++alike < enough) {
            auto* behind = static_cast<Hold*>(group.waiters.after(*waiter));
            if (behind != nullptr && !are_alike(*waiter, *behind, pool_.reads.basis)) alike = 0;
            waiter = behind;
        } else {
            alike = 0;
            waiter = next_unlike(group, *waiter);
        }
    }
}

/// Whether the unit may take enough of a ready group to start its batch.
bool Matcher::has_batch_for(const PooledUnit& unit, const WaiterGroup& group) {
    int missing = batch_of(first_of(group)).least;
    each_acceptable(unit, group, missing,
                    [&](const Hold& waiter) { return (missing = batch_of(waiter).is_overdue ? 0 : missing - 1) == 0; });
    return missing == 0;
}

bool Matcher::has_enough_units_for(const Hold& waiter) {
    if (std::min(resource_.free_, pool_.count_free_for(waiter)) >= waiter.wanted_) return true;
    ++lacks_of_units_;
    return false;
}

Hold* Matcher::best_for(const PooledUnit& unit) {
    Hold* best = nullptr;
    // Only a waiter that is not a victim of preemption is ranked, and a victim goes before all ranked waiters.
    std::optional<DispatchRank> best_rank;
    bool may_have_skipped = false;
    const auto consider = [&](Hold& waiter) {
        if (waiter.wanted_ > 1 && !has_enough_units_for(waiter)) return false;
        if (!rules_.rank_waiters || waiter.state_ == Hold::State::evicted) {
            if (best == nullptr || best_rank || waiter.before(*best)) best = &waiter;
            best_rank.reset();
            return true;
        }
        if (best != nullptr && !best_rank) return true;
        const DispatchRank its_rank = pool_.rank(rules_.rank_waiters, unit, waiter);
        may_have_skipped |= pool_.reads.basis != RequestReads::Basis::waiter && waiter.terms.group->size > 1;
        const auto beats = [&](const Hold& rival, const DispatchRank& rivals_rank) {
            const auto comparison = its_rank.numbers <=> rivals_rank.numbers;
            return std::is_lt(comparison) || (std::is_eq(comparison) && waiter.before(rival));
        };
        if (best == nullptr || (best_rank && beats(*best, *best_rank))) {
            best = &waiter;
            best_rank = its_rank;
        }
        return false;
    };
    for (const RankedList<WaiterGroup>* list : {&unit.groups, &std::as_const(shared_)}) {
        for (const WaiterGroup& group : *list) {
            if (best != nullptr && !rules_.rank_waiters && best->before(group)) break;
            if (group.key.kind != WaiterGroup::Kind::batch || !rules_.may_take || has_batch_for(unit, group))
                each_acceptable(unit, group, 1, consider);
        }
    }
    // A rule may begin to draw random numbers late in a run, or only for a rare type.
    if (may_have_skipped && best_rank && pool_.turns_out_random(rules_.rank_waiters, unit, *best, *best_rank))
        return best_for(unit);
    return best;
}

/// Returns the waiters that join the leader's batch on this unit.
Matcher::Mates Matcher::mates_of(const Hold& leader, const PooledUnit& unit) {
    const WaiterGroup& group = *leader.terms.group;
    const int most = batch_of(first_of(group)).most;
    const auto room = static_cast<std::size_t>(most - 1);
    const DispatchRules::Rank& rule = rules_.rank_waiters;
    Mates mates;
    const auto gather = [&] {
        each_acceptable(unit, group, most, [&](Hold& waiter) {
            // The leader is ranked too, so that it is known which of the waiters behind it are alike.
            const DispatchRank its_rank = rule ? pool_.rank(rule, unit, waiter) : DispatchRank{};
            if (&waiter != &leader) mates.emplace_back(its_rank, &waiter);
            return !rule && mates.size() >= room;
        });
        return true;
    };
    has_rules() ? ask(gather) : gather();
    if (rule) std::ranges::stable_sort(mates, {}, [](const auto& mate) { return mate.first.numbers; });
    mates.resize(std::min(mates.size(), room));
    return mates;
}

}  // namespace pucksim::detail
