#include "resource_steps.hpp"

namespace pucksim {

std::vector<Puck> Resource::holders() const {
    std::vector<Puck> pucks;
    for (const Hold& hold : holders_) pucks.push_back(hold.puck_);
    // A waiter that has taken some of its units, and waits for the rest, is also a holder.
    if (line_.rules().head_of_line == HeadOfLine::takes_part)
        for (const Waiter& waiter : line_.order())
            if (static_cast<const Hold&>(waiter).taken_ > 0) pucks.push_back(static_cast<const Hold&>(waiter).puck_);
    return read(pucks);
}

std::vector<Element::PuckGroup> Resource::groups() const {
    PuckGroup victims{"preempted", {}};
    const auto add = [&](const Hold& hold) {
        if (hold.state_ == Hold::State::evicted || hold.is_stalled()) victims.pucks.push_back(hold.puck_);
    };
    each_in_order(add);
    for (const Hold& hold : holders_) add(hold);
    return victims.pucks.empty() ? std::vector<PuckGroup>{} : std::vector{victims};
}

std::int64_t Resource::place_in_line(Puck puck) const {
    const Hold* own = nullptr;
    std::int64_t place = 0;
    each_in_order([&](const Hold& claim) { own = own == nullptr && claim.puck_ == puck ? &claim : own; });
    if (own != nullptr) each_in_order([&](const Hold& claim) { place += own->before(claim) ? 0 : 1; });
    return read(place);
}

std::int64_t Resource::pushed_out() const { return read(features_ ? features_->pushed_out.value() : 0); }

detail::Availability::Totals Resource::totals() const {
    const double time = clock() - use_.start();
    return {time, busy_time(), time};
}

double Resource::utilisation() const {
    const double staffed = features_ ? features_->staffed.area() : capacity_ * totals().time;
    return busy_time() / staffed;
}

Usage Resource::shares() const {
    if (!features_) return {Resource::utilisation(), 1 - Resource::utilisation(), 0, 0};
    const double staffed = features_->staffed.mean();
    const double busy = read(use_.mean());
    const double broken = features_->broken.mean();
    const double all = whole();
    return {busy / all, std::max(0.0, staffed - busy - broken) / all, broken / all, (all - staffed) / all};
}

double Resource::overtime() const { return read(features_ && features_->overtime ? features_->overtime->area() : 0); }

std::vector<TimeRatio> Resource::time_ratios() const { return ratios_of_units(0); }

std::vector<TimeRatio> Resource::ratios_of_units(double time_held_up) const {
    const double staffed = features_ ? features_->staffed.area() : capacity_ * totals().time;
    const double all = features_ ? features_->largest.area() : staffed;
    const double broken = features_ ? features_->broken.area() : 0;
    const double busy = busy_time();
    return {{"utilisation", busy - time_held_up, staffed},
            {"broken_share", broken, all},
            {"off_shift_share", all - staffed, all},
            {"busy_share", busy - time_held_up, all},
            {"idle_share", staffed - busy - broken, all}};
}

double Resource::whole() const {
    return features_ ? std::max<double>(features_->staffed.max(), features_->largest_shift) : capacity_;
}

void Resource::reset_statistics() {
    Element::reset_statistics();
    for (const Hold& hold : holders_) entries_.add(hold.wanted_);
    each_in_order([this](const Hold& hold) { entries_.add(hold.preempted() ? hold.wanted_ : 0); });
    if (!features_) return;
    features_->availability.reset();
    int largest = std::max({capacity_, in_use_, features_->largest_shift});
    for (const Shift& shift : std::span{features_->options.shifts.changes}.subspan(features_->next_shift))
        largest = std::max(largest, shift.capacity);
    features_->largest.set_count(largest);
}

void Resource::summarize(Summary& summary) const { summarize_units(summary, true); }

void Resource::summarize_units(Summary& summary, bool with_use) const {
    const Usage shares = usage();
    summary.add("capacity", capacity_);
    summary.add("in_use", in_use_);
    if (with_use) summary.add("utilisation", utilisation());
    summary.add({"entries", Metric::Unit::count}, static_cast<double>(entries_.value()));
    summary.add("mean_time", mean_time());
    const bool plain = !(shares.broken > 0 || shares.off_shift > 0);
    if (with_use) summary.add("busy_share", shares.busy, plain ? Metric::Shown::never : Metric::Shown::always);
    if (with_use) summary.add("idle_share", shares.idle, plain ? Metric::Shown::never : Metric::Shown::always);
    summary.add_minor("broken_share", shares.broken);
    summary.add_minor("off_shift_share", shares.off_shift);
    if (features_ && features_->overtime) summary.add_minor({"overtime", Metric::Unit::time}, overtime());
    line_.summarize(summary);
    summary.add_minor({"balks", Metric::Unit::count}, static_cast<double>(balks_.value()));
    if (features_ && features_->options.push_out)
        summary.add({"pushed_out", Metric::Unit::count}, static_cast<double>(pushed_out()));
    if (features_ && features_->reports_units) features_->units->summarize(summary);
    summary.add_minor({"preemptions", Metric::Unit::count}, static_cast<double>(preemptions_.value()));
    summary.add_minor({"failures", Metric::Unit::count}, static_cast<double>(failures_.value()));
}

void Resource::summarize_availability(Summary& summary) const {
    detail::Availability always;
    (features_ ? features_->availability : always).summarize(summary, totals());
    summary.add("owner", static_cast<double>(first_holder().id()), Metric::Shown::never);
}

void Facility::summarize(Summary& summary) const {
    Resource::summarize(summary);
    summarize_availability(summary);
}

}  // namespace pucksim
