// Matching vehicles with the loads and the pucks that wait for them.

#include <fmt/format.h>

#include <cmath>

#include "fleet_state.hpp"

namespace pucksim {
namespace {

/// Asks `pick` for the candidate of each size class, or null, and returns the one that goes before all the others.
template <class SizeClasses, class Pick, class GoesBefore>
auto* best_of_sizes(const SizeClasses& sizes, Pick pick, GoesBefore goes_before) {
    decltype(pick(*sizes.front())) best = nullptr;
    for (const auto& size : sizes)
        if (auto* one = pick(*size); best == nullptr || (one != nullptr && goes_before(*one, *best))) best = one;
    return best;
}

constexpr auto is_listed_before = [](const auto& a, const auto& b) {
    return a.listing.overall.before(b.listing.overall);
};

}  // namespace

Fleet::Trip::~Trip() {
    if (element != nullptr) static_cast<Fleet*>(element)->state_->take_off(*this);
}

Fleet::Pickup::Pickup(State& owner, Trip& journey, const Dispatch::Request& asked, std::size_t origin)
    : LineWait(owner.pickups, owner.pickups.order), state(owner), trip(journey), request(asked), from(origin) {}

std::string Fleet::Pickup::describe() const {
    return fmt::format("{} of {} at '{}'",
                       vehicle != nullptr ? fmt::format("vehicle {}", vehicle->number) : "a vehicle",
                       LineWait::describe(), request.from.name());
}

void Fleet::Pickup::list_obstacles(Obstacles& obstacles) const {
    vehicle != nullptr ? obstacles.pucks.push_back(vehicle->driver) : obstacles.elements.push_back(&state.fleet);
}

void Fleet::Pickup::insert() {
    LineWait::insert();
    if (vehicle == nullptr) state.list_of(*this).add(*this, from, rank, order);
}

void Fleet::Pickup::erase() {
    LineWait::erase();
    state.list_of(*this).remove(*this);
}

void Fleet::Pickup::look_again() {
    if (pending()) return;
    if (vehicle != nullptr) vehicle->claim = nullptr;
    if (state.fleet.ended() || vehicle == nullptr) return;
    --state.claimed;
    if (vehicle->wants_work()) state.find_work_for(*vehicle);
}

Fleet::DriverWait::DriverWait(State& owner, detail::VehicleImpl* only, VehicleHold& result)
    : LineWait(owner.pickups, only != nullptr ? only->waiting_drivers : owner.waiting_drivers),
      state(owner),
      wanted(only),
      hold(result) {}

std::string Fleet::DriverWait::describe() const {
    return fmt::format("{} of {}", wanted != nullptr ? fmt::format("vehicle {}", wanted->number) : "a vehicle",
                       LineWait::describe());
}

void Fleet::DriverWait::list_obstacles(Obstacles& obstacles) const {
    const bool has_driver = wanted != nullptr && wanted->driver;
    has_driver ? obstacles.pucks.push_back(wanted->driver) : obstacles.elements.push_back(&state.fleet);
}

void Fleet::DriverWait::look_again() {
    if (!pending() && !state.fleet.ended()) --state.waiting_driver_count;
}

double Fleet::State::cost(const VehicleImpl& vehicle, const Pickup& pickup) const {
    double result = std::numeric_limits<double>::infinity();
    fleet.call_hook([&] {
        result = options.dispatch.cost_(vehicle.view, pickup.request);
        if (std::isnan(result))
            fleet.reject(fmt::format("the cost of vehicle {} for {} is NaN", vehicle.number, pickup.puck().label()),
                         fleet.site());
    });
    return result;
}

template <class Candidate, class Cost, class FindRoutes>
Candidate* Fleet::State::choose(detail::Candidates<Candidate> SizeClass::*list,
                                std::span<const std::unique_ptr<SizeClass>> among, std::size_t origin, Cost cost_of,
                                FindRoutes find_routes) const {
    const Dispatch& rule = options.dispatch;
    const auto goes_before = [&](const Candidate& a, const Candidate& b) {
        std::partial_ordering order = std::partial_ordering::equivalent;
        if (rule.cost_) order = cost_of(a) <=> cost_of(b);
        if (rule.by_distance_)
            order = find_routes()->distances[a.listing.location] <=> find_routes()->distances[b.listing.location];
        return std::is_eq(order) ? is_listed_before(a, b) : std::is_lt(order);
    };
    const auto pick = [&](const SizeClass& size) {
        if (rule.by_distance_) return (size.*list).nearest(origin, find_routes);
        return rule.cost_ ? (size.*list).cheapest(cost_of) : (size.*list).first();
    };
    return best_of_sizes(among, pick, goes_before);
}

void Fleet::State::find_vehicle_for(Pickup& pickup) {
    VehicleImpl* vehicle = choose(
        &SizeClass::free_vehicles, std::span{sizes}.subspan(pickup.size_class), pickup.from,
        [&](const VehicleImpl& candidate) { return cost(candidate, pickup); },
        [&] { return &map->routes_to(pickup.from); });
    if (vehicle != nullptr) match(*vehicle, pickup);
}

detail::VehicleImpl* Fleet::State::longest_free() const {
    const auto pick = [](const SizeClass& size) { return size.free_vehicles.first(); };
    return best_of_sizes(sizes, pick, is_listed_before);
}

/// A puck that waits to drive gets the vehicle, unless the load that the vehicle would fetch is ahead of it in line.
void Fleet::State::find_work_for(VehicleImpl& vehicle) {
    fleet.note_change();
    Pickup* pickup = choose(
        &SizeClass::ready_loads, std::span{sizes}.first(vehicle.size_class + 1), vehicle.at,
        [&](const Pickup& candidate) { return cost(vehicle, candidate); },
        [&] { return &map->routes_from(vehicle.at); });
    if (DriverWait* waiter = waiting_driver_count > 0 ? first_driver_for(vehicle) : nullptr;
        waiter != nullptr && (pickup == nullptr || waiter->before(*pickup))) {
        --waiting_driver_count;
        waiter->serve();
        return vehicle.lend_to(waiter->hold, waiter->puck());
    }
    pickup != nullptr ? match(vehicle, *pickup) : list_of(vehicle).add(vehicle, vehicle.at, 0, ++times_freed);
}

Fleet::DriverWait* Fleet::State::first_driver_for(const VehicleImpl& vehicle) const {
    Waiter* first = waiting_drivers.empty() ? nullptr : &waiting_drivers.front();
    if (!vehicle.waiting_drivers.empty() && (first == nullptr || vehicle.waiting_drivers.front().before(*first)))
        first = &vehicle.waiting_drivers.front();
    return static_cast<DriverWait*>(first);
}

Fleet::Pickup* Fleet::State::load_to_add(const VehicleImpl& vehicle) const {
    const auto pick = [&](const SizeClass& size) { return size.ready_loads.first_at(vehicle.at); };
    Pickup* first = best_of_sizes(std::span{sizes}.first(vehicle.size_class + 1), pick, is_listed_before);
    if (first == nullptr || vehicle.is_unavailable || first->trip.size > vehicle.type.capacity - vehicle.cargo)
        return nullptr;
    return !options.dispatch.cost_ || cost(vehicle, *first) < std::numeric_limits<double>::infinity() ? first : nullptr;
}

void Fleet::State::match(VehicleImpl& vehicle, Pickup& pickup) {
    list_of(vehicle).remove(vehicle);
    list_of(pickup).remove(pickup);
    vehicle.claim = &pickup;
    pickup.vehicle = &vehicle;
    ++claimed;
    vehicle.wake();
}

void detail::VehicleImpl::give_up_claim() {
    Fleet::Pickup& pickup = *std::exchange(claim, nullptr);
    pickup.vehicle = nullptr;
    --state.claimed;
    state.list_of(pickup).add(pickup, pickup.from, pickup.rank, pickup.order);
    state.find_vehicle_for(pickup);
}

void Fleet::State::take_off(Trip& trip) {
    VehicleImpl& vehicle = *trip.vehicle;
    contents.remove(trip, fleet.clock_of_run());
    vehicle.trips.erase(trip.seat);
    vehicle.deliveries.erase(vehicle.deliveries.iterator_to(trip));
    vehicle.cargo -= trip.size;
    if (vehicle.tank && vehicle.is_moving && vehicle.cargo == 0 && !fleet.ended()) vehicle.set_tank_rate();
    const bool was_leaving = vehicle.leaving == &trip;
    if (was_leaving) vehicle.leaving = nullptr;
    fleet.note_change();
    fleet.announce(Happened::release, trip.puck, 1, LineKind::main, vehicle.number);
    if (was_leaving && !fleet.ended() && vehicle.hand_over != nullptr)
        std::exchange(vehicle.hand_over, nullptr)->grant();
}

}  // namespace pucksim
