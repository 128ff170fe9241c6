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
    if (find_victims(claim)) return line_.approves(claim, claim.puck_);
    // Whatever the discipline, it does not stand behind a waiter from whom it would take the units anyway.
    return claim.wanted_ <= spare_for(claim) && !line_.discipline().choose &&
           (line_.empty() || line_.priority_of(line_.order().front()) < claim.priority_);
}

/// Chooses holders, the least first, until they have the missing units, and then none that it can spare. Returns how
/// many are still missing.
template <class Test>
int Resource::choose_victims(int missing, std::int64_t below_priority, Test may_go) {
    std::vector<Hold*>& victims = features_->candidates;
    for (Hold* holder = holders_.empty() ? nullptr : &holders_.back();
         missing > 0 && holder != nullptr && holder->priority_ < below_priority; holder = holders_.before(*holder)) {
        if (!may_go(*holder)) continue;
        victims.push_back(holder);
        missing -= holder->taken_;
    }
    std::reverse(victims.begin(), victims.end());
    for (Hold*& victim : victims)
        if (missing + victim->taken_ <= 0) missing += std::exchange(victim, nullptr)->taken_;
    return missing;
}

/// Chooses holders of lower priority, but only if that frees enough.
bool Resource::find_victims(const Hold& claim) {
    features_->candidates.clear();
    const int missing = claim.wanted_ - claim.taken_ - spare_for(claim);
    return missing > 0 && !ended() && choose_victims(missing, claim.priority_, [&](const Hold& holder) {
                                          return holder.puck_ != claim.puck_;
                                      }) <= 0;
}

void Resource::cut_down_to(int units) {
    features_->most_in_use = std::min(features_->most_in_use, units);
    evict_excess(true);
}

/// A holder that is due to move at this time may be about to release, so it is given the chance before anyone goes in
/// its place.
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
    features_->candidates.clear();
    choose_victims(missing, std::numeric_limits<std::int64_t>::max(), std::not_fn(is_spared));
    std::reverse(features_->candidates.begin(), features_->candidates.end());
    evict_candidates();
    if (excess() > 0)
        features_->eviction.schedule_last();
    else
        features_->most_in_use = std::numeric_limits<int>::max();
    tell_evicted();
    line_.look_again_after_change();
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
        return victim.puck_.cut_delay_short();
    }
    constexpr std::int64_t far_ahead = std::numeric_limits<std::int64_t>::min() + 1;
    victim.state_ = Hold::State::evicted;
    victim.was_preempted_ = !victim.is_watched_;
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
