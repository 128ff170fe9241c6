// Matching vehicles with the loads and the pucks that wait for them.

#include <fmt/format.h>

#include <cmath>

#include "fleet_state.hpp"

namespace pucksim {

Fleet::Trip::~Trip() {
    if (element != nullptr) static_cast<Fleet*>(element)->state_->take_off(*this);
}

Fleet::Pickup::Pickup(State& owner, Trip& journey, const Dispatch::Request& asked, std::size_t origin)
    : LineWait(owner.pickups, owner.pickups.order), state(owner), trip(journey), request(asked), from(origin) {}

std::string Fleet::Pickup::describe() const {
    return fmt::format("{} of {} at '{}'", car != nullptr ? fmt::format("vehicle {}", car->number) : "a vehicle",
                       LineWait::describe(), request.from.name());
}

void Fleet::Pickup::list_obstacles(Obstacles& obstacles) const {
    car != nullptr ? obstacles.pucks.push_back(car->driver) : obstacles.elements.push_back(&state.fleet);
}

void Fleet::Pickup::insert() {
    LineWait::insert();
    if (car == nullptr) state.list_of(*this).add(*this, from, rank, order);
}

void Fleet::Pickup::erase() {
    LineWait::erase();
    state.list_of(*this).remove(*this);
}

void Fleet::Pickup::look_again() {
    if (pending()) return;
    if (car != nullptr) car->claim = nullptr;
    if (state.fleet.ended() || car == nullptr) return;
    --state.claimed;
    if (car->wants_work()) state.find_work_for(*car);
}

Fleet::Hire::Hire(State& owner, detail::Car* only, VehicleHold& result)
    : LineWait(owner.pickups, only != nullptr ? only->hires : owner.hires), state(owner), wanted(only), hold(result) {}

std::string Fleet::Hire::describe() const {
    return fmt::format("{} of {}", wanted != nullptr ? fmt::format("vehicle {}", wanted->number) : "a vehicle",
                       LineWait::describe());
}

void Fleet::Hire::list_obstacles(Obstacles& obstacles) const {
    const bool has_driver = wanted != nullptr && wanted->driver;
    has_driver ? obstacles.pucks.push_back(wanted->driver) : obstacles.elements.push_back(&state.fleet);
}

void Fleet::Hire::look_again() {
    if (!pending() && !state.fleet.ended()) --state.hiring;
}

double Fleet::State::cost(const Car& car, const Pickup& pickup) const {
    double result = std::numeric_limits<double>::infinity();
    fleet.call_hook([&] {
        result = options.dispatch.cost_(car.vehicle, pickup.request);
        if (std::isnan(result))
            fleet.reject(fmt::format("the cost of vehicle {} for {} is NaN", car.number, pickup.puck().label()),
                         fleet.site());
    });
    return result;
}

/// The best of each size class by the rule of dispatch, and then the best of those.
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
        return std::is_eq(order) ? a.listing.overall.before(b.listing.overall) : std::is_lt(order);
    };
    Candidate* best = nullptr;
    for (const std::unique_ptr<SizeClass>& size : among) {
        const detail::Candidates<Candidate>& candidates = (*size).*list;
        Candidate* one = candidates.first();
        if (rule.cost_) one = candidates.cheapest(cost_of);
        if (rule.by_distance_) one = candidates.nearest(origin, find_routes);
        if (best == nullptr || (one != nullptr && goes_before(*one, *best))) best = one;
    }
    return best;
}

void Fleet::State::find_car_for(Pickup& pickup) {
    Car* car = choose(
        &SizeClass::free_cars, std::span{sizes}.subspan(pickup.size_class), pickup.from,
        [&](const Car& candidate) { return cost(candidate, pickup); }, [&] { return &map->routes_to(pickup.from); });
    if (car != nullptr) match(*car, pickup);
}

detail::Car* Fleet::State::longest_free() const {
    Car* best = nullptr;
    for (const auto& size : sizes)
        if (Car* car = size->free_cars.first();
            best == nullptr || (car != nullptr && car->listing.overall.before(best->listing.overall)))
            best = car;
    return best;
}

/// A puck that wants to drive has the vehicle, unless the load that it would fetch is ahead in the line.
void Fleet::State::find_work_for(Car& car) {
    fleet.note_change();
    Pickup* pickup = choose(
        &SizeClass::ready_loads, std::span{sizes}.first(car.size_class + 1), car.at,
        [&](const Pickup& candidate) { return cost(car, candidate); }, [&] { return &map->routes_from(car.at); });
    if (Hire* hire = hiring > 0 ? first_hire_for(car) : nullptr;
        hire != nullptr && (pickup == nullptr || hire->before(*pickup))) {
        --hiring;
        hire->serve();
        return car.lend_to(hire->hold, hire->puck());
    }
    pickup != nullptr ? match(car, *pickup) : list_of(car).add(car, car.at, 0, ++times_freed);
}

Fleet::Hire* Fleet::State::first_hire_for(const Car& car) const {
    Waiter* first = hires.empty() ? nullptr : &hires.front();
    if (!car.hires.empty() && (first == nullptr || car.hires.front().before(*first))) first = &car.hires.front();
    return static_cast<Hire*>(first);
}

Fleet::Pickup* Fleet::State::load_to_add(const Car& car) const {
    Pickup* first = nullptr;
    for (const auto& size : std::span{sizes}.first(car.size_class + 1))
        if (Pickup* one = size->ready_loads.first_at(car.at);
            first == nullptr || (one != nullptr && one->before(*first)))
            first = one;
    if (first == nullptr || car.is_away || first->trip.size > car.type.capacity - car.cargo) return nullptr;
    return !options.dispatch.cost_ || cost(car, *first) < std::numeric_limits<double>::infinity() ? first : nullptr;
}

void Fleet::State::match(Car& car, Pickup& pickup) {
    list_of(car).remove(car);
    list_of(pickup).remove(pickup);
    car.claim = &pickup;
    pickup.car = &car;
    ++claimed;
    car.wake();
}

void detail::Car::give_up_claim() {
    Fleet::Pickup& pickup = *std::exchange(claim, nullptr);
    pickup.car = nullptr;
    --state.claimed;
    state.list_of(pickup).add(pickup, pickup.from, pickup.rank, pickup.order);
    state.find_car_for(pickup);
}

void Fleet::State::take_off(Trip& trip) {
    Car& car = *trip.car;
    contents.remove(trip, fleet.clock_of_run());
    car.trips.erase(trip.seat);
    car.deliveries.erase(car.deliveries.iterator_to(trip));
    car.cargo -= trip.size;
    if (car.tank && car.is_moving && car.cargo == 0 && !fleet.ended()) car.set_tank_rate();
    const bool was_leaving = car.leaving == &trip;
    if (was_leaving) car.leaving = nullptr;
    fleet.note_change();
    fleet.announce(Happened::release, trip.puck, 1, LineKind::main, car.number);
    if (was_leaving && !fleet.ended() && car.hand_over != nullptr) std::exchange(car.hand_over, nullptr)->grant();
}

}  // namespace pucksim
