#include "matcher.hpp"

#include <algorithm>

#include "resource_steps.hpp"

namespace pucksim {
namespace detail {

namespace {

using GroupKind = WaiterGroup::Kind;

}  // namespace

Matcher::Matcher(Resource& owner, Site site)
    : Reminder(owner.simulation()), resource_(owner), pool_(owner.units()), rules_(pool_.rules()) {
    if (owner.line_.discipline().choose)
        owner.reject("Discipline::by_choice cannot tell units apart. Use dispatch.may_take and rank_waiters", site);
    if (owner.line_.rules().head_of_line == HeadOfLine::takes_part)
        owner.reject("a waiter cannot take a part where units are told apart. Use other rules than takes_part", site);
    pool_.make_all(site);
    for (Waiter& waiter : owner.line_.order()) {
        owner.line_.erase(waiter);
        insert(static_cast<Hold&>(waiter));
    }
}

RankedList<WaiterGroup>& Matcher::list_of(const WaiterGroup& group) {
    return group.key.unit != 0 ? pool_[group.key.unit].groups : shared_;
}

void Matcher::unlist(WaiterGroup& group) {
    if (std::exchange(group.is_ready, false)) list_of(group).remove(group);
}

void Matcher::list_if_ready(WaiterGroup& group) {
    const Hold& first = first_of(group);
    if (group.key.kind == GroupKind::batch && group.overdue == 0 && group.size < batch_of(first).least) return;
    group.is_ready = true;
    group.rank = first.rank;
    group.order = first.order;
    list_of(group).insert(group);
    if (group.key.unit != 0 && pool_[group.key.unit].is_free) on_free(pool_[group.key.unit]);
}

void Matcher::insert(Hold& waiter) {
    if (!waiter.has_terms_) waiter.set_terms({});
    const UnitTerms& terms = waiter.terms;
    const auto asking = terms.wants_batch  ? GroupKind::batch
                        : waiter.preempts_ ? GroupKind::preempting
                                           : GroupKind::plain;
    const WaiterGroup::Key key{terms.type, terms.unit, waiter.wanted_, terms.wants_batch ? batch_of(waiter).key : 0,
                               waiter.state_ == Hold::State::evicted ? GroupKind::victim : asking};
    auto entry = groups_.lower_bound(key);
    if (entry == groups_.end() || entry->first != key) {
        if (spare_groups_.empty()) {
            entry = groups_.try_emplace(entry, key);
        } else {
            spare_groups_.back().key() = key;
            entry = groups_.insert(entry, std::move(spare_groups_.back()));
            spare_groups_.pop_back();
        }
        entry->second.key = key;
    }
    WaiterGroup& group = *(waiter.terms.group = &entry->second);
    group.waiters.insert(waiter);
    ++group.size;
    group.overdue += key.kind == GroupKind::batch && batch_of(waiter).is_overdue ? 1 : 0;
    preemptors_ += key.kind == GroupKind::preempting ? 1 : 0;
    if (!group.is_ready || &first_of(group) == &waiter) {
        unlist(group);
        list_if_ready(group);
    }
    const bool was_refused = std::exchange(refused_, nullptr) == &waiter && !pool_.reads.group_size;
    if (group.is_ready && !was_refused) reconsider();
}

void Matcher::erase(Hold& waiter) {
    WaiterGroup& group = *std::exchange(waiter.terms.group, nullptr);
    const GroupKind its_kind = group.key.kind;
    const bool moves_group = &first_of(group) == &waiter || its_kind == GroupKind::batch;
    if (moves_group) unlist(group);
    group.waiters.remove(waiter);
    group.overdue -= its_kind == GroupKind::batch && batch_of(waiter).is_overdue ? 1 : 0;
    preemptors_ -= its_kind == GroupKind::preempting ? 1 : 0;
    if (--group.size == 0) return spare_groups_.push_back(groups_.extract(group.key));
    if (moves_group) list_if_ready(group);
    if (pool_.reads.group_size || its_kind == GroupKind::batch) reconsider();
}

void Matcher::on_overdue(Hold& waiter) {
    erase(waiter);
    batch_of(waiter).is_overdue = true;
    insert(waiter);
}

int Matcher::count_free_for(const Hold& claim) {
    if (!rules_.may_take) return pool_.count_free_for(claim);
    int count = 0;
    const bool has_enough = ask([&] { return (count = pool_.count_free_for(claim)) == claim.wanted_; });
    refused_ = !has_enough && count == 0 && claim.state_ == Hold::State::empty ? &claim : nullptr;
    return count;
}

Hold* Matcher::offer(PooledUnit& unit) {
    if (unit.refused_in == epoch_) return nullptr;
    Hold* best = nullptr;
    const int lacks_before = lacks_of_units_;
    const auto find = [&] { return (best = best_for(unit)) != nullptr; };
    has_rules() ? ask(find) : find();
    if (best == nullptr && lacks_of_units_ == lacks_before) unit.refused_in = epoch_;
    return best;
}

std::pair<Hold*, PooledUnit*> Matcher::next_match() {
    // A unit that waiters have asked for by number chooses first. Otherwise, a waiter that another unit has chosen
    // could be given this unit, ahead of those waiters.
    for (std::size_t i = called_.size(); i-- > 0;) {
        PooledUnit& unit = *called_[i];
        if (unit.is_free && !unit.groups.empty()) {
            if (Hold* waiter = offer(unit)) return {waiter, &unit};
            continue;
        }
        unit.is_called = false;
        called_.erase(called_.begin() + static_cast<std::ptrdiff_t>(i));
    }
    std::pair<Hold*, PooledUnit*> match{};
    const auto takes_one = [&](PooledUnit& unit) { return (match = {offer(unit), &unit}).first != nullptr; };
    if (PooledUnit* first = shared_.empty() ? nullptr : pool_.first_free();
        first != nullptr && !takes_one(*first) && rules_.may_take)
        pool_.any_free(takes_one);
    return match;
}

bool Matcher::serve_next(bool first) {
    refused_ = nullptr;
    const bool looks = resource_.free_ > 0 && (std::exchange(lacks_of_units_, 0) > 0 || !is_settled_);
    auto [waiter, unit] = looks ? next_match() : std::pair<Hold*, PooledUnit*>{};
    if (looks) is_settled_ = waiter == nullptr;
    if (!resource_.features_->combinations.empty()) {
        if (waiter != nullptr && resource_.spare_for(*waiter) < waiter->wanted_) waiter = nullptr;
        if (JointWait::serve_best(resource_, waiter, first)) return true;
    }
    if (waiter == nullptr) return preemptors_ > 0 && serve_preemptor(first);
    if (const WaiterGroup& group = *waiter->terms.group; group.key.kind != GroupKind::batch) {
        resource_.serve_one(*waiter, first);
    } else if (group.size < batch_of(first_of(group)).most && !is_closing_) {
        if (!closing_.pending()) closing_.schedule_in(Time{});
        return false;
    } else {
        serve_batch(*waiter, *unit, first);
    }
    return true;
}

bool Matcher::serve_preemptor(bool first) {
    Hold* best = nullptr;
    Victims its_victims;
    for (const auto& [key, group] : groups_) {
        if (key.kind != GroupKind::preempting) continue;
        Hold& waiter = first_of(group);
        if (Victims victims; (best == nullptr || waiter.before(*best)) && resource_.find_victims(waiter, victims)) {
            best = &waiter;
            its_victims = victims;
        }
    }
    if (best == nullptr) return false;
    resource_.evict(its_victims);
    resource_.serve_one(*best, first);
    resource_.tell_evicted();
    return true;
}

void Matcher::serve_batch(Hold& leader, PooledUnit& unit, bool first) {
    // The leader takes the unit that it prefers, unless that unit would refuse too many of the others.
    PooledUnit* taken = &pool_.choose(leader);
    if (rules_.may_take && taken != &unit && !ask([&] { return has_batch_for(*taken, *leader.terms.group); }))
        taken = &unit;
    const Mates mates = mates_of(leader, *taken);
    pool_.promised = taken;
    for (const auto& mate : mates) {
        leader.terms.pieces += mate.second->terms.pieces;
        batch_of(*mate.second).join(batch_of(leader));
        erase(*mate.second);
        resource_.line_.leave_served(*mate.second);
        mate.second->state_ = Hold::State::empty;
    }
    resource_.serve_one(leader, first);
    for (const auto& mate : mates) {
        resource_.announce(ElementEvent::Kind::serve, mate.second->puck_, 1, LineKind::main, leader.first_number_);
        resource_.announce(ElementEvent::Kind::seize, mate.second->puck_, 0, LineKind::main, leader.first_number_);
        mate.second->presence.wait->grant();
    }
}

void Matcher::Closing::fire() {
    const Restore closing{matcher.is_closing_, true};
    while (matcher.serve_next(matcher.resource_.line_.rules().served_go_first)) {
    }
}

void Matcher::look_again() { resource_.reconsider(); }

bool Matcher::test() {
    if (resource_.free_ <= 0 || !is_settled_ || resource_.line_.look_is_due()) return false;
    return pool_.any_free([this](const PooledUnit& unit) { return best_for(unit) != nullptr; });
}

std::string Matcher::complaint() const {
    return resource_.label() +
           ": its rule may_take would now let a waiter have a unit, but nothing that it follows has changed. Make the "
           "variables that it reads Controls, and write reached(t) to wait for a time";
}

bool Matcher::will_serve(const Hold& waiter, const Outlook& outlook, bool with_pucks) {
    const int most_on_shift = *outlook.capacities().rbegin();
    const bool any_is_vacant = std::ranges::any_of(pool_.all(), [](const auto& unit) { return unit->hold == nullptr; });
    // An evicted holder takes its unit back, unless it is dropped, finds another unit or is passed by the waiter.
    const auto will_be_vacant = [&](const Hold* holder) {
        return holder == nullptr ||
               (outlook.evicts && (holder->outcome_ == Preempted::drop || any_is_vacant ||
                                   waiter.priority_ > holder->priority_ || outlook.has_shift_too_small_for(*holder)));
    };
    int now = 0;
    int later = 0;
    ask([&] {
        for (const auto& unit : pool_.all()) {
            if (!will_be_vacant(unit->hold) || unit->number() > most_on_shift || !pool_.may_take(*unit, waiter))
                continue;
            now += unit->is_free ? 1 : 0;
            later += !unit->is_down || outlook.mends(*unit, with_pucks) ? 1 : 0;
        }
        return true;
    });
    if (now < waiter.wanted_ && later >= waiter.wanted_) return true;
    const bool takes_any = !rules_.may_take && (!waiter.has_terms_ || waiter.terms.unit == 0);
    return (later >= waiter.wanted_ || takes_any) && outlook.will_fit_later(waiter, with_pucks);
}

bool Matcher::will_serve(const Outlook& outlook, bool with_pucks) {
    for (const auto& [key, group] : groups_) {
        if (!group.is_ready) continue;
        for (const Hold* waiter = &first_of(group); waiter != nullptr; waiter = next_unlike(group, *waiter)) {
            pool_.reads.basis = RequestReads::Basis::group;
            if (will_serve(*waiter, outlook, with_pucks)) return true;
        }
    }
    return false;
}

BatchClaim::BatchClaim(Simulation& simulation, Hold& hold) : Action(simulation, Stage::time_out), hold_(hold) {}

void BatchClaim::fire() {
    if (hold_.state_ != Hold::State::queued) return;
    hold_.resource_->features_->matcher->on_overdue(hold_);
    hold_.resource_->look_again();
}

std::string BatchClaim::describe() const { return "the longest wait for a batch of " + hold_.puck_.label(); }

}  // namespace detail

void Resource::match_units(Site site) {
    if (!features().matcher) features_->matcher = std::make_unique<detail::Matcher>(*this, site);
}

bool Resource::Line::has_others() const {
    return resource.features_ && resource.features_->matcher && !resource.features_->matcher->empty();
}

void Resource::reconsider() {
    if (features_ && features_->matcher) features_->matcher->reconsider();
    look_again();
}

}  // namespace pucksim
