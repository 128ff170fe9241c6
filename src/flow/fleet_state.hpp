#pragma once

#include <array>
#include <boost/intrusive/set.hpp>
#include <deque>
#include <list>
#include <optional>
#include <span>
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
    detail::Car* car = nullptr;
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
    /// The first size class whose vehicles can carry it.
    std::size_t size_class = 0;
    detail::Car* car = nullptr;
    detail::Candidates<Pickup>::Listing listing;
};

/// A puck's wait for a vehicle to drive.
struct Fleet::Hire final : LineWait {
    Hire(State& owner, detail::Car* only, VehicleHold& result);

    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    void look_again() override;

    State& state;
    /// Null if any will do.
    detail::Car* wanted;
    VehicleHold& hold;
};

namespace detail {

/// In the order of VehicleState.
constexpr std::array<std::string_view, 10> state_names{"idle",    "fetching",     "handling", "carrying", "blocked",
                                                       "parking", "between jobs", "standing", "broken",   "off shift"};

/// A VehicleOptions with its gaps filled.
struct CarType {
    std::string name;
    double capacity;
    /// Each is for when it is empty, and for when it is loaded.
    std::array<double, 2> speed;
    std::array<double, 2> use;
};

/// The fleet gives a vehicle a puck only while it has something to do. All its state is here, so that another puck can
/// take over at any moment.
struct Car {
    using enum VehicleState;
    using Leg = RoadMap::Leg;

    /// For what no puck waits for: a tank that runs dry, and the end of a step that its driver has left.
    struct Alarm final : Action {
        explicit Alarm(Car& owner);
        void fire() override { car.on_alarm(); }
        std::string describe() const override;
        Puck puck() const override { return car.driver; }
        Site site() const override { return car.driver.site(); }

        Car& car;
    };

    Car(Fleet::State& owner, const CarType& of_type, int ordinal, std::size_t home)
        : state(owner), type(of_type), number(ordinal), at(home), left_from(home) {}

    // At work for loads: vehicle_work.cpp.
    void wake();
    void drive();
    bool take_step();
    void finish_job();
    void load(Fleet::Pickup& pickup);
    void unload(Fleet::Trip& trip);
    void give_up_claim();
    bool wants_work() const { return !listing.listed && !is_away && hold == nullptr; }

    // In the hands of a model's puck: vehicle.cpp.
    void lend_to(VehicleHold& borrower, Puck puck);
    void take_wheel(Site site);
    void come_back();
    void cut_loose();
    void tell_of_holder(ElementEvent::Kind kind, Puck from = {}) const;
    void break_off();
    /// Its driver does something else than drive it.
    bool is_left_alone() const { return !caller && (on_errand || (hold != nullptr && !has_own_driver)); }
    template <class Order>
    void obey(Order order, bool may_be_errand, Site site);
    void drive_to(Location destination, Site site);
    void get_ready_to_handle(Site site);
    void load_cargo(std::optional<double> amount, Site site);
    void unload_cargo(Site site);
    Vehicle::Position position(Site site) const;
    template <class T>
    T read(T value) const;
    [[noreturn]] void reject(std::string_view problem, Site site) const;

    // Moving and stopping: vehicle_motion.cpp.
    void hand_holds_to_driver();
    /// After its puck was interrupted or cancelled on a path, before one, or in handling a load.
    void finish_broken_step(Site site) {
        if (is_in_step || next_leg != nullptr) [[unlikely]]
            take_up_step(site);
    }
    void take_up_step(Site site);
    void travel_towards(std::size_t destination, VehicleState purpose, Site site);
    void cover_next_leg(Site site);
    double ask_for_speed(double length, double speed) const;
    bool enter_zone_here(Site site);
    void move_into(Resource* next_zone, Resource* next_lane, Site site);
    Hold wait_for_room(Resource* place, Site site);
    void handle(bool is_loading, Site site);
    inline void begin_step(Time length);
    inline void end_step(Site site);
    double least_lack() const;
    void check_tank(Site site) const;
    void set_tank_rate() const;
    void set_alarm(bool watches_tank = true);
    void on_alarm();
    void stop_for(VehicleState reason);
    inline void set_activity(VehicleState next);
    void set_under_way(bool now_under_way) {
        is_under_way = now_under_way;
        if (is_moving != (is_under_way && !stalled_since)) start_or_stop();
    }
    void start_or_stop();
    inline void tell(ElementEvent::Kind kind, double amount = 1, std::string_view word = {}) const;
    Time time_left() const;

    // Shifts and failures: fleet_duty.cpp.
    bool clock_on(bool for_job, Site site);
    void clock_off();
    void review();
    bool is_on_overtime_empty() const;
    bool has_driver_at_rest() const;

    Vehicle vehicle{this};
    Fleet::State& state;
    const CarType& type;
    int number;
    std::size_t size_class = 0;
    /// Null until it first has a puck.
    const char* driver_name = nullptr;
    std::size_t at;
    Puck driver;
    /// What it is doing, and what it counts as. Those differ while it has an `absence`.
    VehicleState activity = idle;
    VehicleState shown = idle;
    std::optional<VehicleState> absence;
    /// One that has broken down on a path is under way, and not moving.
    bool is_under_way = false;
    bool is_moving = false;
    /// It has loaded or unloaded here, and not left yet.
    bool at_stop = false;
    bool has_worked = false;
    bool on_errand = false;
    /// A step is one path, or one loading or unloading.
    bool is_in_step = false;
    Time busy_until;
    /// The path that it has chosen until it is on it, and then until it is at its end.
    const Leg* next_leg = nullptr;
    const Leg* leg = nullptr;
    std::size_t left_from;
    Time leg_time;
    VehicleState leg_purpose = idle;
    Hold zone;
    Hold lane;
    std::unique_ptr<RateLevel> tank;
    /// The part of the tank's shortfall that comes from rounding on earlier paths.
    double forgiven_shortfall = 0;
    Alarm alarm{*this};

    Fleet::Pickup* claim = nullptr;
    /// In order of loading, and the same by destination.
    std::list<Fleet::Trip*> trips;
    boost::intrusive::multiset<Fleet::Trip, boost::intrusive::key_of_value<Fleet::Trip::Destination>> deliveries;
    double cargo = 0;
    /// The load that is being unloaded, until it has left, and the driver's wait for that.
    Fleet::Trip* leaving = nullptr;
    Wait* hand_over = nullptr;
    Candidates<Car>::Listing listing;

    /// Null unless a model's puck has it. That becomes its driver once the fleet's own has finished.
    VehicleHold* hold = nullptr;
    Puck holder;
    bool has_own_driver = false;
    /// The puck that is inside one of its calls, if any.
    Puck caller;
    /// Those that wait for this vehicle alone.
    RankedList<Waiter> hires;

    /// Its unit of the fleet's Duty, while it works. A failure so stops the clock of its driver.
    Hold unit;
    bool waits_for_unit = false;
    /// Off shift or broken, so that it takes no new work.
    bool is_away = false;
    std::optional<Time> stalled_since;
};

}  // namespace detail

/// Gives the vehicles the rosters and failures of a resource's units. As an action, it has them follow those.
class Fleet::Duty final : ElementListener, Action {
    struct Units;

public:
    explicit Duty(State& state);
    ~Duty() override;

    Resource& units() const;
    /// Whether a vehicle that is away will come back by itself.
    bool expects_return(Prospects& prospects) const;

    /// Vehicles that are away.
    int away = 0;

private:
    Duty(State& state, std::unique_ptr<Units> units);
    void check_on_duty(int vehicles) const;
    void on_event(const ElementEvent& event) override;
    void on_record(double, Time) override {}
    void on_reset() override {}
    void fire() override;
    std::string describe() const override;
    Site site() const override;

    State& state_;
    std::unique_ptr<Units> units_;
    /// The numbers of the vehicles to look at.
    std::vector<int> changed_;
    int on_shift_;
};

/// Stops the vehicles in a zone while they are evicted from it, and starts them again afterwards.
class Fleet::ZoneWatch final : ElementListener, Action {
public:
    ZoneWatch(State& state, Resource& zone);

private:
    void on_event(const ElementEvent& event) override;
    void on_record(double, Time) override {}
    void on_reset() override {}
    void fire() override;
    std::string describe() const override;
    Site site() const override;

    State& state_;
};

struct Fleet::State {
    using Car = detail::Car;

    /// The vehicles of one capacity, and the loads that are too large for all smaller ones.
    struct SizeClass {
        SizeClass(double most, std::size_t locations) : capacity(most), free_cars(locations), ready_loads(locations) {}

        double capacity;
        detail::Candidates<Car> free_cars;
        detail::Candidates<Pickup> ready_loads;
    };

    State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings);
    void add_cars(const VehicleOptions& of_type);
    void sort_cars_by_size();
    void watch_zones();

    Car& car_numbered(int number, Site site);
    /// Throws unless a vehicle can get there from home and back, which puts every stop in reach of every other.
    std::size_t stop_at(Location location, Site site);
    void check_route(std::size_t from, std::size_t to, const char* whose, Site site) const;
    std::size_t parking_near(std::size_t location);

    // Matching vehicles with work: fleet_dispatch.cpp.
    detail::Candidates<Car>& list_of(const Car& car) const { return sizes[car.size_class]->free_cars; }
    detail::Candidates<Pickup>& list_of(const Pickup& pickup) const { return sizes[pickup.size_class]->ready_loads; }
    template <class Candidate, class Cost, class FindRoutes>
    Candidate* choose(detail::Candidates<Candidate> SizeClass::*list, std::span<const std::unique_ptr<SizeClass>> among,
                      std::size_t origin, Cost cost_of, FindRoutes find_routes) const;
    double cost(const Car& car, const Pickup& pickup) const;
    void find_car_for(Pickup& pickup);
    Car* longest_free() const;
    void find_work_for(Car& car);
    Hire* first_hire_for(const Car& car) const;
    Pickup* load_to_add(const Car& car) const;
    void match(Car& car, Pickup& pickup);
    void take_off(Trip& trip);

    TimeRatio use() const;

    Fleet& fleet;
    std::shared_ptr<detail::RoadMap> map;
    FleetOptions options;
    std::size_t home;
    detail::Durations::Next load_time;
    detail::Durations::Next unload_time;
    /// By location: whether `stop_at` has approved it.
    std::vector<char> is_stop;
    std::vector<std::size_t> parking;
    /// By location, once it has been needed.
    std::vector<std::optional<std::size_t>> nearest_parking;
    bool closing = false;
    /// Null unless it has a roster, or its units have been asked for.
    std::unique_ptr<Duty> duty;
    std::list<ZoneWatch> zone_watches;
    std::deque<detail::CarType> types;
    std::deque<Car> cars;
    /// The smallest first.
    std::vector<std::unique_ptr<SizeClass>> sizes;
    std::int64_t times_freed = 0;

    std::int64_t claimed = 0;
    /// The pucks that wait for a vehicle to drive, and those of them for whom any will do.
    std::int64_t hiring = 0;
    RankedList<Waiter> hires;
    CountAccumulator<> delivered{fleet};
    CountAccumulator<double> cargo_delivered{fleet};
    CountAccumulator<double> distance{fleet};
    /// Hires count in it too, but have orders of their own.
    detail::OrderedLine pickups;
    detail::Riders riders;
    detail::Contents contents;
    detail::TimeSplit split;
};

template <class T>
T detail::Car::read(T value) const {
    return state.fleet.read(std::move(value));
}

[[gnu::always_inline]] inline void detail::Car::tell(ElementEvent::Kind kind, double amount,
                                                     std::string_view word) const {
    if (!state.fleet.is_quiet())
        state.fleet.announce({.kind = kind, .puck = driver, .amount = amount, .unit = number, .word = word});
}

[[gnu::always_inline]] inline void detail::Car::set_activity(VehicleState next) {
    state.fleet.note_change();
    activity = next;
    if (absence.value_or(next) == shown) return;
    const VehicleState before = std::exchange(shown, absence.value_or(next));
    state.split.move(static_cast<std::size_t>(before), static_cast<std::size_t>(shown));
    tell(ElementEvent::Kind::other, 1, state_names[static_cast<std::size_t>(shown)]);
}

}  // namespace pucksim
