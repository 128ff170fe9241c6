#include <fmt/format.h>

#include "amounts.hpp"
#include "plumbing.hpp"

namespace pucksim {

RateFlow::RateFlow(Simulation& simulation, std::string name, RateLevel& from, RateLevel& to, double max_rate, Site site)
    : Element(simulation, "rate flow", std::move(name), site), from_(&from), to_(&to), since_(clock()) {
    checked_slope(max_rate, site);
    if (&from == &to) reject(fmt::format("it cannot lead from {} to itself", from.label()), site);
    if (&from.simulation() != &simulation || &to.simulation() != &simulation)
        reject("its levels must be of its own simulation", site);
    for (const RateLevel* level : {from_, to_})
        if (level->low_ == level->high_)
            reject(fmt::format("{} has no room, as its high equals its low. Give it a little", level->label()), site);
    from.plumbing().out.flows.push_back(this);
    to.plumbing().in.flows.push_back(this);
    if (!ended()) set_max_rate(max_rate, site);
}

RateFlow::~RateFlow() { disconnect(); }

void RateFlow::disconnect() {
    if (from_ == nullptr) return;
    if (!ended()) set_max_rate(0, site());
    std::erase(std::exchange(from_, nullptr)->plumbing_->out.flows, this);
    std::erase(std::exchange(to_, nullptr)->plumbing_->in.flows, this);
}

detail::Amount RateFlow::checked_slope(double max_rate, Site site) const {
    if (!(max_rate >= 0 && max_rate <= detail::largest_level))
        reject(fmt::format("its highest rate must be from 0 to 1e12, not {}", max_rate), site);
    return detail::slope_of_rate(max_rate);
}

void RateFlow::set_max_rate(double max_rate, Site site) {
    const detail::Amount most = checked_slope(max_rate, site);
    if (!may_record(site)) return;
    if (from_ == nullptr) reject("one of its levels has been destroyed", site);
    for (RateLevel* level : {from_, to_}) level->catch_up();
    run_at(slope_, 0);
    max_slope_ = most;
    RateLevel::Plumbing& source = *from_->plumbing_;
    RateLevel::Plumbing& destination = *to_->plumbing_;
    if (most == 0)
        for (const RateLevel::Plumbing* end : {&source, &destination}) end->forget_last_search();
    // A flow that cannot run changes nothing. Without this test, building a chain of n tanks could cost n squared.
    if (slope_ == 0 && (source.has_no_supply() || destination.has_no_room())) return;
    // The flow starts at its highest rate, and rebalancing throttles it if one of its levels is at a bound.
    source.out.slope += most - slope_;
    destination.in.slope += most - slope_;
    slope_ = most;
    RateLevel::Plumbing::rebalance(*from_, *to_);
    announce_rate();
}

void RateFlow::run_at(detail::Amount slope, detail::Amount extra) {
    note_change();
    past_ = history();
    past_.moved.add(extra);
    since_ = clock();
    slope_ = slope;
}

void RateFlow::announce_rate() {
    if (std::exchange(announced_slope_, slope_) != slope_) announce(Happened::set, detail::rate_of_slope(slope_));
}

RateFlow::History RateFlow::history() const {
    const std::int64_t elapsed = (clock() - since_).ticks();
    History all = past_;
    all.moved.add(slope_, elapsed);
    all.most.add(max_slope_, elapsed);
    all.ticks += elapsed;
    all.throttled_ticks += slope_ < max_slope_ ? elapsed : 0;
    return all;
}

double RateFlow::max_rate() const { return detail::rate_of_slope(read(max_slope_)); }
double RateFlow::rate() const { return detail::rate_of_slope(read(slope_)); }

double RateFlow::moved(Site site) const {
    refuse_clock_in_condition("a condition cannot follow moved(), which changes all the time. Compare a level", site);
    return read(history()).moved.number();
}

double RateFlow::utilisation() const {
    const History all = read(history());
    return all.moved.number() / all.most.number();
}

bool RateFlow::imagine(Prospects& prospects, const std::function<bool()>& helps) {
    return from_->imagine(prospects, helps);
}

void RateFlow::reset_statistics() {
    for (RateLevel* level : {from_, to_})
        if (level != nullptr) level->catch_up();
    past_ = {};
    since_ = clock();
}

std::string RateFlow::value_text() const { return fmt::format("{} of at most {}", rate(), max_rate()); }

void RateFlow::summarize(Summary& summary) const {
    const History all = history();
    summary.add("moved", all.moved.number());
    summary.add({"mean_rate", Metric::Unit::rate}, all.moved.number() / double{Time::from_ticks(all.ticks)});
    summary.add("utilisation", utilisation());
    summary.add("throttled_share", static_cast<double>(all.throttled_ticks) / static_cast<double>(all.ticks));
}

}  // namespace pucksim
