// Which free unit a claim is given.

#include <algorithm>
#include <cmath>

#include "resource_features.hpp"

namespace pucksim::detail {

UnitRequest UnitPool::request_of(const Hold& claim) const {
    const bool stands_in_group = resource_.features_->matcher && claim.state_ == Hold::State::queued &&
                                 claim.has_terms_ && claim.terms.group != nullptr;
    return {claim.puck_, claim.has_terms_ ? claim.terms.type : 0, claim.priority_,
            claim.is_waiting() ? Time::from_ticks(claim.presence.since) : clock(),
            stands_in_group ? claim.terms.group->size : 1};
}

bool UnitPool::may_take(const PooledUnit& unit, const Hold& claim) const {
    if (claim.has_terms_ && claim.terms.unit != 0 && claim.terms.unit != unit.number_) return false;
    return !rules_.may_take || unit.offer(rules_.may_take, request_of(claim));
}

DispatchRank UnitPool::rank(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim) const {
    const DispatchRank found = unit.offer(rule, request_of(claim));
    if (std::any_of(found.numbers.begin(), found.numbers.end(), [](double number) { return std::isnan(number); }))
        reject("a rank of " + claim.puck_.label() + " is NaN");
    return found;
}

int UnitPool::count_free_for(const Hold& claim) {
    if (claim.has_terms_ && claim.terms.unit != 0) {
        const PooledUnit& unit = (*this)[claim.terms.unit];
        return unit.is_free && may_take(unit, claim) ? 1 : 0;
    }
    if (!rules_.may_take) return claim.wanted_;
    int count = 0;
    any_free([&](const PooledUnit& unit) { return may_take(unit, claim) && ++count == claim.wanted_; });
    return count;
}

bool UnitPool::goes_before(const PooledUnit& a, const PooledUnit& b, bool needs_setup) const {
    // The set-up to give up is the one that has gone unused for longest.
    if (needs_setup && rules_.unit_order == UnitOrder::lowest_number) {
        const auto last_use = [](const PooledUnit& unit) { return std::pair{unit.hold_count > 0, unit.idle_since_}; };
        if (last_use(a) != last_use(b)) return last_use(a) < last_use(b);
    }
    return a.before(b);
}

PooledUnit* UnitPool::first_free() {
    PooledUnit* first = nullptr;
    for (auto& [type, shelf] : shelves_)
        if (!shelf.free.empty() && (first == nullptr || shelf.free.front().before(*first))) first = &shelf.free.front();
    return first;
}

Time UnitPool::setup_between(int from, int to) {
    if (from == to) return Time::from_ticks(-1);
    try {
        if (setup_time) return setup_time(from, to);
    } catch (const ModelError&) {
        // It waits or changes the model, so it cannot be asked in advance. A real fault shows when it is used.
        setup_time = nullptr;
    }
    return Time{};
}

PooledUnit* UnitPool::best_for(const Hold& claim) {
    const bool has_type = claim.has_terms_ && claim.terms.has_type;
    const auto first_on = [&](UnitShelf& shelf) -> PooledUnit* {
        for (PooledUnit& unit : shelf.free)
            if (may_take(unit, claim)) return &unit;
        return nullptr;
    };
    if (const auto ready = has_type && !rules_.rank_units ? shelves_.find(claim.terms.type) : shelves_.end();
        ready != shelves_.end())
        if (PooledUnit* unit = first_on(ready->second)) return unit;

    PooledUnit* best = nullptr;
    DispatchRank best_rank;
    Time least_setup = Time::never();  // Until it is needed.
    const auto setup_of = [&](const PooledUnit& unit) {
        return has_type ? setup_between(unit.setup_, claim.terms.type) : Time{};
    };
    const auto consider = [&](PooledUnit& unit) {
        const DispatchRank its_rank = rules_.rank_units ? rank(rules_.rank_units, unit, claim) : DispatchRank{};
        if (best != nullptr && its_rank.numbers > best_rank.numbers) return;
        if (best != nullptr && its_rank.numbers == best_rank.numbers) {
            if (least_setup == Time::never()) least_setup = setup_of(*best);
            const Time setup = setup_of(unit);
            const bool needs_setup = has_type && unit.setup_ != claim.terms.type;
            if (setup > least_setup || (setup == least_setup && !goes_before(unit, *best, needs_setup))) return;
            least_setup = setup;
        } else {
            least_setup = Time::never();
        }
        best = &unit;
        best_rank = its_rank;
    };
    for (auto& [type, shelf] : shelves_) {
        if (rules_.rank_units) {
            for (PooledUnit& unit : shelf.free)
                if (may_take(unit, claim)) consider(unit);
        } else if (PooledUnit* unit = first_on(shelf)) {
            consider(*unit);
        }
    }
    return best;
}

PooledUnit& UnitPool::choose(const Hold& claim) {
    // Units that have never been used are all alike, so one stands for them.
    if (std::ssize(units_) < capacity_ && (units_.empty() || units_.back()->hold_count > 0 || !units_.back()->is_free))
        make_up_to(static_cast<int>(units_.size()) + 1);
    PooledUnit* chosen = nullptr;
    if (claim.has_terms_ && claim.terms.unit != 0 && (*this)[claim.terms.unit].is_free) {
        chosen = &(*this)[claim.terms.unit];
    } else if (ended() || (shelves_.size() == 1 && !rules_.may_take && !rules_.rank_units)) {
        chosen = first_free();
    } else {
        resource_.line_.reminder().ask([&] {
            chosen = best_for(claim);
            if (chosen == nullptr) reject("its rule may_take gave two answers to one question. It must only read");
            return true;
        });
    }
    if (chosen == nullptr) chosen = first_free();
    if (chosen != nullptr) return *chosen;
    // After the end of the run the resource's counts stand still, and it gives whatever it is asked for.
    make_up_to(static_cast<int>(units_.size()) + 1);
    return *units_.back();
}

}  // namespace pucksim::detail
