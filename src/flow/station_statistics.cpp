#include <algorithm>

#include "station_state.hpp"

namespace pucksim {

bool Station::has_room() const { return read(state_->entrance.order.empty() && state_->has_room()); }
std::int64_t Station::contents() const { return read(state_->contents.count()); }
std::int64_t Station::waiting_to_enter() const { return read(state_->entrance.length()); }
std::int64_t Station::booked() const { return read(state_->in_phase[Visit::expected]); }
int Station::blocked() const { return read(static_cast<int>(state_->blocked.count())); }
std::int64_t Station::completed() const { return read(state_->completed.value()); }
std::int64_t Station::setups() const { return read(state_->setups.value()); }
Statistics Station::batch_sizes() const { return read(state_->batch_sizes.statistics()); }

int Station::units_wanted_outside() const {
    if (state_->entrance.length() == 0) return 0;
    return std::max(1, state_->in_phase[Visit::expected] + state_->in_phase[Visit::queued] - *state_->input + 1);
}

std::int64_t Station::backlog() const {
    return contents() - state_->in_phase[Visit::done] + booked() + waiting_to_enter();
}

StationUsage Station::usage() const {
    const Usage held = Resource::shares();
    const double setup = state_->setting_up.mean() / whole();
    const double stuck = state_->blocked.mean() / whole();
    return {{std::max(held.busy - setup - stuck, 0.0), held.idle + setup + stuck, held.broken, held.off_shift},
            setup,
            stuck,
            held.idle};
}

double Station::utilisation() const {
    const StationUsage shares = usage();
    return shares.busy / (1 - shares.off_shift);
}

std::vector<TimeRatio> Station::time_ratios() const {
    const double setup = state_->setting_up.area();
    const double stuck = state_->blocked.area();
    std::vector<TimeRatio> ratios = ratios_of_units(setup + stuck);
    const double all = ratios.back().whole;
    ratios.back().metric = "starved_share";
    ratios.insert(ratios.end(), {{"setup_share", setup, all},
                                 {"blocked_share", stuck, all},
                                 {"mean_contents", state_->contents.area(), clock() - statistics_start()}});
    return ratios;
}

std::vector<Puck> Station::State::pucks_in(Visit::Phase phase) const {
    std::vector<Puck> pucks;
    for (const detail::Stay& stay : contents.stays())
        if (static_cast<const Visit&>(stay).phase == phase) pucks.push_back(stay.puck);
    return pucks;
}

std::vector<Puck> Station::holders() const {
    std::vector<Puck> pucks = Resource::holders();
    // A preempted load that has nowhere to go will block its server again as soon as it gets the server back.
    for (const detail::Stay& stay : state_->contents.stays()) {
        const auto& visit = static_cast<const Visit&>(stay);
        if (Visit::is_stuck(visit.phase) && visit.server.preempted() && visit.puck.paused_by().empty())
            pucks.push_back(visit.puck);
    }
    // A blocked server is also freed when a load leaves the output buffer.
    if (state_->in_phase[Visit::blocking] > 0)
        for (const Puck puck : state_->pucks_in(Visit::done)) pucks.push_back(puck);
    return pucks;
}

std::vector<Element::PuckGroup> Station::groups() const {
    const State& state = *state_;
    return {{"waiting to enter", state.entrance.pucks()},
            {"room kept for", state.bookings.pucks()},
            {"input buffer", state.pucks_in(Visit::queued)},
            {"waiting for room downstream", state.pucks_in(Visit::awaiting_room)},
            {"setting up", state.pucks_in(Visit::setting_up)},
            {"in work", state.pucks_in(Visit::working)},
            {"blocked", state.pucks_in(Visit::blocking)},
            {"output buffer", state.pucks_in(Visit::done)}};
}

void Station::summarize(Summary& summary) const {
    const StationUsage shares = usage();
    summary.add("utilisation", utilisation());
    summary.add({"completed", Metric::Unit::count}, static_cast<double>(completed()));
    summary.add("busy_share", shares.busy);
    summary.add_minor("setup_share", shares.setup);
    summary.add("blocked_share", shares.blocked);
    summary.add("starved_share", shares.starved);
    summary.add_minor({"setups", Metric::Unit::count}, static_cast<double>(state_->setups.value()));
    const Statistics& batches = state_->batch_sizes.statistics();
    summary.add_minor({"batches", Metric::Unit::count}, batches.count());
    summary.add_minor({"mean_batch_size", Metric::Unit::count}, batches.mean());
    state_->contents.summarize(summary);

    summarize_units(summary, false);
    state_->entrance.summarize(summary, Metric::Shown::unless_zero);
}

}  // namespace pucksim
