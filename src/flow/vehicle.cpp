// A vehicle as a model sees it and drives it.

#include <pucksim/flow/vehicle.hpp>

#include <fmt/format.h>

#include "fleet_state.hpp"

namespace pucksim {
namespace detail {

void Car::reject(std::string_view problem, Site site) const {
    state.fleet.reject(fmt::format("vehicle {} {}", number, problem), site);
}

void Car::lend_to(VehicleHold& borrower, Puck puck) {
    state.fleet.note_change();
    state.list_of(*this).remove(*this);
    hold = &borrower;
    borrower.car_ = this;
    holder = puck;
    tell_of_holder(ElementEvent::Kind::seize);
}

void Car::tell_of_holder(ElementEvent::Kind kind, Puck from) const {
    state.fleet.announce({.kind = kind, .puck = holder, .unit = number, .from = from, .is_of_driver = true});
}

/// Makes the active puck its driver. One that was on its way to park first gets to the next location.
void Car::take_wheel(Site site) {
    const Restore calling{caller, state.fleet.simulation().active_puck()};
    if (has_own_driver) Puck{driver}.join(site);
    driver = caller;
    if (holder != driver) tell_of_holder(ElementEvent::Kind::hand_over, std::exchange(holder, driver));
    hand_holds_to_driver();
    finish_broken_step(site);
    stop_for(standing);
}

void Car::cut_loose() {
    if (hold != nullptr) std::exchange(hold, nullptr)->car_ = nullptr;
}

void Car::come_back() {
    cut_loose();
    if (state.fleet.ended()) return;
    if (caller) return state.fleet.call_hook([&] { reject("was released while " + caller.label() + " drove it", {}); });
    state.fleet.note_change();
    tell_of_holder(ElementEvent::Kind::release);
    if (std::exchange(cargo, 0) > 0) tell(ElementEvent::Kind::other, 0, "cargo");
    if (tank && is_moving) set_tank_rate();
    if (has_own_driver) return;
    driver = {};
    if (is_in_step || next_leg != nullptr || stalled_since || (has_worked && state.options.between_jobs)) return wake();
    has_worked = false;
    if (state.duty) clock_off();
    stop_for(idle);
    if (wants_work()) state.find_work_for(*this);
    if (listing.listed && state.parking_near(at) != at) wake();
}

/// After a call that an exception has ended. It finishes the step that it is on, and begins no other.
void Car::break_off() {
    if (state.closing || state.fleet.ended() || !is_left_alone()) return;
    state.fleet.note_change();
    if (std::exchange(next_leg, nullptr) != nullptr) at = left_from;
    set_alarm();
}

template <class Order>
void Car::obey(Order order, bool may_be_errand, Site site) {
    const Puck puck = state.fleet.simulation().begin_wait(site);
    if (state.fleet.ended()) return;
    if (hold == nullptr && !(may_be_errand && on_errand && puck == driver))
        state.fleet.reject(may_be_errand
                               ? "drive_to is only for a vehicle from seize(), and for the vehicle's own puck "
                                 "in the option between_jobs"
                               : "load and unload are only for a vehicle from seize()",
                           site);
    if (caller) reject("is being driven by " + caller.label(), site);
    struct Call {
        ~Call() {
            if (car != nullptr) car->break_off();
        }
        /// Null once it has returned.
        Car* car;
    } call{this};
    if (puck != driver) take_wheel(site);
    const Restore calling{caller, puck};
    finish_broken_step(site);
    order();
    call.car = nullptr;
}

void Car::drive_to(Location destination, Site site) {
    const std::size_t goal = state.stop_at(destination, site);
    const bool is_errand = hold == nullptr;
    // A puck may keep its vehicle for good, so a job is over whenever it sets off empty.
    if (!is_errand && cargo == 0 && unit && at != goal) clock_off();
    const VehicleState work = cargo > 0 ? carrying : fetching;
    while (at != goal) travel_towards(goal, is_errand ? between_jobs : work, site);
    enter_zone_here(site);
    stop_for(is_errand ? between_jobs : standing);
    if (is_errand && unit) clock_off();
    if (is_on_overtime_empty()) alarm.schedule_in(Time{});
}

void Car::get_ready_to_handle(Site site) {
    while ((state.duty && clock_on(true, site)) || enter_zone_here(site)) continue;
}

void Car::load_cargo(std::optional<double> amount, Site site) {
    const double room = type.capacity - cargo;
    if (amount && !(*amount >= 0 && *amount <= room + 1e-9 * type.capacity))
        reject(fmt::format("cannot load {}, as it has room for {}. Its capacity is {}", *amount, room, type.capacity),
               site);
    get_ready_to_handle(site);
    state.fleet.note_change();
    cargo = amount ? std::min(cargo + *amount, type.capacity) : type.capacity;
    has_worked = true;
    tell(ElementEvent::Kind::other, cargo, "cargo");
    handle(true, site);
    stop_for(standing);
}

void Car::unload_cargo(Site site) {
    if (cargo == 0) return;
    get_ready_to_handle(site);
    handle(false, site);
    state.delivered.add();
    state.cargo_delivered.add(std::exchange(cargo, 0));
    tell(ElementEvent::Kind::other, 0, "cargo");
    stop_for(standing);
    if (unit) clock_off();
}

Vehicle::Position Car::position(Site site) const {
    state.fleet.refuse_clock_in_condition("a condition cannot follow position(), which changes all the time", site);
    if (leg == nullptr)
        return next_leg != nullptr ? Vehicle::Position{left_from, left_from} : Vehicle::Position{at, at};
    const Time left = time_left();
    return {left_from, at, state.map->is_matrix() ? std::nullopt : std::optional{leg->path},
            left > Time{} ? 1 - double{left} / double{leg_time} : 1, left};
}

}  // namespace detail

std::string_view to_string(VehicleState state) { return detail::state_names[static_cast<std::size_t>(state)]; }

detail::Car& Vehicle::car(Site site) const {
    if (car_ == nullptr) throw_model_error("this hold has no vehicle. Test it first", site);
    return *car_;
}

void Vehicle::drive_to(Location destination, Site site) {
    detail::Car& own = car(site);
    own.obey([&] { own.drive_to(destination, site); }, true, site);
}

void Vehicle::load(std::optional<double> amount, Site site) {
    detail::Car& own = car(site);
    own.obey([&] { own.load_cargo(amount, site); }, false, site);
}

void Vehicle::unload(Site site) {
    detail::Car& own = car(site);
    own.obey([&] { own.unload_cargo(site); }, false, site);
}

int Vehicle::number() const { return car().number; }
const std::string& Vehicle::type() const { return car().type.name; }
double Vehicle::capacity() const { return car().type.capacity; }
bool Vehicle::has_tank() const { return car().tank != nullptr; }

RateLevel& Vehicle::tank(Site site) const {
    if (!car(site).tank) car_->reject("has no tank. Give its fleet the option tank", site);
    return *car_->tank;
}

Location Vehicle::location() const { return car().read(car().state.map->location(car().at)); }
bool Vehicle::moving() const { return car().read(car().is_moving); }
VehicleState Vehicle::state() const { return car().read(car().shown); }
double Vehicle::cargo() const { return car().read(car().cargo); }
Puck Vehicle::driver() const { return car().read(car().driver); }
Vehicle::Position Vehicle::position(Site site) const { return car(site).position(site); }

std::vector<Puck> Vehicle::loads() const {
    std::vector<Puck> pucks;
    for (const auto* trip : car().trips) pucks.push_back(trip->puck);
    return car().read(std::move(pucks));
}

VehicleHold& VehicleHold::operator=(VehicleHold&& other) noexcept {
    if (this == &other) return *this;
    release();
    car_ = std::exchange(other.car_, nullptr);
    if (car_ != nullptr) car_->hold = this;
    return *this;
}

void VehicleHold::release() {
    if (car_ != nullptr) car_->come_back();
}

}  // namespace pucksim
