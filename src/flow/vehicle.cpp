// The public side of a vehicle, and the commands that a model's puck gives it.

#include <pucksim/flow/vehicle.hpp>

#include <fmt/format.h>

#include "fleet_state.hpp"

namespace pucksim {
namespace detail {

void VehicleImpl::reject(std::string_view problem, Site site) const {
    state.fleet.reject(fmt::format("vehicle {} {}", number, problem), site);
}

void VehicleImpl::lend_to(VehicleHold& borrower, Puck puck) {
    state.fleet.note_change();
    state.list_of(*this).remove(*this);
    hold = &borrower;
    borrower.impl_ = this;
    holder = puck;
    announce_holder(ElementEvent::Kind::seize);
}

void VehicleImpl::announce_holder(ElementEvent::Kind kind, Puck from) const {
    state.fleet.announce({.kind = kind, .puck = holder, .unit = number, .from = from, .is_of_driver = true});
}

void VehicleImpl::change_driver(Site site) {
    const Restore calling{caller, state.fleet.simulation().active_puck()};
    if (has_fleet_driver) Puck{driver}.join(site);
    driver = caller;
    if (holder != driver) announce_holder(ElementEvent::Kind::hand_over, std::exchange(holder, driver));
    hand_holds_to_driver();
    finish_interrupted_step(site);
    stop_for(standing);
}

void VehicleImpl::detach_hold() {
    if (hold != nullptr) std::exchange(hold, nullptr)->impl_ = nullptr;
}

void VehicleImpl::return_to_fleet() {
    detach_hold();
    if (state.fleet.ended()) return;
    if (caller) return state.fleet.call_hook([&] { reject("was released while " + caller.label() + " drove it", {}); });
    state.fleet.note_change();
    announce_holder(ElementEvent::Kind::release);
    if (std::exchange(cargo, 0) > 0) announce(ElementEvent::Kind::other, 0, "cargo");
    if (tank && is_moving) set_tank_rate();
    if (has_fleet_driver) return;
    driver = {};
    if (is_in_step || next_leg != nullptr || stalled_since || (has_worked && state.options.between_jobs)) return wake();
    has_worked = false;
    if (state.availability) release_unit();
    stop_for(idle);
    if (wants_work()) state.find_work_for(*this);
    if (listing.listed && state.parking_near(at) != at) wake();
}

void VehicleImpl::abandon_command() {
    if (state.closing || state.fleet.ended() || !is_unattended()) return;
    state.fleet.note_change();
    if (std::exchange(next_leg, nullptr) != nullptr) at = left_from;
    set_alarm();
}

template <class Command>
void VehicleImpl::run_command(Command command, bool allowed_between_jobs, Site site) {
    const Puck puck = state.fleet.simulation().begin_wait(site);
    if (state.fleet.ended()) return;
    if (hold == nullptr && !(allowed_between_jobs && is_between_jobs && puck == driver))
        state.fleet.reject(allowed_between_jobs
                               ? "drive_to is only for a vehicle from seize(), and for the vehicle's own puck "
                                 "in the option between_jobs"
                               : "load and unload are only for a vehicle from seize()",
                           site);
    if (caller) reject("is being driven by " + caller.label(), site);
    struct Call {
        ~Call() {
            if (vehicle != nullptr) vehicle->abandon_command();
        }
        /// Null once the command has ended without an exception.
        VehicleImpl* vehicle;
    } call{this};
    if (puck != driver) change_driver(site);
    const Restore calling{caller, puck};
    finish_interrupted_step(site);
    command();
    call.vehicle = nullptr;
}

void VehicleImpl::drive_to(Location destination, Site site) {
    const std::size_t goal = state.stop_at(destination, site);
    const bool is_called_between_jobs = hold == nullptr;
    // A puck may hold its vehicle for the whole run, so a job counts as over whenever the vehicle sets off empty.
    if (!is_called_between_jobs && cargo == 0 && unit && at != goal) release_unit();
    const VehicleState work = cargo > 0 ? carrying : fetching;
    while (at != goal) travel_towards(goal, is_called_between_jobs ? between_jobs : work, site);
    enter_zone_here(site);
    stop_for(is_called_between_jobs ? between_jobs : standing);
    if (is_called_between_jobs && unit) release_unit();
    if (is_on_overtime_empty()) alarm.schedule_in(Time{});
}

void VehicleImpl::get_ready_to_handle(Site site) {
    while ((state.availability && seize_unit(true, site)) || enter_zone_here(site)) continue;
}

void VehicleImpl::load_cargo(std::optional<double> amount, Site site) {
    const double room = type.capacity - cargo;
    if (amount && !(*amount >= 0 && *amount <= room + 1e-9 * type.capacity))
        reject(fmt::format("cannot load {}, as it has room for {}. Its capacity is {}", *amount, room, type.capacity),
               site);
    get_ready_to_handle(site);
    state.fleet.note_change();
    cargo = amount ? std::min(cargo + *amount, type.capacity) : type.capacity;
    has_worked = true;
    announce(ElementEvent::Kind::other, cargo, "cargo");
    handle(true, site);
    stop_for(standing);
}

void VehicleImpl::unload_cargo(Site site) {
    if (cargo == 0) return;
    get_ready_to_handle(site);
    handle(false, site);
    state.delivered.add();
    state.cargo_delivered.add(std::exchange(cargo, 0));
    announce(ElementEvent::Kind::other, 0, "cargo");
    stop_for(standing);
    if (unit) release_unit();
}

Vehicle::Position VehicleImpl::position(Site site) const {
    state.fleet.refuse_clock_in_condition("a condition cannot follow position(), which changes all the time", site);
    if (leg == nullptr)
        return next_leg != nullptr ? Vehicle::Position{left_from, left_from} : Vehicle::Position{at, at};
    const Time left = time_left();
    return {left_from, at, state.map->is_matrix() ? std::nullopt : std::optional{leg->path},
            left > Time{} ? 1 - double{left} / double{leg_time} : 1, left};
}

}  // namespace detail

std::string_view to_string(VehicleState state) { return detail::state_names[static_cast<std::size_t>(state)]; }

detail::VehicleImpl& Vehicle::impl(Site site) const {
    if (impl_ == nullptr) throw_model_error("this hold has no vehicle. Test it first", site);
    return *impl_;
}

void Vehicle::drive_to(Location destination, Site site) {
    detail::VehicleImpl& own = impl(site);
    own.run_command([&] { own.drive_to(destination, site); }, true, site);
}

void Vehicle::load(std::optional<double> amount, Site site) {
    detail::VehicleImpl& own = impl(site);
    own.run_command([&] { own.load_cargo(amount, site); }, false, site);
}

void Vehicle::unload(Site site) {
    detail::VehicleImpl& own = impl(site);
    own.run_command([&] { own.unload_cargo(site); }, false, site);
}

int Vehicle::number() const { return impl().number; }
const std::string& Vehicle::type() const { return impl().type.name; }
double Vehicle::capacity() const { return impl().type.capacity; }
bool Vehicle::has_tank() const { return impl().tank != nullptr; }

RateLevel& Vehicle::tank(Site site) const {
    if (!impl(site).tank) impl_->reject("has no tank. Give its fleet the option tank", site);
    return *impl_->tank;
}

Location Vehicle::location() const { return impl().read(impl().state.map->location(impl().at)); }
bool Vehicle::moving() const { return impl().read(impl().is_moving); }
VehicleState Vehicle::state() const { return impl().read(impl().shown); }
double Vehicle::cargo() const { return impl().read(impl().cargo); }
Puck Vehicle::driver() const { return impl().read(impl().driver); }
Vehicle::Position Vehicle::position(Site site) const { return impl(site).position(site); }

std::vector<Puck> Vehicle::loads() const {
    std::vector<Puck> pucks;
    for (const auto* trip : impl().trips) pucks.push_back(trip->puck);
    return impl().read(std::move(pucks));
}

VehicleHold& VehicleHold::operator=(VehicleHold&& other) noexcept {
    if (this == &other) return *this;
    release();
    impl_ = std::exchange(other.impl_, nullptr);
    if (impl_ != nullptr) impl_->hold = this;
    return *this;
}

void VehicleHold::release() {
    if (impl_ != nullptr) impl_->return_to_fleet();
}

}  // namespace pucksim
