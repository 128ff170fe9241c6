#include <algorithm>

#include "resource_steps.hpp"

namespace pucksim {

bool Resource::take_or_preempt(Hold& claim, int units, Site site, Time patience) {
    if (take_at_once(claim, units, site, patience)) return true;
    claim.preempts_ = true;
    detail::Victims victims;
    if (!can_preempt(claim, victims)) return false;
    evict(victims);
    give_without_wait(claim);
    tell_evicted();
    look_again();
    return true;
}

bool Resource::can_preempt(const Hold& claim, detail::Victims& victims) {
    if (find_victims(claim, victims)) return line_.approves(claim, claim.puck_);
    // Whatever the discipline, a preemptor does not queue behind a waiter from whom it would take the units anyway.
    return claim.wanted_ <= spare_for(claim) && !line_.discipline().choose && !(features_ && features_->matcher) &&
           (line_.empty() || line_.priority_of(line_.order().front()) < claim.priority_);
}

/// Chooses holders, lowest priority first, until their units cover `missing`. Any chosen holder that turns out not to
/// be needed is then replaced by null. Returns the number of units that are still missing.
template <class Test>
int Resource::choose_victims(detail::Victims& victims, int missing, std::int64_t below_priority, Test may_go) const {
    for (Hold* holder = holders_.empty() ? nullptr : &holders_.back();
         missing > 0 && holder != nullptr && holder->priority_ < below_priority; holder = holders_.before(*holder)) {
        if (holder->taken_ == 0 || !may_go(*holder)) continue;
        victims.push_back(holder);
        missing -= holder->taken_;
    }
    std::reverse(victims.begin(), victims.end());
    for (Hold*& victim : victims)
        if (missing + victim->taken_ <= 0) missing += std::exchange(victim, nullptr)->taken_;
    return missing;
}

void Resource::choose_any_victims(detail::Victims& victims, int missing) const {
    choose_victims(victims, missing, std::numeric_limits<std::int64_t>::max(), [](const Hold&) { return true; });
}

/// Chooses holders of lower priority, but only if that frees enough.
bool Resource::find_victims(const Hold& claim, detail::Victims& victims) {
    const int missing = claim.wanted_ - claim.taken_ - spare_for(claim);
    const auto may_go = [&](const Hold& holder) {
        return holder.puck_ != claim.puck_ &&
               (holder.first_number_ == 0 || features_->units->is_worth_evicting(holder, claim));
    };
    if (missing > 0 && !ended() && choose_victims(victims, missing, claim.priority_, may_go) <= 0) return true;
    victims.clear();
    return false;
}

void Resource::cut_down_to(int units) {
    features_->most_in_use = std::min(features_->most_in_use, units);
    evict_excess(true);
}

/// A holder that is due to move at this time may be about to release, so it is allowed to run before another holder is
/// evicted.
void Resource::evict_excess(bool spares_the_ready) {
    const auto excess = [this] { return std::min(in_use_ - features_->most_in_use, -free_); };
    if (line_.rules().head_of_line == HeadOfLine::takes_part) {
        for (Waiter& waiter : line_.order()) {
            const int part = std::min(static_cast<Hold&>(waiter).taken_, excess());
            if (part <= 0) continue;
            return_units(static_cast<Hold&>(waiter), part);
            waiter.amount += part;
        }
    }
    int missing = excess();
    spares_the_ready = spares_the_ready && missing > 0 && features_->others_are_due(Stage::normal);
    const auto is_spared = [&](const Hold& hold) { return spares_the_ready && hold.puck_.state() == PuckState::ready; };
    if (spares_the_ready)
        for (const Hold& hold : holders_) missing -= is_spared(hold) ? hold.taken_ : 0;
    detail::Victims victims;
    choose_victims(victims, missing, std::numeric_limits<std::int64_t>::max(), std::not_fn(is_spared));
    std::reverse(victims.begin(), victims.end());
    evict(victims);
    if (excess() > 0)
        features_->eviction.schedule_last();
    else
        features_->most_in_use = std::numeric_limits<int>::max();
    tell_evicted();
    line_.look_again_after_change();
}

void Resource::evict(const detail::Victims& victims) {
    for (Hold* victim : victims)
        if (victim != nullptr) evict(*victim);
}

void Resource::evict(Hold& victim) {
    holders_.remove(victim);
    const int number = victim.first_number_;
    const bool was_stalled = victim.is_stalled();
    if (was_stalled) features_->units->take_back_broken(victim, victim.wanted_);
    return_units(victim, victim.taken_);
    if (!was_stalled) count_preemption(victim, number);
    if (victim.outcome_ == Preempted::drop) {
        victim.state_ = Hold::State::dropped;
        if (was_stalled) {
            tell_eviction(victim, number);
            victim.puck_.resume_delays(*this);
        }
        if (features_ && features_->crews) features_->crews->on_drop();
        return victim.puck_.cut_delay_short();
    }
    victim.state_ = Hold::State::evicted;
    rank_victim(victim);
    victim.amount = victim.wanted_;
    victim.presence.wait = nullptr;
    put_in_order(victim);
    if (!was_stalled) pause(victim);
}

[[gnu::always_inline]] inline void Resource::rank_victim(Hold& victim) const {
    constexpr std::int64_t far_ahead = std::numeric_limits<std::int64_t>::min() + 1;
    const bool is_by_priority = line_.discipline().order == Discipline::Order::priority;
    victim.rank = (is_by_priority ? 0 : far_ahead + (std::int64_t{1} << 32)) - victim.priority_;
    victim.order = far_ahead + victim.seniority_;
}

void Resource::on_priority_change(Puck puck) {
    if (ended()) return;
    detail::Victims own;
    each_in_order([&](Hold& hold) {
        if (hold.puck_ == puck && hold.state_ == Hold::State::evicted) own.push_back(&hold);
    });
    for (Hold* victim : own) {
        note_change();
        take_from_order(*victim);
        victim->priority_ = puck.priority();
        rank_victim(*victim);
        put_in_order(*victim);
    }
    if (!own.empty()) look_again();
}

void Resource::restore(Hold& victim) {
    begin_holding(victim);
    carry_on(victim, victim.first_number_);
}

void Resource::tell_evicted() {
    if (!features_) return;
    for (const auto& victim : std::exchange(features_->evicted, {}))
        call_hook([&] { features_->options.on_preempt(victim.first, victim.second); });
}

}  // namespace pucksim
