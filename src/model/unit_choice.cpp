// Asks the rules of dispatch, and chooses the free unit that a claim is given.

#include <algorithm>
#include <cmath>

#include "resource_features.hpp"

namespace pucksim::detail {

[[gnu::always_inline]] inline UnitRequest UnitPool::request_of(const Hold& claim) {
    UnitRequest request{reads};
    request.puck_ = claim.puck_;
    request.priority_ = claim.priority_;
    request.since_ = claim.is_waiting() ? Time::from_ticks(claim.presence.since) : clock();
    if (!claim.has_terms_) return request;
    request.type_ = claim.terms.type;
    if (claim.state_ == Hold::State::queued && resource_.features_->matcher && claim.terms.group != nullptr)
        request.group_size_ = claim.terms.group->size;
    return request;
}

bool UnitPool::may_take(const PooledUnit& unit, const Hold& claim) {
    if (claim.has_terms_ && claim.terms.unit != 0 && claim.terms.unit != unit.number_) return false;
    return !rules_.may_take || unit.offer(rules_.may_take, request_of(claim));
}

DispatchRank UnitPool::rank(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim) {
    const UnitRequest request = request_of(claim);
    const DispatchRank found = unit.offer(rule, request);
    const auto& [a, b, c, d, e] = found.numbers;
    if (std::isunordered(a, b) || std::isunordered(c, d) || std::isnan(e))
        reject("a rank of " + claim.puck_.label() + " is NaN");
    // A random rank is looked for in the first questions and in a sample of the later ones.
    constexpr std::uint64_t sample = 61;
    if (++ranks_asked_ >= next_rank_to_repeat_) {
        next_rank_to_repeat_ += ranks_asked_ < sample ? 1 : sample;
        turns_out_random(rule, unit, claim, found);
    }
    if (has_random_ranks_) reads.basis = RequestReads::Basis::waiter;
    return found;
}

bool UnitPool::turns_out_random(const DispatchRules::Rank& rule, const PooledUnit& unit, const Hold& claim,
                                const DispatchRank& answer) {
    if (has_random_ranks_) return false;
    has_random_ranks_ = unit.offer(rule, request_of(claim)).numbers != answer.numbers;
    return has_random_ranks_;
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
    // If some unit has to lose its set-up, it should be the unit that has been idle for longest.
    if (needs_setup && unit_order_ == UnitOrder::lowest_number) {
        const auto last_use = [](const PooledUnit& unit) { return std::pair{unit.has_been_used, unit.idle_since_}; };
        if (last_use(a) != last_use(b)) return last_use(a) < last_use(b);
    }
    return a.before(b);
}

PooledUnit* UnitPool::first_free() {
    PooledUnit* first = nullptr;
    for (const UnitShelf& shelf : stocked_)
        if (first == nullptr || shelf.free.front().before(*first)) first = &shelf.free.front();
    return first;
}

Time UnitPool::setup_between(int from, int to) const {
    if (from == to) return Time::from_ticks(-1);  // Having the right set-up is better than a set-up that takes no time.
    return setup_times ? setup_times->estimate(from, to) : Time{};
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
    Time least_setup = Time::never();  // It is worked out only when two units tie.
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
    for (UnitShelf& shelf : stocked_) {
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
    // Units that have never been used are all alike, so it is enough for one of them to exist.
    if (!has_all_ && std::ssize(units_) < capacity_ &&
        (units_.empty() || units_.back()->has_been_used || !units_.back()->is_free))
        make_up_to(static_cast<int>(units_.size()) + 1);
    if (claim.has_terms_ && claim.terms.unit != 0 && (*this)[claim.terms.unit].is_free)
        return (*this)[claim.terms.unit];
    if (!has_rules_for_units_ && !stocked_.empty() && &stocked_.front() == &stocked_.back())
        return stocked_.front().free.front();
    return choose_by_rules(claim);
}

[[gnu::noinline]] PooledUnit& UnitPool::choose_by_rules(const Hold& claim) {
    PooledUnit* chosen = nullptr;
    if (!ended() && !stocked_.empty()) {
        resource_.line_.reminder().ask([&] {
            chosen = best_for(claim);
            if (chosen == nullptr) reject("its rule may_take gave two answers to one question. It must only read");
            return true;
        });
    }
    if (chosen == nullptr) chosen = first_free();
    if (chosen != nullptr) return *chosen;
    // After the end of the run, the resource's counts are frozen and it grants every request, so units can run out.
    make_up_to(static_cast<int>(units_.size()) + 1);
    return *units_.back();
}

}  // namespace pucksim::detail
