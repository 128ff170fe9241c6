// What stops a vehicle: its roster, its failures, and a zone that evicts it.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "fleet_state.hpp"

namespace pucksim {
namespace {

/// An upper bound on the units that a roster has on duty at once. It takes every duty to be on every day.
std::int64_t most_on_duty(const DutyRoster& roster) {
    const auto covers = [](const DutyRoster::Duty& duty, detail::TimeOfDay time) {
        const auto in_day = [](std::chrono::microseconds since) { return (since % 24h + 24h) % 24h; };
        return in_day(duty.to - duty.from) == 0h || in_day(time - duty.from) < in_day(duty.to - duty.from);
    };
    // A fresh crew works beside the old one for as long as that takes to finish its jobs.
    const bool all_may_overlap = std::ranges::any_of(roster.duties, &DutyRoster::Duty::fresh_crew);
    std::int64_t most = 0;
    for (const DutyRoster::Duty& starting : roster.duties) {
        std::int64_t units = 0;
        for (const DutyRoster::Duty& duty : roster.duties)
            if (all_may_overlap || covers(duty, starting.from)) units += duty.units;
        most = std::max(most, units);
    }
    for (const DutyRoster::Extra& extra : roster.extras) most += std::max(extra.units, 0);
    return most;
}

}  // namespace

Fleet::ResourceWatch::ResourceWatch(State& state, Resource& resource)
    : ElementListener(resource), Action(state.fleet.simulation(), Stage::early), state_(state) {}

Site Fleet::ResourceWatch::site() const { return state_.fleet.site(); }

/// The resource that has one unit for each vehicle. It is left out of the report, where the fleet has its figures.
struct Fleet::Availability::Units final : Resource {
    Units(const Fleet& fleet, const FleetOptions& options)
        : Resource(fleet.simulation(), "vehicles", fleet.name() + " vehicles",
                   options.roster.empty() ? options.vehicles : 0,
                   {.numbered = true, .roster = without_evictions(options.roster), .max_capacity = options.vehicles},
                   fleet.site()) {}

    /// An eviction would stop a vehicle in the middle of a path. So the resource never evicts at the end of a shift,
    /// and under `Cut::evict` the vehicle releases its unit by itself at the next location.
    static DutyRoster without_evictions(DutyRoster roster) {
        if (std::exchange(roster.cut, Cut::finish) == Cut::evict)
            for (DutyRoster::Duty& duty : roster.duties) duty.fresh_crew = false;
        return roster;
    }
    void summarize(Summary&) const override {}
};

Fleet::Availability::Availability(State& state)
    : Availability(state, std::make_unique<Units>(state.fleet, state.options)) {}

Fleet::Availability::Availability(State& state, std::unique_ptr<Units> units)
    : ResourceWatch(state, *units), units_(std::move(units)), on_shift_(units_->capacity()) {
    check_on_duty(on_shift_);
    for (const DutyRoster::Duty& duty : state.options.roster.duties) check_on_duty(duty.units);
    if (state.options.roster.empty()) return;
    if (const std::int64_t most = most_on_duty(state.options.roster); most < state.options.vehicles)
        state.fleet.reject(fmt::format("its roster never has more than {0} of its {1} vehicles on duty, so the others "
                                       "would never work. Give a duty its number of vehicles, as in {{8h, 16h, {1}}}",
                                       most, state.options.vehicles),
                           site());
}

void Fleet::Availability::check_on_duty(int vehicles) const {
    if (vehicles > state_.options.vehicles)
        state_.fleet.reject(fmt::format("{} vehicles are to be on duty, but it has only {}. Give it more vehicles, or "
                                        "its duties fewer units. Those that overlap add up",
                                        vehicles, state_.options.vehicles),
                            site());
}

Fleet::Availability::~Availability() = default;

Resource& Fleet::Availability::units() const { return *units_; }
std::string Fleet::Availability::describe() const {
    return "a change in the vehicles on duty of " + state_.fleet.label();
}

bool Fleet::Availability::expects_return(Prospects& prospects) const {
    const auto working = [this] { return units_->capacity() - units_->broken(); };
    const int at_present = working();
    return unavailable > 0 && units_->imagine(prospects, [&] { return working() > at_present; });
}

void Fleet::Availability::on_event(const ElementEvent& event) {
    using enum ElementEvent::Kind;
    if (state_.closing) return;
    const auto note = [&](int first, int last) {
        for (int number = first; number <= std::min(last, state_.options.vehicles); ++number)
            changed_.push_back(number);
    };
    if (event.kind == capacity) {
        const int before = std::exchange(on_shift_, static_cast<int>(event.amount));
        note(std::min(before, on_shift_) + 1, std::max(before, on_shift_));
    } else if (event.kind == fail || event.kind == repair || event.kind == evict || event.kind == resume) {
        event.unit != 0 ? note(event.unit, event.unit) : note(1, state_.options.vehicles);
    }
    if ((!changed_.empty() || on_shift_ > state_.options.vehicles) && !pending()) schedule_in(Time{});
}

void Fleet::Availability::fire() {
    // A fresh crew adds to the units for as long as the old one finishes its jobs.
    if (std::ranges::none_of(state_.options.roster.duties, &DutyRoster::Duty::fresh_crew)) check_on_duty(on_shift_);
    for (const int number : std::exchange(changed_, {})) state_.vehicle_numbered(number, site()).update_availability();
}

void Fleet::State::watch_zones() {
    std::unordered_set<const Resource*> seen{nullptr};
    const auto watch = [&](Resource* zone) {
        if (seen.insert(zone).second) zone_watches.emplace_back(*this, *zone);
    };
    for (const NetworkPlan::Place& place : map->plan().places) watch(place.options.zone);
    for (const NetworkPlan::Path& path : map->plan().paths) watch(path.options.zone);
}

Fleet::ZoneWatch::ZoneWatch(State& state, Resource& zone) : ResourceWatch(state, zone) {}

std::string Fleet::ZoneWatch::describe() const { return "a zone stopping or starting " + state_.fleet.label(); }

void Fleet::ZoneWatch::on_event(const ElementEvent& event) {
    using enum ElementEvent::Kind;
    if ((event.kind == evict || event.kind == resume) && !state_.closing && !pending()) schedule_in(Time{});
}

void Fleet::ZoneWatch::fire() {
    for (detail::VehicleImpl& vehicle : state_.vehicles)
        if (vehicle.zone.resource() == subject()) vehicle.update_availability();
}

namespace detail {

bool VehicleImpl::seize_unit(bool for_job, Site site) {
    if (unit) return false;
    Resource& units = state.availability->units();
    {
        const Restore waiting{waits_for_unit, is_unavailable || units.free() == 0};
        if (waits_for_unit) {
            update_availability();
            stop_for(blocked);
        }
        unit = units.seize({.unit = number, .pieces = for_job ? 1 : 0}, site);
        unit.hand_to(driver);
    }
    update_availability();
    return true;
}

void VehicleImpl::release_unit() {
    unit.release();
    update_availability();
}

bool VehicleImpl::is_on_overtime_empty() const {
    return unit && hold != nullptr && cargo == 0 && !state.availability->units().unit(number).on_shift();
}

/// A driver that waits for another resource, such as a shovel, or holds one, is in the middle of a job. If its vehicle
/// went off shift then, the driver would keep the shovel from all others until the next shift.
bool VehicleImpl::is_driver_between_tasks() const {
    if (driver.state() == PuckState::condition_delayed || driver.state() == PuckState::ready) return false;
    return std::ranges::none_of(state.fleet.simulation().elements(), [this](const Element* element) {
        const auto* resource = dynamic_cast<const Resource*>(element);
        return resource != nullptr && resource != unit.resource() && !(zone && resource == zone.resource()) &&
               std::ranges::count(resource->holders(), driver) > 0;
    });
}

void VehicleImpl::update_availability() {
    const ResourceUnit* own = state.availability ? &state.availability->units().unit(number) : nullptr;
    const bool is_on_shift = own == nullptr || own->on_shift();
    const bool is_broken = own != nullptr && own->broken();
    // A vehicle whose repair has outlasted its shift drives on to the next location, and is then out of the way.
    if (!is_on_shift && unit &&
        (unit.preempted() ? !is_broken : state.options.roster.cut == Cut::evict && time_left() == Time{}))
        unit.release();

    const bool is_stopped_by_failure = unit && unit.preempted();
    const bool is_stopped_by_zone = zone && zone.preempted();
    absence.reset();
    if (is_stopped_by_zone) absence = blocked;
    if (is_stopped_by_failure) absence = broken;
    if (own != nullptr && !unit && time_left() == Time{}) {
        if (!is_on_shift || waits_for_unit) absence = off_shift;
        if (is_on_shift && is_broken) absence = broken;
    }

    const bool is_stalled = is_stopped_by_failure || (is_stopped_by_zone && absence != off_shift);
    const bool stops_or_starts = is_stalled != stalled_since.has_value();
    if (stops_or_starts) {
        if (stalled_since) busy_until += state.fleet.clock() - *stalled_since;
        stalled_since = stalled_since ? std::nullopt : std::optional{state.fleet.clock()};
    }

    const bool was_unavailable = std::exchange(is_unavailable, !is_on_shift || is_broken || is_stopped_by_failure);
    if (is_unavailable != was_unavailable) state.availability->unavailable += is_unavailable ? 1 : -1;
    set_activity(activity);
    set_under_way(is_under_way && absence != off_shift);
    if (stops_or_starts && leg != nullptr)
        is_moving ? announce(ElementEvent::Kind::start, time_left()) : announce(ElementEvent::Kind::stop);
    if (stops_or_starts || (is_unattended() && is_on_overtime_empty())) set_alarm();
    if (absence == off_shift) {
        lane.release();
        zone.release();
    }

    if (is_unavailable) state.list_of(*this).remove(*this);
    if (is_unavailable && absence && claim != nullptr) give_up_claim();
    if (was_unavailable && wants_work()) wake();
}

}  // namespace detail
}  // namespace pucksim
