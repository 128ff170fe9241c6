#pragma once

// The steps from which every way to seize and release is built. They are inlined for Element::quickly_if_quiet.
// `plain` is true if the resource has no features, and no condition or observer is watching it.

#include "resource_features.hpp"

namespace pucksim {

[[gnu::always_inline]] inline void Resource::begin_claim(Hold& claim, int units, Site site, Time patience) {
    claim.puck_ = simulation().begin_wait(site, patience);
    if (units < 1 || units > largest_request_) [[unlikely]]
        reject_request(units, site);
    claim.resource_ = this;
    claim.wanted_ = units;
    claim.amount = units;
    claim.priority_ = simulation().active_priority();
    claim.outcome_ = preempted_;
}

[[gnu::always_inline]] inline void Resource::change_use(int units, bool plain) {
    if (!plain && ended()) return;
    if (!plain) note_change();
    free_ -= units;
    use_.set_count(in_use_ += units);
    if (!plain) announce_record(in_use_);
    // Unless jobs outlast a cut in capacity, a change of use leaves the staffed and the broken units as they were.
    if (!plain && features_ && (features_->follows_use || free_ < 0 || free_ + units < 0)) record_capacity();
}

[[gnu::always_inline]] inline void Resource::take_units(Hold& claim, int units, bool plain) {
    claim.taken_ += units;
    if (!plain && features_ && features_->units) features_->units->give(claim, units);
    change_use(units, plain);
}

[[gnu::always_inline]] inline void Resource::return_units(Hold& claim, int units, bool is_job_done, bool plain) {
    claim.taken_ -= units;
    change_use(-units, plain);
    if (!plain && features_ && features_->units) features_->units->take_back(claim, units, is_job_done);
}

[[gnu::always_inline]] inline void Resource::begin_holding(Hold& claim) {
    if (claim.state_ != Hold::State::evicted) {
        claim.seniority_ = ++seizures_;
        entries_.add(claim.wanted_);
    }
    claim.state_ = Hold::State::held;
    claim.rank = -std::int64_t{claim.priority_};
    claim.order = claim.seniority_;
    holders_.insert(claim);
}

[[gnu::always_inline]] inline void Resource::tell_seized(const Hold& hold, bool plain) {
    if (plain) return;
    const Puck puck = hold.puck_;
    const int units = hold.wanted_;
    announce(Happened::seize, puck, units, LineKind::main, hold.first_number_, hold.seniority_);
    if (features_ && features_->has_use_hooks && features_->options.on_seize && !ended())
        call_hook([=, this] { features_->options.on_seize(puck, units); });
}

[[gnu::always_inline]] inline void Resource::tell_released(const Hold& hold, int units, int number, bool plain) {
    if (plain) return;
    const double amount = units;
    const Puck puck = hold.puck_;
    announce(Happened::release, puck, amount, LineKind::main, number, hold.seniority_);
    if (!features_ || ended()) return;
    if (features_->units) features_->units->wear_out();
    if (features_->has_use_hooks && features_->options.on_release)
        call_hook([=, this] { features_->options.on_release(puck, units); });
}

[[gnu::always_inline]] inline void Resource::tell_eviction(const Hold& victim, int number) {
    announce({.kind = Happened::evict,
              .puck = victim.puck_,
              .amount = static_cast<double>(victim.wanted_),
              .unit = number,
              .is_dropped = victim.outcome_ == Preempted::drop,
              .hold = victim.seniority_});
}

[[gnu::always_inline]] inline void Resource::count_preemption(const Hold& victim, int number) {
    preemptions_.add();
    tell_eviction(victim, number);
    if (features_ && features_->options.on_preempt) features_->evicted.emplace_back(victim.puck_, victim.wanted_);
}

[[gnu::always_inline]] inline void Resource::pause(Hold& victim) {
    victim.note_preemption();
    victim.puck_.pause_delays(*this);
    detail::WatchedHold::tell(victim);
}

[[gnu::always_inline]] inline void Resource::carry_on(Hold& victim, int number) {
    detail::WatchedHold::tell(victim);
    announce(Happened::resume, victim.puck_, victim.wanted_, LineKind::main, number, victim.seniority_);
    victim.puck_.resume_delays(*this, victim.outcome_ == Preempted::restart);
}

[[gnu::always_inline]] inline void Resource::give_without_wait(Hold& claim, bool plain) {
    line_.record_no_wait();
    take_units(claim, claim.wanted_, plain);
    begin_holding(claim);
    tell_seized(claim, plain);
}

[[gnu::always_inline]] inline void Resource::count_in_line(Hold& claim, Wait& wait, bool plain) {
    if (!plain) note_change();
    line_.rank(claim, claim.puck_, claim.priority_);
    line_.join(claim, wait);
    if (!plain) announce(Happened::queue, claim.puck_, claim.wanted_);
}

[[gnu::always_inline]] inline void Resource::put_in_order(Hold& claim, bool plain) {
    !plain&& features_ && features_->matcher ? features_->matcher->insert(claim) : line_.insert(claim);
}

[[gnu::always_inline]] inline void Resource::take_from_order(Hold& claim, bool plain) {
    !plain&& features_ && features_->matcher ? features_->matcher->erase(claim) : line_.erase(claim);
}

template <class Visit>
void Resource::each_in_order(Visit visit) const {
    if (features_ && features_->matcher) features_->matcher->each_waiter(visit);
    for (Waiter& waiter : line_.order()) visit(static_cast<Hold&>(waiter));
}

[[gnu::always_inline]] inline void Resource::stand_in_line(Hold& claim, Wait& wait, bool plain) {
    count_in_line(claim, wait, plain);
    claim.state_ = Hold::State::queued;
    put_in_order(claim, plain);
}

}  // namespace pucksim
