#include <fmt/format.h>

#include <pucksim/kernel/this_puck.hpp>

#include "fleet_state.hpp"

namespace pucksim {
namespace {

/// A vehicle's wait for the load that it has brought to move on.
struct HandOver final : Wait {
    HandOver(Simulation& simulation, Puck carried, Wait*& known_at) : Wait(simulation), load(carried), slot(known_at) {
        slot = this;
    }

    std::string describe() const override { return load.label() + " to take its load off"; }
    void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(load); }
    void withdraw() override { slot = nullptr; }

    Puck load;
    Wait*& slot;
};

/// Where a null place stands for none.
bool is_hold_on(const Hold& hold, const Resource* place) { return (hold ? hold.resource() : nullptr) == place; }

}  // namespace

Location Fleet::Car::location() const { return state.fleet.read(state.map->location(at)); }
bool Fleet::Car::moving() const { return state.fleet.read(is_moving); }

std::vector<Puck> Fleet::Car::loads() const {
    std::vector<Puck> pucks;
    for (const Trip* trip : trips) pucks.push_back(trip->puck);
    return state.fleet.read(pucks);
}

void Fleet::Car::wake() {
    if (driver) return;
    Simulation& simulation = state.fleet.simulation();
    if (driver_name == nullptr)
        driver_name = simulation.keep_text(fmt::format("{} {}", state.fleet.name(), own_number)).first;
    // The closure, unlike the function's locals, is destroyed even if the puck is cancelled before it starts.
    const auto relieve = [](Car* car) {
        if (!std::exchange(car->driver, {}) || car->state.closing || car->state.fleet.ended()) return;
        if (car->activity != idle || !car->listing.listed) car->wake();
    };
    std::unique_ptr<Car, decltype(relieve)> self{this, relieve};
    driver = simulation.spawn(detail::PuckName{std::true_type{}, driver_name, state.fleet.site()},
                              [car = std::move(self)] { car->drive(); });
}

void Fleet::Car::drive() {
    if (zone) zone.hand_to(driver);
    if (lane) lane.hand_to(driver);
    for (bool has_more_to_do = true; has_more_to_do;) {
        try {
            has_more_to_do = take_step();
        } catch (const Interrupt&) {  // The vehicle is not the model's to lose: it goes on with its next step.
        }
    }
}

bool Fleet::Car::take_step() {
    const Site site = state.fleet.site();
    on_errand = false;
    finish_broken_step(site);
    if (const auto due = deliveries.lower_bound(at); due != deliveries.end() && due->to == at) {
        if (!enter_zone_here(site)) unload(*due);
    } else if (claim != nullptr && claim->from == at) {
        if (!enter_zone_here(site)) load(*claim);
    } else if (claim != nullptr) {
        travel_towards(claim->from, fetching, site);
    } else if (!trips.empty()) {
        Pickup* another = at_stop ? state.load_to_add(*this) : nullptr;
        another != nullptr ? load(*another) : travel_towards(trips.front()->to, carrying, site);
    } else if (std::exchange(has_worked, false)) {
        finish_job();
    } else if (!listing.listed) {
        state.find_load_for(*this);
    } else if (const std::size_t park = state.parking_near(at); park != at) {
        travel_towards(park, parking, site);
    } else {
        stop_for(idle);
        return !listing.listed;  // A hook may have given it work.
    }
    return true;
}

/// After its puck was interrupted or cancelled on a path, before one, or in handling a load.
void Fleet::Car::finish_broken_step(Site site) {
    if (busy_until > state.fleet.clock()) wait_until(busy_until, site);
    if (next_leg != nullptr) cover_next_leg(site);
}

void Fleet::Car::finish_job() {
    if (!state.options.between_jobs) return;
    stop_for(between_jobs);
    on_errand = true;
    state.options.between_jobs(*this);
}

void Fleet::Car::run_errand(Location destination, Site site) {
    if (state.fleet.simulation().begin_wait(site) != driver || !on_errand)
        state.fleet.reject("drive_to is only for the vehicle's own puck, in the option between_jobs", site);
    const std::size_t goal = state.stop_at(destination, site);
    finish_broken_step(site);
    while (at != goal) travel_towards(goal, between_jobs, site);
    enter_zone_here(site);
    stop_for(between_jobs);
}

void Fleet::Car::travel_towards(std::size_t destination, Activity purpose, Site site) {
    state.fleet.note_change();
    next_leg = &state.map->first_leg(at, destination);
    leg_purpose = purpose;
    at = next_leg->to;
    at_stop = false;
    if (listing.listed) {
        state.free_cars.remove(*this);
        state.free_cars.add(*this, at, 0, listing.overall.order);
    }
    cover_next_leg(site);
}

void Fleet::Car::cover_next_leg(Site site) {
    const detail::RoadMap::Leg& leg = *next_leg;
    if (!is_hold_on(zone, leg.zone) || !is_hold_on(lane, leg.lane)) move_into(leg.zone, leg.lane, site);
    next_leg = nullptr;
    set_activity(leg_purpose);
    set_moving(true);
    const double length = Time::from_ticks(leg.length);
    state.distance.add(length);
    spend({length / state.options.speed, site});
}

/// False if it had no need to. Otherwise time may have passed, and its plans with it.
bool Fleet::Car::enter_zone_here(Site site) {
    Resource* here = state.map->zone_of(at);
    if (here == nullptr || is_hold_on(zone, here)) return false;
    move_into(here, nullptr, site);
    return true;
}

/// It keeps the places that it has until it has the next, which is how gridlock comes about. The zone comes first, or
/// it could wait for that on a path which those inside need.
void Fleet::Car::move_into(Resource* next_zone, Resource* next_lane, Site site) {
    const bool changes_zone = !is_hold_on(zone, next_zone);
    Hold entered = wait_for_room(changes_zone ? next_zone : nullptr, site);
    if (!is_hold_on(lane, next_lane)) lane = wait_for_room(next_lane, site);
    if (changes_zone) zone = std::move(entered);
}

Hold Fleet::Car::wait_for_room(Resource* place, Site site) {
    if (place == nullptr) return {};
    if (Hold room = place->try_seize(1, site)) return room;
    set_activity(blocked);
    set_moving(false);
    return place->seize(1, site);
}

void Fleet::Car::spend(Delay delay) {
    busy_until = state.fleet.clock() + delay.time();
    wait_for(delay);
}

/// A vehicle that stops is off the paths. One that is idle is in nobody's way at all.
void Fleet::Car::stop_for(Activity reason) {
    lane.release();
    if (reason == idle || !is_hold_on(zone, state.map->zone_of(at))) zone.release();
    set_activity(reason);
    set_moving(false);
}

void Fleet::Car::load(Pickup& pickup) {
    Trip& trip = pickup.trip;
    if (std::exchange(claim, nullptr) != nullptr) --state.claimed;
    pickup.serve();
    trip.car = this;
    trip.seat = trips.insert(trips.end(), &trip);
    deliveries.insert(trip);
    space_used += trip.size;
    at_stop = has_worked = true;
    state.contents.add(trip, state.fleet.clock());
    state.fleet.announce(Happened::seize, trip.puck, 1, LineKind::main, own_number);
    stop_for(handling);
    spend({state.load_time(), state.fleet.site()});
}

void Fleet::Car::unload(Trip& trip) {
    if (std::exchange(leaving, &trip) != &trip) {
        at_stop = true;
        stop_for(handling);
        spend({state.unload_time(), state.fleet.site()});
    }
    if (leaving == nullptr) return;  // It was cancelled or interrupted meanwhile.
    set_activity(blocked);
    if (!std::exchange(leaving->unloaded, true)) state.delivered.add();
    if (leaving->ride != nullptr) std::exchange(leaving->ride, nullptr)->serve();
    HandOver{state.fleet.simulation(), leaving->puck, hand_over}.block();
}

void Fleet::Car::set_activity(Activity next) {
    state.fleet.note_change();
    state.split.move(std::exchange(activity, next), next);
}

void Fleet::Car::set_moving(bool now_moving) {
    if (std::exchange(is_moving, now_moving) != now_moving && state.options.on_motion)
        state.fleet.call_hook([this] { state.options.on_motion(*this); });
}

}  // namespace pucksim
