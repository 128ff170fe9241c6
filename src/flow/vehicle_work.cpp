// What a vehicle does in the puck that its fleet gives it.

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

void Car::wake() {
    if (driver) return;
    Simulation& simulation = state.fleet.simulation();
    if (driver_name == nullptr)
        driver_name = simulation.keep_text(fmt::format("{} {}", state.fleet.name(), number)).first;
    // The closure, unlike the function's locals, is destroyed even if the puck is cancelled before it starts.
    const auto relieve = [](Car* car) {
        car->has_own_driver = false;
        if (!std::exchange(car->driver, {}) || car->state.closing || car->state.fleet.ended()) return;
        if (car->hold == nullptr && (car->activity != idle || car->wants_work())) car->wake();
    };
    std::unique_ptr<Car, decltype(relieve)> self{this, relieve};
    driver = simulation.spawn(PuckName{std::true_type{}, driver_name, state.fleet.site()},
                              [car = std::move(self)] { car->drive(); });
    has_own_driver = true;
}

void Car::drive() {
    hand_holds_to_driver();
    for (bool has_more_to_do = true; has_more_to_do;) {
        try {
            has_more_to_do = take_step();
        } catch (const Interrupt&) {  // The vehicle is not the model's to lose: it goes on with its next step.
        }
    }
}

bool Car::take_step() {
    const Site site = state.fleet.site();
    on_errand = false;
    finish_broken_step(site);
    if (hold != nullptr) return false;
    if (state.duty && (claim != nullptr || !trips.empty()) && clock_on(true, site)) return true;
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
        clock_off();
    } else if (wants_work()) {
        state.find_work_for(*this);
    } else if (const std::size_t park = state.parking_near(at); park != at && !is_away) {
        travel_towards(park, parking, site);
        if (unit) clock_off();
    } else {
        stop_for(idle);
        return wants_work();  // A hook may have given it work.
    }
    return true;
}

void Car::finish_job() {
    if (!state.options.between_jobs) return;
    stop_for(between_jobs);
    on_errand = true;
    state.options.between_jobs(vehicle);
}

void Car::load(Fleet::Pickup& pickup) {
    Fleet::Trip& trip = pickup.trip;
    if (std::exchange(claim, nullptr) != nullptr) --state.claimed;
    pickup.serve();
    trip.car = this;
    trip.seat = trips.insert(trips.end(), &trip);
    deliveries.insert(trip);
    cargo += trip.size;
    at_stop = has_worked = true;
    state.contents.add(trip, state.fleet.clock());
    state.fleet.announce(ElementEvent::Kind::seize, trip.puck, 1, LineKind::main, number);
    handle(true, state.fleet.site());
}

void Car::unload(Fleet::Trip& trip) {
    if (std::exchange(leaving, &trip) != &trip) {
        at_stop = true;
        handle(false, state.fleet.site());
    }
    if (leaving == nullptr) return;  // It was cancelled or interrupted meanwhile.
    set_activity(blocked);
    if (!std::exchange(leaving->unloaded, true)) {
        state.delivered.add();
        state.cargo_delivered.add(leaving->size);
    }
    if (leaving->ride != nullptr) std::exchange(leaving->ride, nullptr)->serve();
    HandOver{state.fleet.simulation(), leaving->puck, hand_over}.block();
}

}  // namespace pucksim::detail
