#include <algorithm>

#include "resource_steps.hpp"

namespace pucksim {

Hold Resource::preempt(int units, Time patience, Site site, bool may_fail) {
    Hold hold;
    features();
    if (take_at_once(hold, units, site, patience)) return hold;
    hold.preempts_ = true;
    if (can_preempt(hold)) {
        evict_candidates();
        give_without_wait(hold);
        tell_evicted();
        look_again();
    } else {
        detail::ResourceWait wait{&hold, 1};
        if (enqueue(hold, wait, site, may_fail)) wait.block_for(patience);
    }
    return hold;
}

bool Resource::can_preempt(const Hold& claim) {
    if (find_victims(claim)) return true;
    // Whatever the discipline, it does not stand behind a waiter from whom it would take the units anyway.
    return claim.wanted_ <= free_ && (line_.empty() || line_.priority_of(line_.order().front()) < claim.priority_);
}

/// Chooses holders of lower priority, the least first, but only if that frees enough, and none that it can spare.
bool Resource::find_victims(const Hold& claim) {
    std::vector<Hold*>& victims = features_->candidates;
    victims.clear();
    int missing = claim.wanted_ - claim.taken_ - free_;
    if (missing <= 0 || ended()) return false;
    for (Hold* holder = holders_.empty() ? nullptr : &holders_.back();
         missing > 0 && holder != nullptr && holder->priority_ < claim.priority_; holder = holders_.before(*holder)) {
        if (holder->puck_ == claim.puck_) continue;
        victims.push_back(holder);
        missing -= holder->taken_;
    }
    if (missing > 0) return false;
    std::reverse(victims.begin(), victims.end());
    for (Hold*& victim : victims)
        if (missing + victim->taken_ <= 0) missing += std::exchange(victim, nullptr)->taken_;
    return true;
}

void Resource::evict_candidates() {
    for (Hold* victim : features_->candidates)
        if (victim != nullptr) evict(*victim);
    features_->candidates.clear();
}

void Resource::evict(Hold& victim) {
    holders_.remove(victim);
    return_units(victim, victim.taken_);
    ++preemptions_;
    announce("evict", victim.puck_, victim.wanted_);
    if (features_->options.on_preempt) features_->evicted.emplace_back(victim.puck_, victim.wanted_);
    if (victim.outcome_ == Preempted::drop) {
        victim.state_ = Hold::State::dropped;
        victim.cut_short_ = victim.puck_.state() == PuckState::time_delayed;
        return victim.puck_.cut_delay_short();
    }
    constexpr std::int64_t far_ahead = std::numeric_limits<std::int64_t>::min() + 1;
    victim.state_ = Hold::State::evicted;
    if (line_.discipline().order != Discipline::Order::priority)
        victim.rank = far_ahead + (std::int64_t{1} << 32) - victim.priority_;
    victim.order = far_ahead + victim.seniority_;
    victim.amount = victim.wanted_;
    victim.presence.wait = nullptr;
    line_.insert(victim);
    victim.puck_.pause_delays(*this);
    detail::WatchedHold::tell(victim);
}

void Resource::restore(Hold& victim) {
    begin_holding(victim);
    detail::WatchedHold::tell(victim);
    announce("resume", victim.puck_, victim.wanted_);
    victim.puck_.resume_delays(*this, victim.outcome_ == Preempted::restart);
}

void Resource::tell_evicted() {
    for (const auto& victim : std::exchange(features_->evicted, {}))
        call_hook([&] { features_->options.on_preempt(victim.first, victim.second); });
}

}  // namespace pucksim
