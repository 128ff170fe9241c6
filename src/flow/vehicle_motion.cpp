// How a vehicle drives along one path, or handles one load, whichever puck is its driver.

#include <fmt/format.h>

#include <cmath>

#include <pucksim/kernel/this_puck.hpp>

#include "fleet_state.hpp"

namespace pucksim::detail {
namespace {

/// Whether `hold` is on `place`. An empty hold matches a null place.
bool is_hold_on(const Hold& hold, const Resource* place) { return (hold ? hold.resource() : nullptr) == place; }

}  // namespace

void VehicleImpl::hand_holds_to_driver() {
    for (Hold* place : {&zone, &lane, &unit})
        if (*place) place->hand_to(driver);
}

[[gnu::always_inline]] inline void VehicleImpl::begin_step(Time length) {
    is_in_step = true;
    busy_until = stalled_since.value_or(state.fleet.clock()) + length;
}

[[gnu::always_inline]] inline void VehicleImpl::end_step(Site site) {
    is_in_step = false;
    if (std::exchange(leg, nullptr) != nullptr) {
        announce(ElementEvent::Kind::stop);
        if (tank && tank->empty()) {
            check_tank(site);
            forgiven_shortfall = tank->shortfall();
        }
    }
    if (state.availability) update_availability();
}

/// The shortfall that is not an error, since the rounding of a travel time may overdraw a tank that is just enough.
double VehicleImpl::tank_tolerance() const { return 1e-9 * std::max(tank->high(), type.use[1]); }

void VehicleImpl::check_tank(Site site) const {
    if (tank->empty() && tank->shortfall() > forgiven_shortfall + tank_tolerance())
        reject(fmt::format("ran dry on its way from '{}' to '{}', and lacks {:g}. Fill its tank() sooner, or give it a "
                           "larger one",
                           state.map->name_of(left_from), state.map->name_of(at),
                           tank->shortfall() - tank->rate() * double{time_left()}),
               site);
}

void VehicleImpl::set_tank_rate() const {
    tank->set_rate(is_moving ? -type.use[cargo > 0 ? 1 : 0] : 0, state.fleet.site());
}

VehicleImpl::Alarm::Alarm(VehicleImpl& owner) : Action(owner.state.fleet.simulation()), vehicle(owner) {}

std::string VehicleImpl::Alarm::describe() const {
    return fmt::format("a look at vehicle {} of {}", vehicle.number, vehicle.state.fleet.label());
}

void VehicleImpl::set_alarm(bool watches_tank) {
    if (stalled_since) return;
    const Time left = time_left();
    Time due = is_unattended() ? left : Time::never();
    if (watches_tank && tank && leg != nullptr && tank->value() < -tank->rate() * double{left}) {
        const double drain = -(tank->empty() ? tank->rate() : tank->net_rate());
        if (const double lasts = (tank->value() + 2 * tank_tolerance()) / drain; drain > 0 && lasts < double{left})
            due = std::min(left, Time::from_ticks(std::llround(lasts * Time::ticks_per_unit) + 1));
    }
    if (due != Time::never()) alarm.schedule_in(due);
}

void VehicleImpl::on_alarm() {
    if (tank && leg != nullptr) check_tank(alarm.site());
    if (stalled_since || time_left() > Time{}) return set_alarm(tank && !tank->empty());
    if (!is_unattended()) return;
    if (is_in_step) end_step(alarm.site());
    stop_for(is_between_jobs ? between_jobs : standing);
    if (is_on_overtime_empty() && is_driver_between_tasks()) release_unit();
}

void VehicleImpl::resume_step(Site site) {
    if (const Time left = time_left(); left > Time{}) wait_for({left, site});
    if (is_in_step) end_step(site);
    if (next_leg != nullptr) drive_next_leg(site);
}

void VehicleImpl::travel_towards(std::size_t destination, VehicleState purpose, Site site) {
    if (state.availability) seize_unit(purpose == fetching || purpose == carrying, site);
    state.fleet.note_change();
    next_leg = &state.map->first_leg(at, destination, site);
    leg_purpose = purpose;
    left_from = std::exchange(at, next_leg->to);
    at_stop = false;
    if (listing.listed) {
        state.list_of(*this).remove(*this);
        state.list_of(*this).add(*this, at, 0, listing.overall.order);
    }
    drive_next_leg(site);
}

void VehicleImpl::drive_next_leg(Site site) {
    const Leg& road = *next_leg;
    // This is a loop because the vehicle's shift may end while it waits for room, which makes it give that room up.
    do {
        if (!is_hold_on(zone, road.zone) || !is_hold_on(lane, road.lane)) move_into(road.zone, road.lane, site);
    } while (state.availability && seize_unit(false, site));
    const double length = Time::from_ticks(road.length);
    const double speed = std::min(type.speed[cargo > 0 ? 1 : 0], road.speed_limit);
    const Delay time{length / (state.options.speed_on ? ask_for_speed(length, speed) : speed), site};
    leg = std::exchange(next_leg, nullptr);
    leg_time = time.time();
    begin_step(leg_time);
    state.distance.add(length);
    set_activity(leg_purpose);
    set_under_way(true);
    if (is_moving) announce(ElementEvent::Kind::start, leg_time);
    if (tank) set_alarm();
    wait_for(time);
    end_step(site);
}

double VehicleImpl::ask_for_speed(double length, double speed) const {
    const RoadAhead ahead{state.map->location(left_from), state.map->location(at), length, speed};
    state.fleet.call_hook([&] {
        const double given = state.options.speed_on(view, ahead);
        if (!(given > 0 && std::isfinite(given)))
            reject(fmt::format("was given a speed of {} from '{}' to '{}'. It must be above 0 and finite", given,
                               ahead.from.name(), ahead.to.name()),
                   state.fleet.site());
        speed = given;
    });
    return speed;
}

bool VehicleImpl::enter_zone_here(Site site) {
    Resource* here = state.map->zone_of(at);
    if (here == nullptr || is_hold_on(zone, here)) return false;
    move_into(here, nullptr, site);
    return true;
}

/// The vehicle keeps its old zone and path until it has the new ones, so gridlock is possible. It seizes the zone
/// first. Otherwise it could wait for the zone while holding a path that the vehicles inside the zone need.
void VehicleImpl::move_into(Resource* next_zone, Resource* next_lane, Site site) {
    const bool changes_zone = !is_hold_on(zone, next_zone);
    Hold entered = wait_for_room(changes_zone ? next_zone : nullptr, site);
    if (!is_hold_on(lane, next_lane)) lane = wait_for_room(next_lane, site);
    if (changes_zone) zone = std::move(entered);
    if (state.availability || stalled_since || zone.preempted()) update_availability();
}

Hold VehicleImpl::wait_for_room(Resource* place, Site site) {
    if (place == nullptr) return {};
    Hold room = place->try_seize(1, site);
    if (!room) {
        set_activity(blocked);
        set_under_way(false);
        room = place->seize(1, site);
    }
    // Whatever the zone does to other holders, a vehicle can neither skip the rest of its path nor begin it again.
    room.when_preempted(Preempted::resume);
    return room;
}

void VehicleImpl::handle(bool is_loading, Site site) {
    stop_for(handling);
    const auto& by_vehicle = (is_loading ? state.options.load_time : state.options.unload_time).by_vehicle;
    const Delay time{by_vehicle ? by_vehicle(view, site) : (is_loading ? state.load_time : state.unload_time)(), site};
    begin_step(time.time());
    wait_for(time);
    end_step(site);
}

Time VehicleImpl::time_left() const {
    const Time now = stalled_since.value_or(state.fleet.clock());
    return busy_until > now ? busy_until - now : Time{};
}

void VehicleImpl::stop_for(VehicleState reason) {
    lane.release();
    if (reason == idle || !is_hold_on(zone, state.map->zone_of(at))) {
        zone.release();
        if (stalled_since) update_availability();
    }
    set_activity(reason);
    set_under_way(false);
}

void VehicleImpl::start_or_stop() {
    is_moving = !is_moving;
    if (tank) set_tank_rate();
    if (state.options.on_motion) state.fleet.call_hook([this] { state.options.on_motion(view); });
}

}  // namespace pucksim::detail
