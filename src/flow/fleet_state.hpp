#pragma once

#include <boost/intrusive/set.hpp>
#include <deque>
#include <list>
#include <optional>
#include <vector>

#include <pucksim/flow/fleet.hpp>

#include "bookkeeping.hpp"
#include "candidates.hpp"
#include "road_map.hpp"

namespace pucksim {

/// A load's time on a vehicle.
struct Fleet::Trip final : detail::Stay,
                           boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
    struct Destination {
        using type = std::size_t;
        const type& operator()(const Trip& trip) const { return trip.to; }
    };

    ~Trip() override;

    std::size_t to = 0;
    int size = 0;
    Car* car = nullptr;
    std::list<Trip*>::iterator seat;
    /// Null unless its puck waits to be unloaded.
    LineWait* ride = nullptr;
    bool unloaded = false;
};

/// A load's wait for a vehicle. It is listed as ready unless one is coming for it.
struct Fleet::Pickup final : LineWait {
    Pickup(State& owner, Trip& journey, const Dispatch::Request& asked, std::size_t origin);

    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    void insert() override;
    void erase() override;
    void look_again() override;

    State& state;
    Trip& trip;
    Dispatch::Request request;
    std::size_t from;
    Car* car = nullptr;
    detail::Candidates<Pickup>::Listing listing;
};

/// A vehicle has a puck only while it has something to do. All its state is here, so a new puck can take over.
struct Fleet::Car final : Vehicle {
    enum Activity : std::size_t { idle, fetching, handling, carrying, blocked, parking, between_jobs };

    Car(State& owner, int ordinal, std::size_t home) : state(owner), own_number(ordinal), at(home) {}

    int number() const override { return own_number; }
    Location location() const override;
    bool moving() const override;
    std::vector<Puck> loads() const override;
    void run_errand(Location destination, Site site) override;

    void wake();
    void drive();
    bool take_step();
    void finish_broken_step(Site site);
    void finish_job();
    void travel_towards(std::size_t destination, Activity purpose, Site site);
    void cover_next_leg(Site site);
    bool enter_zone_here(Site site);
    void move_into(Resource* next_zone, Resource* next_lane, Site site);
    Hold wait_for_room(Resource* place, Site site);
    void spend(Delay delay);
    void stop_for(Activity reason);
    void load(Pickup& pickup);
    void unload(Trip& trip);
    void set_activity(Activity next);
    void set_moving(bool now_moving);

    State& state;
    int own_number;
    /// Null until it first has a puck.
    const char* driver_name = nullptr;
    std::size_t at;
    Puck driver;
    Activity activity = idle;
    bool is_moving = false;
    /// It has loaded or unloaded here, and not left yet.
    bool at_stop = false;
    bool has_worked = false;
    bool on_errand = false;
    Time busy_until;
    /// The path that it has chosen, until it is on it.
    const detail::RoadMap::Leg* next_leg = nullptr;
    Activity leg_purpose = idle;
    Hold zone;
    Hold lane;
    Pickup* claim = nullptr;
    /// In order of loading, and the same by destination.
    std::list<Trip*> trips;
    boost::intrusive::multiset<Trip, boost::intrusive::key_of_value<Trip::Destination>> deliveries;
    int space_used = 0;
    /// The load that is being unloaded, until it has left, and the driver's wait for that.
    Trip* leaving = nullptr;
    Wait* hand_over = nullptr;
    detail::Candidates<Car>::Listing listing;
};

struct Fleet::State {
    State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings);

    /// Throws unless a vehicle can get there from home and back, which puts every stop in reach of every other.
    std::size_t stop_at(Location location, Site site) const;
    void check_route(std::size_t from, std::size_t to, const char* whose, Site site) const;
    double cost(const Car& car, const Pickup& pickup) const;
    void find_car_for(Pickup& pickup);
    void find_load_for(Car& car);
    Pickup* load_to_add(const Car& car) const;
    void match(Car& car, Pickup& pickup);
    void take_off(Trip& trip);
    std::size_t parking_near(std::size_t location);

    Fleet& fleet;
    std::shared_ptr<detail::RoadMap> map;
    FleetOptions options;
    std::size_t home;
    detail::Durations::Next load_time;
    detail::Durations::Next unload_time;
    std::vector<std::size_t> parking;
    /// By location, once it has been needed.
    std::vector<std::optional<std::size_t>> nearest_parking;
    std::deque<Car> cars;
    detail::Candidates<Car> free_cars;
    detail::Candidates<Pickup> ready_loads;
    std::int64_t times_freed = 0;
    bool closing = false;

    std::int64_t claimed = 0;
    CountAccumulator<> delivered{fleet};
    CountAccumulator<double> distance{fleet};
    detail::OrderedLine pickups;
    detail::Riders riders;
    detail::Contents contents;
    detail::TimeSplit split;
};

}  // namespace pucksim
