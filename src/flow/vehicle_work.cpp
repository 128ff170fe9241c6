// How a vehicle fetches and carries loads, and parks, when the fleet's own puck drives it.

#include <fmt/format.h>

#include "fleet_state.hpp"

namespace pucksim::detail {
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

}  // namespace

void VehicleImpl::wake() {
    if (driver) return;
    Simulation& simulation = state.fleet.simulation();
    if (driver_name == nullptr)
        driver_name = simulation.keep_text(fmt::format("{} {}", state.fleet.name(), number)).first;
    // The closure, unlike the function's locals, is destroyed even if the puck is cancelled before it starts.
    const auto on_driver_end = [](VehicleImpl* vehicle) {
        vehicle->has_fleet_driver = false;
        if (!std::exchange(vehicle->driver, {}) || vehicle->state.closing || vehicle->state.fleet.ended()) return;
        if (vehicle->hold == nullptr && (vehicle->activity != idle || vehicle->wants_work())) vehicle->wake();
    };
    std::unique_ptr<VehicleImpl, decltype(on_driver_end)> self{this, on_driver_end};
    driver = simulation.spawn(PuckName{std::true_type{}, driver_name, state.fleet.site()},
                              [vehicle = std::move(self)] { vehicle->drive(); });
    has_fleet_driver = true;
}

void VehicleImpl::drive() {
    hand_holds_to_driver();
    for (bool has_more_to_do = true; has_more_to_do;) {
        try {
            has_more_to_do = take_step();
        } catch (const Interrupt&) {  // An interrupt must not put the vehicle out of service.
        }
    }
}

bool VehicleImpl::take_step() {
    const Site site = state.fleet.site();
    is_between_jobs = false;
    finish_interrupted_step(site);
    if (hold != nullptr) return false;
    if (state.availability && (claim != nullptr || !trips.empty()) && seize_unit(true, site)) return true;
    if (const auto due = deliveries.lower_bound(at); due != deliveries.end() && due->to == at) {
        if (!enter_zone_here(site)) unload(*due);
    } else if (claim != nullptr && claim->from == at) {
        if (!enter_zone_here(site)) load(*claim);
    } else if (claim != nullptr) {
        travel_towards(claim->from, fetching, site);
    } else if (!trips.empty()) {
        Fleet::Pickup* another = at_stop ? state.load_to_add(*this) : nullptr;
        another != nullptr ? load(*another) : travel_towards(trips.front()->to, carrying, site);
    } else if (std::exchange(has_worked, false)) {
        finish_job();
    } else if (unit) {
        release_unit();
    } else if (wants_work()) {
        state.find_work_for(*this);
    } else if (const std::size_t park = state.parking_near(at); park != at && !is_unavailable) {
        travel_towards(park, parking, site);
        if (unit) release_unit();
    } else {
        stop_for(idle);
        return wants_work();  // The hook `on_motion` may have changed that.
    }
    return true;
}

void VehicleImpl::finish_job() {
    if (!state.options.between_jobs) return;
    stop_for(between_jobs);
    is_between_jobs = true;
    state.options.between_jobs(view);
}

void VehicleImpl::load(Fleet::Pickup& pickup) {
    Fleet::Trip& trip = pickup.trip;
    if (std::exchange(claim, nullptr) != nullptr) --state.claimed;
    pickup.serve();
    trip.vehicle = this;
    trip.seat = trips.insert(trips.end(), &trip);
    deliveries.insert(trip);
    cargo += trip.size;
    at_stop = has_worked = true;
    state.contents.add(trip, state.fleet.clock());
    state.fleet.announce(ElementEvent::Kind::seize, trip.puck, 1, LineKind::main, number);
    handle(true, state.fleet.site());
}

void VehicleImpl::unload(Fleet::Trip& trip) {
    if (std::exchange(leaving, &trip) != &trip) {
        at_stop = true;
        handle(false, state.fleet.site());
    }
    if (leaving == nullptr) return;  // The load's puck was cancelled or interrupted meanwhile.
    set_activity(blocked);
    if (!std::exchange(leaving->unloaded, true)) {
        state.delivered.add();
        state.cargo_delivered.add(leaving->size);
    }
    if (leaving->ride != nullptr) std::exchange(leaving->ride, nullptr)->serve();
    HandOver{state.fleet.simulation(), leaving->puck, hand_over}.block();
}

}  // namespace pucksim::detail
