// The steps of a vehicle, whichever puck drives it.

#include <fmt/format.h>

#include <cmath>

#include <pucksim/kernel/this_puck.hpp>

#include "fleet_state.hpp"

namespace pucksim::detail {
namespace {

/// Where a null place stands for none.
bool is_hold_on(const Hold& hold, const Resource* place) { return (hold ? hold.resource() : nullptr) == place; }

}  // namespace

void Car::hand_holds_to_driver() {
    for (Hold* place : {&zone, &lane, &unit})
        if (*place) place->hand_to(driver);
}

[[gnu::always_inline]] inline void Car::begin_step(Time length) {
    is_in_step = true;
    busy_until = stalled_since.value_or(state.fleet.clock()) + length;
}

[[gnu::always_inline]] inline void Car::end_step(Site site) {
    is_in_step = false;
    if (std::exchange(leg, nullptr) != nullptr) {
        tell(ElementEvent::Kind::stop);
        if (tank && tank->empty()) {
            check_tank(site);
            forgiven_shortfall = tank->shortfall();
        }
    }
    if (state.duty) review();
}

/// The rounding of a time may overdraw a tank that was just enough.
double Car::least_lack() const { return 1e-9 * std::max(tank->high(), type.use[1]); }

void Car::check_tank(Site site) const {
    if (tank->empty() && tank->shortfall() > forgiven_shortfall + least_lack())
        reject(fmt::format("ran dry on its way from '{}' to '{}', and lacks {:g}. Fill its tank() sooner, or give it a "
                           "larger one",
                           state.map->name_of(left_from), state.map->name_of(at),
                           tank->shortfall() - tank->rate() * double{time_left()}),
               site);
}

void Car::set_tank_rate() const { tank->set_rate(is_moving ? -type.use[cargo > 0 ? 1 : 0] : 0, state.fleet.site()); }

Car::Alarm::Alarm(Car& owner) : Action(owner.state.fleet.simulation()), car(owner) {}

std::string Car::Alarm::describe() const {
    return fmt::format("a look at vehicle {} of {}", car.number, car.state.fleet.label());
}

void Car::set_alarm(bool watches_tank) {
    if (stalled_since) return;
    const Time left = time_left();
    Time due = is_left_alone() ? left : Time::never();
    if (watches_tank && tank && leg != nullptr && tank->value() < -tank->rate() * double{left}) {
        const double drain = -(tank->empty() ? tank->rate() : tank->net_rate());
        if (const double lasts = (tank->value() + 2 * least_lack()) / drain; drain > 0 && lasts < double{left})
            due = std::min(left, Time::from_ticks(std::llround(lasts * Time::ticks_per_unit) + 1));
    }
    if (due != Time::never()) alarm.schedule_in(due);
}

void Car::on_alarm() {
    if (tank && leg != nullptr) check_tank(alarm.site());
    if (stalled_since || time_left() > Time{}) return set_alarm(tank && !tank->empty());
    if (!is_left_alone()) return;
    if (is_in_step) end_step(alarm.site());
    stop_for(on_errand ? between_jobs : standing);
    if (is_on_overtime_empty() && has_driver_at_rest()) clock_off();
}

void Car::take_up_step(Site site) {
    if (const Time left = time_left(); left > Time{}) wait_for({left, site});
    if (is_in_step) end_step(site);
    if (next_leg != nullptr) cover_next_leg(site);
}

void Car::travel_towards(std::size_t destination, VehicleState purpose, Site site) {
    if (state.duty) clock_on(purpose == fetching || purpose == carrying, site);
    state.fleet.note_change();
    next_leg = &state.map->first_leg(at, destination, site);
    leg_purpose = purpose;
    left_from = std::exchange(at, next_leg->to);
    at_stop = false;
    if (listing.listed) {
        state.list_of(*this).remove(*this);
        state.list_of(*this).add(*this, at, 0, listing.overall.order);
    }
    cover_next_leg(site);
}

void Car::cover_next_leg(Site site) {
    const Leg& road = *next_leg;
    // Its shift may end while it waits for room.
    do {
        if (!is_hold_on(zone, road.zone) || !is_hold_on(lane, road.lane)) move_into(road.zone, road.lane, site);
    } while (state.duty && clock_on(false, site));
    const double length = Time::from_ticks(road.length);
    const double speed = std::min(type.speed[cargo > 0 ? 1 : 0], road.speed_limit);
    const Delay time{length / (state.options.speed_on ? ask_for_speed(length, speed) : speed), site};
    leg = std::exchange(next_leg, nullptr);
    leg_time = time.time();
    begin_step(leg_time);
    state.distance.add(length);
    set_activity(leg_purpose);
    set_under_way(true);
    if (is_moving) tell(ElementEvent::Kind::start, leg_time);
    if (tank) set_alarm();
    wait_for(time);
    end_step(site);
}

double Car::ask_for_speed(double length, double speed) const {
    const RoadAhead ahead{state.map->location(left_from), state.map->location(at), length, speed};
    state.fleet.call_hook([&] {
        const double given = state.options.speed_on(vehicle, ahead);
        if (!(given > 0 && std::isfinite(given)))
            reject(fmt::format("was given a speed of {} from '{}' to '{}'. It must be above 0 and finite", given,
                               ahead.from.name(), ahead.to.name()),
                   state.fleet.site());
        speed = given;
    });
    return speed;
}

/// False if it had no need to. Otherwise time may have passed, and its plans with it.
bool Car::enter_zone_here(Site site) {
    Resource* here = state.map->zone_of(at);
    if (here == nullptr || is_hold_on(zone, here)) return false;
    move_into(here, nullptr, site);
    return true;
}

/// It keeps the places that it has until it has the next, which is how gridlock comes about. The zone comes first, or
/// it could wait for that on a path which those inside need.
void Car::move_into(Resource* next_zone, Resource* next_lane, Site site) {
    const bool changes_zone = !is_hold_on(zone, next_zone);
    Hold entered = wait_for_room(changes_zone ? next_zone : nullptr, site);
    if (!is_hold_on(lane, next_lane)) lane = wait_for_room(next_lane, site);
    if (changes_zone) zone = std::move(entered);
    if (state.duty || stalled_since || zone.preempted()) review();
}

Hold Car::wait_for_room(Resource* place, Site site) {
    if (place == nullptr) return {};
    if (Hold room = place->try_seize(1, site)) return room;
    set_activity(blocked);
    set_under_way(false);
    return place->seize(1, site);
}

void Car::handle(bool is_loading, Site site) {
    stop_for(handling);
    const auto& by_vehicle = (is_loading ? state.options.load_time : state.options.unload_time).by_vehicle;
    const Delay time{by_vehicle ? by_vehicle(vehicle, site) : (is_loading ? state.load_time : state.unload_time)(),
                     site};
    begin_step(time.time());
    wait_for(time);
    end_step(site);
}

Time Car::time_left() const {
    const Time now = stalled_since.value_or(state.fleet.clock());
    return busy_until > now ? busy_until - now : Time{};
}

/// A vehicle that stops is off the paths. One that is idle is in nobody's way at all.
void Car::stop_for(VehicleState reason) {
    lane.release();
    if (reason == idle || !is_hold_on(zone, state.map->zone_of(at))) {
        zone.release();
        if (stalled_since) review();
    }
    set_activity(reason);
    set_under_way(false);
}

void Car::start_or_stop() {
    is_moving = !is_moving;
    if (tank) set_tank_rate();
    if (state.options.on_motion) state.fleet.call_hook([this] { state.options.on_motion(vehicle); });
}

}  // namespace pucksim::detail
