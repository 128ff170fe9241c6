#pragma once

// The steps of which every way to seize and release is made. They are inlined for Element::quickly_if_quiet.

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

[[gnu::always_inline]] inline void Resource::change_use(int units) {
    if (ended()) return;
    note_change();
    free_ -= units;
    use_.set_count(in_use_ += units);
    if (features_) [[unlikely]]
        record_capacity();
}

[[gnu::always_inline]] inline void Resource::take_units(Hold& claim, int units) {
    claim.taken_ += units;
    if (detail::rarely(features_ != nullptr) && features_->options.numbered)
        features_->numbers.give(claim.first_number_, units);
    change_use(units);
}

[[gnu::always_inline]] inline void Resource::return_units(Hold& claim, int units) {
    claim.taken_ -= units;
    if (detail::rarely(features_ != nullptr) && features_->options.numbered)
        features_->numbers.take_back(claim.first_number_, units);
    change_use(-units);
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

[[gnu::always_inline]] inline void Resource::tell_seized(const Hold& hold) {
    const Puck puck = hold.puck_;
    const int units = hold.wanted_;
    announce(Happened::seize, puck, units, LineKind::main, hold.first_number_);
    if (detail::rarely(features_ != nullptr) && features_->options.on_seize && !ended())
        call_hook([=, this] { features_->options.on_seize(puck, units); });
}

[[gnu::always_inline]] inline void Resource::tell_released(Puck puck, int units, int number) {
    const double amount = units;
    announce(Happened::release, puck, amount, LineKind::main, number);
    if (detail::rarely(features_ != nullptr) && features_->options.on_release && !ended())
        call_hook([=, this] { features_->options.on_release(puck, units); });
}

[[gnu::always_inline]] inline void Resource::give_without_wait(Hold& claim) {
    line_.record_no_wait();
    take_units(claim, claim.wanted_);
    begin_holding(claim);
    tell_seized(claim);
}

[[gnu::always_inline]] inline void Resource::count_in_line(Hold& claim, Wait& wait) {
    note_change();
    line_.rank(claim, claim.puck_, claim.priority_);
    line_.join(claim, wait);
    announce(Happened::queue, claim.puck_, claim.wanted_);
}

[[gnu::always_inline]] inline void Resource::stand_in_line(Hold& claim, Wait& wait) {
    count_in_line(claim, wait);
    claim.state_ = Hold::State::queued;
    line_.insert(claim);
}

}  // namespace pucksim
