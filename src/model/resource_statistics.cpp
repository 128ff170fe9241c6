#include "resource_features.hpp"

namespace pucksim {

std::vector<Puck> Resource::holders() const {
    std::vector<Puck> pucks;
    for (const Hold& hold : holders_) pucks.push_back(hold.puck_);
    // Those that have taken a part and wait for the rest are in the way too.
    if (line_.rules().head_of_line == HeadOfLine::takes_part)
        for (const Waiter& waiter : line_.order())
            if (static_cast<const Hold&>(waiter).taken_ > 0) pucks.push_back(static_cast<const Hold&>(waiter).puck_);
    return read(pucks);
}

std::vector<Element::PuckGroup> Resource::groups() const {
    PuckGroup victims{"preempted", {}};
    for (const Waiter& waiter : line_.order())
        if (const auto& hold = static_cast<const Hold&>(waiter); hold.state_ == Hold::State::evicted)
            victims.pucks.push_back(hold.puck_);
    return victims.pucks.empty() ? std::vector<PuckGroup>{} : std::vector{victims};
}

detail::Availability::Totals Resource::totals() const {
    const double time = Time::from_ticks(clock().ticks() - use_.start());
    return {time, busy_time(), time};
}

double Resource::utilisation() const {
    const double staffed =
        features_ ? features_->staffed.area(clock().ticks(), Time::ticks_per_unit) : capacity_ * totals().time;
    return busy_time() / staffed;
}

Usage Resource::shares() const {
    if (!features_) return {Resource::utilisation(), 1 - Resource::utilisation(), 0, 0};
    const std::int64_t now = clock().ticks();
    const double whole = std::max<double>(features_->staffed.max(), features_->largest_shift);
    const double staffed = features_->staffed.mean(now);
    const double busy = read(use_.mean(now));
    const double broken = features_->broken.mean(now);
    return {busy / whole, std::max(0.0, staffed - busy - broken) / whole, broken / whole, (whole - staffed) / whole};
}

void Resource::reset_statistics() {
    use_.reset(clock().ticks());
    line_.reset_statistics();
    entries_ = balks_ = preemptions_ = failures_ = 0;
    for (const Hold& hold : holders_) entries_ += hold.wanted_;
    if (!features_) return;
    for (const Waiter& waiter : line_.order())
        if (static_cast<const Hold&>(waiter).preempted()) entries_ += static_cast<const Hold&>(waiter).wanted_;
    features_->staffed.reset(clock().ticks());
    features_->broken.reset(clock().ticks());
    features_->availability.reset();
}

void Resource::summarize(Summary& summary) const {
    const Usage shares = usage();
    summary.add("capacity", capacity_);
    summary.add("in_use", in_use_);
    summary.add("utilisation", utilisation());
    summary.add("entries", static_cast<double>(entries_));
    summary.add("mean_time", mean_time());
    const bool plain = !(shares.broken > 0 || shares.off_shift > 0);
    summary.add("busy_share", shares.busy, plain ? Metric::Shown::never : Metric::Shown::always);
    summary.add("idle_share", shares.idle, plain ? Metric::Shown::never : Metric::Shown::always);
    summary.add_minor("broken_share", shares.broken);
    summary.add_minor("off_shift_share", shares.off_shift);
    line_.summarize(summary);
    summary.add_minor("balks", static_cast<double>(balks_));
    summary.add_minor("preemptions", static_cast<double>(preemptions_));
    summary.add_minor("failures", static_cast<double>(failures_));
}

void Resource::summarize_availability(Summary& summary) const {
    detail::Availability always;
    const detail::Availability& availability = features_ ? features_->availability : always;
    availability.summarize(summary, totals());
    summary.add("owner", static_cast<double>(first_holder().id()), Metric::Shown::never);
}

void Facility::summarize(Summary& summary) const {
    Resource::summarize(summary);
    summarize_availability(summary);
}

}  // namespace pucksim
