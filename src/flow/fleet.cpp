#include <pucksim/flow/fleet.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fleet_state.hpp"

namespace pucksim {

Fleet::Trip::~Trip() {
    if (element != nullptr) static_cast<Fleet*>(element)->state_->take_off(*this);
}

Fleet::Pickup::Pickup(State& owner, Trip& journey, const Dispatch::Request& asked, std::size_t origin)
    : LineWait(owner.pickups, owner.pickups.order), state(owner), trip(journey), request(asked), from(origin) {}

std::string Fleet::Pickup::describe() const {
    return fmt::format("{} of {} at '{}'", car != nullptr ? fmt::format("vehicle {}", car->number()) : "a vehicle",
                       LineWait::describe(), request.from.name());
}

void Fleet::Pickup::list_obstacles(Obstacles& obstacles) const {
    car != nullptr ? obstacles.pucks.push_back(car->driver) : obstacles.elements.push_back(&state.fleet);
}

void Fleet::Pickup::insert() {
    LineWait::insert();
    if (car == nullptr) state.ready_loads.add(*this, from, rank, order);
}

void Fleet::Pickup::erase() {
    LineWait::erase();
    state.ready_loads.remove(*this);
}

void Fleet::Pickup::look_again() {
    if (pending()) return;
    if (car != nullptr) car->claim = nullptr;
    if (state.fleet.ended() || car == nullptr) return;
    --state.claimed;
    state.find_load_for(*car);
}

Fleet::State::State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings)
    : fleet(owner),
      map(std::move(roads)),
      options(std::move(settings)),
      home(map->index_of(options.home, owner.site())),
      load_time(options.load_time.start(owner.simulation(), owner.name() + " loading", owner.site())),
      unload_time(options.unload_time.start(owner.simulation(), owner.name() + " unloading", owner.site())),
      nearest_parking(options.parking.empty() ? 0 : map->size()),
      free_cars(map->size()),
      ready_loads(map->size()),
      pickups(owner, options.discipline),
      riders(owner),
      contents(owner),
      split(owner,
            {"idle_share", "fetching_share", "handling_share", "carrying_share", "blocked_share", "parking_share",
             "between_jobs_share"},
            options.vehicles) {
    map->freeze();
    for (const Location park : options.parking) parking.push_back(stop_at(park, owner.site()));
    for (int number = 1; number <= options.vehicles; ++number)
        free_cars.add(cars.emplace_back(*this, number, home), home, 0, ++times_freed);
}

void Fleet::State::check_route(std::size_t from, std::size_t to, const char* whose, Site site) const {
    const std::int64_t length =
        from == home ? map->routes_from(from).distances[to] : map->routes_to(to).distances[from];
    if (length == detail::RoadMap::no_route)
        fleet.reject(fmt::format("no route leads from '{}' to '{}'{}. Add a path, or look at those that are one-way",
                                 map->name_of(from), map->name_of(to), whose),
                     site);
}

std::size_t Fleet::State::stop_at(Location location, Site site) const {
    const std::size_t stop = map->index_of(location, site);
    check_route(home, stop, ", so no vehicle can get there from home", site);
    check_route(stop, home, ", so a vehicle would be stranded", site);
    return stop;
}

std::size_t Fleet::State::parking_near(std::size_t location) {
    if (parking.empty()) return location;
    std::optional<std::size_t>& nearest = nearest_parking[location];
    if (!nearest)
        nearest = *std::min_element(parking.begin(), parking.end(), [&](std::size_t a, std::size_t b) {
            return map->routes_to(a).distances[location] < map->routes_to(b).distances[location];
        });
    return *nearest;
}

double Fleet::State::cost(const Car& car, const Pickup& pickup) const {
    double result = std::numeric_limits<double>::infinity();
    fleet.call_hook([&] {
        result = options.dispatch.cost_(car, pickup.request);
        if (std::isnan(result))
            fleet.reject(fmt::format("the cost of vehicle {} for {} is NaN", car.number(), pickup.puck().label()),
                         fleet.site());
    });
    return result;
}

void Fleet::State::find_car_for(Pickup& pickup) {
    Car* car = free_cars.first();
    if (options.dispatch.cost_)
        car = free_cars.cheapest([&](const Car& candidate) { return cost(candidate, pickup); });
    else if (options.dispatch.by_distance_)
        car = free_cars.nearest(pickup.from, [&] { return &map->routes_to(pickup.from); });
    if (car != nullptr) match(*car, pickup);
}

void Fleet::State::find_load_for(Car& car) {
    fleet.note_change();
    Pickup* pickup = ready_loads.first();
    if (options.dispatch.cost_)
        pickup = ready_loads.cheapest([&](const Pickup& candidate) { return cost(car, candidate); });
    else if (options.dispatch.by_distance_)
        pickup = ready_loads.nearest(car.at, [&] { return &map->routes_from(car.at); });
    pickup != nullptr ? match(car, *pickup) : free_cars.add(car, car.at, 0, ++times_freed);
}

Fleet::Pickup* Fleet::State::load_to_add(const Car& car) const {
    Pickup* first = ready_loads.first_at(car.at);
    if (first == nullptr || first->trip.size > options.capacity - car.space_used) return nullptr;
    return !options.dispatch.cost_ || cost(car, *first) < std::numeric_limits<double>::infinity() ? first : nullptr;
}

void Fleet::State::match(Car& car, Pickup& pickup) {
    free_cars.remove(car);
    ready_loads.remove(pickup);
    car.claim = &pickup;
    pickup.car = &car;
    ++claimed;
    car.wake();
}

void Fleet::State::take_off(Trip& trip) {
    Car& car = *trip.car;
    contents.remove(trip, fleet.clock_of_run());
    car.trips.erase(trip.seat);
    car.deliveries.erase(car.deliveries.iterator_to(trip));
    car.space_used -= trip.size;
    const bool was_leaving = car.leaving == &trip;
    if (was_leaving) car.leaving = nullptr;
    fleet.note_change();
    fleet.announce(Happened::release, trip.puck, 1, LineKind::main, car.own_number);
    if (was_leaving && !fleet.ended() && car.hand_over != nullptr) std::exchange(car.hand_over, nullptr)->grant();
}

Fleet::Fleet(Simulation& simulation, std::string name, const Network& network, FleetOptions options, Site site)
    : Element(simulation, "fleet", std::move(name), site) {
    detail::require_positive(label(), "the number of vehicles", options.vehicles, site);
    detail::require_positive(label(), "its speed", options.speed, site);
    detail::require_positive(label(), "its capacity", options.capacity, site);
    if (options.home == Location{}) reject("its vehicles need somewhere to start. Give it the option home", site);
    state_ = std::make_unique<State>(*this, network.map_, std::move(options));
}

Fleet::~Fleet() {
    State& state = *state_;
    state.closing = true;
    const Puck waiter = state.pickups.dismiss();
    state.riders.dismiss();
    const Puck rider = state.contents.dismiss();
    for (Car& car : state.cars)
        if (const Puck driver = car.driver) driver.cancel(site());
    state.pickups.report_dismissed(waiter ? waiter : rider);
}

bool Fleet::try_carry_for(Delay patience, Load& load, Location from, Location to) {
    struct Ride final : LineWait {
        Ride(State& state, Trip& journey) : LineWait(state.riders, state.riders.order), trip(journey) {
            trip.ride = this;
        }
        std::string describe() const override {
            return fmt::format("vehicle {} of {} to bring it to '{}'", trip.car->number(), LineWait::describe(),
                               trip.car->state.map->name_of(trip.to));
        }
        void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(trip.car->driver); }
        void look_again() override {
            if (!pending()) trip.ride = nullptr;
        }

        Trip& trip;
    };

    const Site site = patience.site();
    State& state = *state_;
    detail::OwnedStay<Trip> trip{new Trip{}};
    trip->puck = simulation().begin_wait(site, patience.time());
    trip->size = load.size();
    if (trip->size > state.options.capacity)
        reject(fmt::format("a load of size {} is beyond every vehicle, as they carry {}. Split it, or raise the option "
                           "capacity",
                           trip->size, state.options.capacity),
               site);
    state.check_route(state.map->index_of(from, site), state.map->index_of(to, site), "", site);
    const std::size_t origin = state.stop_at(from, site);
    trip->to = state.stop_at(to, site);
    if (ended()) return false;
    load.leave_if_at(*this);

    Pickup pickup{state, *trip, {trip->puck, load, from, to, clock()}, origin};
    pickup.join();
    state.find_car_for(pickup);
    if (!pickup.block_for(patience.time())) return false;
    load.leave();
    if (!trip->unloaded) {
        Ride ride{state, *trip};
        ride.join();
        if (!ride.block()) return false;
    }
    load.rest_at(std::move(trip));
    return true;
}

int Fleet::size() const { return state_->options.vehicles; }

const Vehicle& Fleet::vehicle(int number, Site site) const {
    if (number < 1 || number > size())
        reject(fmt::format("it has no vehicle {}. They are numbered from 1 to {}", number, size()), site);
    return state_->cars[static_cast<std::size_t>(number - 1)];
}

int Fleet::free() const { return read(static_cast<int>(state_->free_cars.count())); }
std::int64_t Fleet::ready() const { return state_->pickups.length() - claimed(); }
std::int64_t Fleet::claimed() const { return read(state_->claimed); }
std::int64_t Fleet::on_board() const { return read(state_->contents.count()); }
std::int64_t Fleet::delivered() const { return read(state_->delivered.value()); }
Waits Fleet::waits() const { return read(state_->pickups.waits()); }

double Fleet::utilisation() const {
    double sum = 0;
    for (const Car::Activity work : {Car::fetching, Car::handling, Car::carrying}) sum += state_->split.share(work);
    // A vehicle that is charging is off duty, not spare.
    return read(sum / (1 - state_->split.share(Car::between_jobs)));
}

std::vector<Puck> Fleet::holders() const {
    std::vector<Puck> drivers;
    for (const Car& car : state_->cars)
        if (car.driver) drivers.push_back(car.driver);
    return read(drivers);
}

std::vector<Element::PuckGroup> Fleet::groups() const {
    std::vector<PuckGroup> lists{{"load-ready", {}}, {"claimed", {}}, {"on board", state_->contents.pucks()}};
    for (const Waiter& waiter : state_->pickups.order) {
        const auto& pickup = static_cast<const Pickup&>(waiter);
        lists[pickup.car != nullptr ? 1 : 0].pucks.push_back(pickup.puck());
    }
    return lists;
}

void Fleet::summarize(Summary& summary) const {
    summary.add({"vehicles", Metric::Unit::count}, size());
    summary.add("utilisation", utilisation());
    summary.add({"delivered", Metric::Unit::count}, static_cast<double>(delivered()));
    summary.add("distance", state_->distance.value());
    state_->split.summarize(summary);
    state_->contents.summarize(summary);
    state_->pickups.summarize(summary);
}

}  // namespace pucksim
