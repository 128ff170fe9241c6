#include <pucksim/flow/fleet.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fleet_state.hpp"

namespace pucksim {

Fleet::State::State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings)
    : fleet(owner),
      map(std::move(roads)),
      options(std::move(settings)),
      home(map->index_of(options.home, owner.site())),
      load_time(options.load_time.same_for_all.start(owner.simulation(), owner.name() + " loading", owner.site())),
      unload_time(
          options.unload_time.same_for_all.start(owner.simulation(), owner.name() + " unloading", owner.site())),
      is_stop(map->size(), map->is_matrix() ? 1 : 0),  // A matrix is checked only when a trip is made.
      nearest_parking(options.parking.empty() ? 0 : map->size()),
      pickups(owner, options.discipline),
      riders(owner),
      contents(owner),
      split(owner,
            {"idle_share", "fetching_share", "handling_share", "carrying_share", "blocked_share", "parking_share",
             "between_jobs_share", "standing_share", "broken_share", "off_shift_share"},
            options.vehicles) {
    map->freeze();
    for (const Location park : options.parking) parking.push_back(stop_at(park, owner.site()));
    if (options.types.empty()) add_vehicles({.vehicles = options.vehicles});
    for (const VehicleOptions& type : options.types) add_vehicles(type);
    sort_vehicles_by_size();
    watch_zones();
}

void Fleet::State::add_vehicles(const VehicleOptions& of_type) {
    const double speed = of_type.speed.value_or(options.speed);
    const double loaded_speed =
        of_type.loaded_speed.value_or(of_type.speed ? speed : options.loaded_speed.value_or(speed));
    const std::optional<TankOptions>& tank = of_type.tank ? of_type.tank : options.tank;
    const detail::VehicleType& type = types.emplace_back(
        detail::VehicleType{of_type.name,
                            of_type.capacity.value_or(options.capacity),
                            {speed, loaded_speed},
                            {tank ? tank->use : 1, tank ? tank->loaded_use.value_or(tank->use) : 1}});
    for (const auto& [what, value] : {std::pair{"its speed", speed},
                                      {"its loaded_speed", loaded_speed},
                                      {"its capacity", type.capacity},
                                      {"the capacity of a tank", tank ? tank->capacity : 1},
                                      {"the use of a tank", type.use[0]},
                                      {"the loaded_use of a tank", type.use[1]}})
        detail::require_positive(fleet.label(), what, value, fleet.site());
    for (int count = 0; count < of_type.vehicles; ++count) {
        VehicleImpl& vehicle = vehicles.emplace_back(*this, type, static_cast<int>(vehicles.size()) + 1, home);
        if (!tank) continue;
        vehicle.tank = std::make_unique<RateLevel>(
            fleet.simulation(),
            fmt::format("{} {}", tank->name.empty() ? fleet.name() + " tank" : tank->name, vehicle.number),
            RateLevelOptions{.value = tank->capacity, .high = tank->capacity}, fleet.site());
    }
}

void Fleet::State::sort_vehicles_by_size() {
    std::map<double, std::vector<VehicleImpl*>> by_capacity;
    for (VehicleImpl& vehicle : vehicles) by_capacity[vehicle.type.capacity].push_back(&vehicle);
    for (const auto& [capacity, alike] : by_capacity) {
        for (VehicleImpl* vehicle : alike) vehicle->size_class = sizes.size();
        sizes.push_back(std::make_unique<SizeClass>(capacity, map->size()));
    }
    for (VehicleImpl& vehicle : vehicles) list_of(vehicle).add(vehicle, home, 0, ++times_freed);
}

detail::VehicleImpl& Fleet::State::vehicle_numbered(int number, Site site) {
    if (number < 1 || number > options.vehicles)
        fleet.reject(fmt::format("it has no vehicle {}. They are numbered from 1 to {}", number, options.vehicles),
                     site);
    return vehicles[static_cast<std::size_t>(number - 1)];
}

void Fleet::State::check_route(std::size_t from, std::size_t to, const char* whose, Site site) const {
    const std::int64_t length =
        from == home ? map->routes_from(from).distances[to] : map->routes_to(to).distances[from];
    if (length == detail::RoadMap::no_route)
        fleet.reject(fmt::format("no route leads from '{}' to '{}'{}. Add a path, or look at those that are one-way",
                                 map->name_of(from), map->name_of(to), whose),
                     site);
}

std::size_t Fleet::State::stop_at(Location location, Site site) {
    const std::size_t stop = map->index_of(location, site);
    if (is_stop[stop] != 0) return stop;
    check_route(home, stop, ", so no vehicle can get there from home", site);
    check_route(stop, home, ", so a vehicle would be stranded", site);
    is_stop[stop] = 1;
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

Fleet::Fleet(Simulation& simulation, std::string name, const Network& network, FleetOptions options, Site site)
    : Element(simulation, "fleet", std::move(name), site) {
    if (!options.types.empty()) {
        if (options.vehicles != 1) reject("it has both vehicles and types. Give each type its own vehicles", site);
        options.vehicles = 0;
    }
    for (const VehicleOptions& type : options.types) {
        if (type.vehicles < 0) reject(fmt::format("a type cannot have {} vehicles", type.vehicles), site);
        options.vehicles += type.vehicles;
    }
    detail::require_positive(label(), "the number of vehicles", options.vehicles, site);
    if (options.home == Location{}) reject("its vehicles need somewhere to start. Give it the option home", site);
    state_ = std::make_unique<State>(*this, network.map_, std::move(options));
    if (!state_->options.roster.empty()) units();
}

Fleet::~Fleet() {
    State& state = *state_;
    state.closing = true;
    Puck user = state.pickups.dismiss();
    state.riders.dismiss();
    if (const Puck rider = state.contents.dismiss(); !user) user = rider;
    for (detail::VehicleImpl& vehicle : state.vehicles) {
        vehicle.detach_hold();
        if (const Puck driver = vehicle.driver; vehicle.has_fleet_driver) driver.cancel(site());
        if (const Puck caller = vehicle.caller) {
            user = caller;
            caller.cancel(site());
        }
    }
    state.pickups.report_dismissed(user);
}

bool Fleet::try_carry_for(Delay patience, Load& load, Location from, Location to) {
    struct Ride final : LineWait {
        Ride(State& state, Trip& journey) : LineWait(state.riders, state.riders.order), trip(journey) {
            trip.ride = this;
        }
        std::string describe() const override {
            return fmt::format("vehicle {} of {} to bring it to '{}'", trip.vehicle->number, LineWait::describe(),
                               trip.vehicle->state.map->name_of(trip.to));
        }
        void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(trip.vehicle->driver); }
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
    const auto fitting = std::ranges::find_if(state.sizes, [&](const auto& of) { return of->capacity >= trip->size; });
    if (fitting == state.sizes.end())
        reject(fmt::format("a load of size {} is beyond every vehicle, as they carry {}. Split it, or raise the option "
                           "capacity",
                           trip->size, state.sizes.back()->capacity),
               site);
    const std::size_t origin = state.map->index_of(from, site);
    trip->to = state.map->index_of(to, site);
    if (state.is_stop[origin] == 0 || state.is_stop[trip->to] == 0) {
        state.check_route(origin, trip->to, "", site);
        for (const Location end : {from, to}) state.stop_at(end, site);
    }
    if (ended()) return false;
    load.leave_if_at(*this);

    Pickup pickup{state, *trip, {trip->puck, load, from, to, clock()}, origin};
    pickup.size_class = static_cast<std::size_t>(fitting - state.sizes.begin());
    pickup.join();
    state.find_vehicle_for(pickup);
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

VehicleHold Fleet::try_seize_for(Delay patience, std::optional<int> number) {
    const Site site = patience.site();
    State& state = *state_;
    const Puck puck = simulation().begin_wait(site, patience.time());
    detail::VehicleImpl* wanted = number ? &state.vehicle_numbered(*number, site) : nullptr;
    VehicleHold hold;
    if (ended()) return hold;
    if (detail::VehicleImpl* vehicle = wanted != nullptr ? wanted : state.longest_free();
        vehicle != nullptr && vehicle->listing.listed) {
        state.pickups.pass(puck);
        vehicle->lend_to(hold, puck);
    } else {
        DriverWait waiter{state, wanted, hold};
        waiter.join();
        ++state.waiting_driver_count;
        waiter.block_for(patience.time());
    }
    if (hold) state.vehicle_numbered(hold.number(), site).change_driver(site);
    return hold;
}

Resource& Fleet::units(Site site) {
    State& state = *state_;
    if (state.availability) return state.availability->units();
    const auto is_at_work = [](const detail::VehicleImpl& vehicle) { return vehicle.is_in_step && vehicle.driver; };
    if (!ended() && !simulation().in_puck() && std::ranges::any_of(state.vehicles, is_at_work))
        reject("its vehicles are at work already. Call units() first before the run, or in a puck", site);
    state.availability = std::make_unique<Availability>(state);
    for (detail::VehicleImpl& vehicle : state.vehicles) {
        if (ended()) break;
        is_at_work(vehicle) ? static_cast<void>(vehicle.seize_unit(true, site)) : vehicle.update_availability();
    }
    return state.availability->units();
}

const NetworkPlan& Fleet::network() const { return state_->map->plan(); }
int Fleet::size() const { return state_->options.vehicles; }
const Vehicle& Fleet::vehicle(int number, Site site) const { return state_->vehicle_numbered(number, site).view; }

int Fleet::free() const {
    std::int64_t count = 0;
    for (const auto& of_size : state_->sizes) count += of_size->free_vehicles.count();
    return read(static_cast<int>(count));
}

std::int64_t Fleet::ready() const { return state_->pickups.length() - claimed() - state_->waiting_driver_count; }
std::int64_t Fleet::claimed() const { return read(state_->claimed); }
std::int64_t Fleet::on_board() const { return read(state_->contents.count()); }
std::int64_t Fleet::delivered() const { return read(state_->delivered.value()); }
double Fleet::cargo_delivered() const { return read(state_->cargo_delivered.value()); }
double Fleet::cargo_rate() const { return cargo_delivered() / double{clock() - state_->split.start()}; }
Waits Fleet::waits() const { return read(state_->pickups.waits()); }

/// Time in `between_jobs` is left out of the whole, because a vehicle that is charging is not available for work.
TimeRatio Fleet::State::use() const {
    using enum VehicleState;
    const auto time_in = [this](std::initializer_list<VehicleState> states) {
        double time = 0;
        for (const VehicleState one : states) time += split.time_in(static_cast<std::size_t>(one));
        return time;
    };
    const double work = time_in({fetching, handling, carrying});
    return {"utilisation", work, work + time_in({idle, blocked, VehicleState::parking, standing, broken})};
}

double Fleet::utilisation() const {
    const TimeRatio use = state_->use();
    return read(use.part / use.whole);
}

std::vector<TimeRatio> Fleet::time_ratios() const {
    std::vector<TimeRatio> ratios = Element::time_ratios();
    for (TimeRatio& ratio : ratios)
        if (ratio.metric.role == Metric::Role::utilisation) ratio = state_->use();
    return ratios;
}

bool Fleet::may_free_itself() const {
    return free() > 0 || (state_->availability && state_->availability->unavailable > 0);
}
bool Fleet::changes_by_itself() const {
    return state_->availability && state_->availability->units().changes_by_itself();
}

void Fleet::list_prospects(Prospects& prospects) const {
    if (state_->availability) state_->availability->expects_return(prospects);
}

bool Fleet::imagine(Prospects& prospects, const std::function<bool()>& helps) {
    return helps() || (state_->availability && state_->availability->expects_return(prospects));
}

std::vector<Puck> Fleet::holders() const {
    std::vector<Puck> drivers;
    for (const detail::VehicleImpl& vehicle : state_->vehicles)
        if (vehicle.driver) drivers.push_back(vehicle.driver);
    return read(drivers);
}

std::vector<Element::PuckGroup> Fleet::groups() const {
    std::vector<PuckGroup> lists{{"load-ready", {}}, {"claimed", {}}, {"on board", state_->contents.pucks()}};
    for (const Waiter& waiter : state_->pickups.order) {
        const auto& pickup = static_cast<const Pickup&>(waiter);
        lists[pickup.vehicle != nullptr ? 1 : 0].pucks.push_back(pickup.puck());
    }
    return lists;
}

void Fleet::summarize(Summary& summary) const {
    summary.add({"vehicles", Metric::Unit::count}, size());
    summary.add("utilisation", utilisation());
    summary.add({"delivered", Metric::Unit::count}, static_cast<double>(delivered()));
    summary.add("cargo_delivered", cargo_delivered(),
                cargo_delivered() == static_cast<double>(delivered()) ? Metric::Shown::never : Metric::Shown::always);
    summary.add("distance", state_->distance.value());
    if (!state_->options.roster.empty())
        summary.add_minor({"overtime", Metric::Unit::time}, state_->availability->units().overtime());
    if (state_->availability)
        summary.add_minor({"failures", Metric::Unit::count},
                          static_cast<double>(state_->availability->units().failures()));
    state_->split.summarize(summary);
    const std::size_t first_of_loads = summary.metrics.size();
    state_->contents.summarize(summary);
    if (delivered() > 0 && summary["max_contents"] == 0)  // The fleet has carried cargo, but never a Load.
        for (Metric& metric : std::span{summary.metrics}.subspan(first_of_loads)) metric.shown = Metric::Shown::never;
    state_->pickups.summarize(summary);
}

}  // namespace pucksim
