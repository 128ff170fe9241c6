#pragma once

#include <array>
#include <list>
#include <optional>

#include "fleet_waits.hpp"
#include "road_map.hpp"

namespace pucksim::detail {

/// In the order of VehicleState.
constexpr std::array<std::string_view, 10> state_names{"idle",    "fetching",     "handling", "carrying", "blocked",
                                                       "parking", "between jobs", "standing", "broken",   "off shift"};

/// A VehicleOptions in which whatever was left out has been filled in from the FleetOptions.
struct VehicleType {
    std::string name;
    double capacity;
    /// Index 0 is for an empty vehicle, and index 1 for a loaded one.
    std::array<double, 2> speed;
    std::array<double, 2> use;
};

/// The state and the behaviour behind a Vehicle.
///
/// The "driver" is the puck in which the vehicle's time passes. It is either a puck of the model that has a
/// VehicleHold, or a puck that the fleet spawns, which lives only while the vehicle has something to do. A "step" is
/// the drive along one path, or one loading or unloading. All state is kept here and none on the driver's stack, so
/// that another puck can take over at any moment.
struct VehicleImpl {
    using enum VehicleState;
    using Leg = RoadMap::Leg;

    /// Fires at the times that no puck waits for: when the tank runs dry, and when an unattended step ends.
    struct Alarm final : Action {
        explicit Alarm(VehicleImpl& owner);
        void fire() override { vehicle.on_alarm(); }
        std::string describe() const override;
        Puck puck() const override { return vehicle.driver; }
        Site site() const override { return vehicle.driver.site(); }

        VehicleImpl& vehicle;
    };

    VehicleImpl(Fleet::State& owner, const VehicleType& of_type, int ordinal, std::size_t home)
        : state(owner), type(of_type), number(ordinal), at(home), left_from(home) {}

    // Driven by the fleet's puck: vehicle_work.cpp.

    /// Spawns the fleet's puck, unless the vehicle has a driver.
    void wake();
    void drive();
    /// Returns false when there is nothing more to do.
    bool take_step();
    void finish_job();
    void load(Fleet::Pickup& pickup);
    void unload(Fleet::Trip& trip);
    /// Lets another vehicle fetch the load that this one was fetching.
    void give_up_claim();
    bool wants_work() const { return !listing.listed && !is_unavailable && hold == nullptr; }

    // Driven by a puck of the model: vehicle.cpp.

    void lend_to(VehicleHold& borrower, Puck puck);
    /// Makes the active puck the driver. If the vehicle is on its way to park, this waits for the next location.
    void change_driver(Site site);
    void return_to_fleet();
    void detach_hold();
    void announce_holder(ElementEvent::Kind kind, Puck from = {}) const;
    /// For a command that an exception has ended. The vehicle finishes its present step, and begins no other.
    void abandon_command();
    /// Whether the driver is running the model's code, and so is not waiting for a step to end.
    bool is_unattended() const { return !caller && (is_between_jobs || (hold != nullptr && !has_fleet_driver)); }
    /// Runs `drive_to`, `load` or `unload` for the active puck. `allowed_between_jobs` allows a call from
    /// `between_jobs`.
    template <class Command>
    void run_command(Command command, bool allowed_between_jobs, Site site);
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
    /// Completes any step during which an earlier driver was interrupted or cancelled.
    void finish_interrupted_step(Site site) {
        if (is_in_step || next_leg != nullptr) [[unlikely]]
            resume_step(site);
    }
    void resume_step(Site site);
    /// Drives along the first path of the route to `destination`.
    void travel_towards(std::size_t destination, VehicleState purpose, Site site);
    void drive_next_leg(Site site);
    double ask_for_speed(double length, double speed) const;
    /// Returns false if there was no zone to enter. Otherwise time may have passed, and the caller must plan again.
    bool enter_zone_here(Site site);
    void move_into(Resource* next_zone, Resource* next_lane, Site site);
    Hold wait_for_room(Resource* place, Site site);
    void handle(bool is_loading, Site site);
    inline void begin_step(Time length);
    inline void end_step(Site site);
    double tank_tolerance() const;
    void check_tank(Site site) const;
    void set_tank_rate() const;
    void set_alarm(bool watches_tank = true);
    void on_alarm();
    /// Leaves the path. The vehicle stays in the zone of its location, unless the reason is `idle`.
    void stop_for(VehicleState reason);
    inline void set_activity(VehicleState next);
    void set_under_way(bool now_under_way) {
        is_under_way = now_under_way;
        if (is_moving != (is_under_way && !stalled_since)) start_or_stop();
    }
    void start_or_stop();
    inline void announce(ElementEvent::Kind kind, double amount = 1, std::string_view word = {}) const;
    Time time_left() const;

    // Shifts, failures and closed zones: fleet_availability.cpp.

    /// Returns false if the vehicle had its unit already. Otherwise time may have passed, and the caller must plan
    /// again. `for_job` counts a piece of work, for failures that go by a count.
    bool seize_unit(bool for_job, Site site);
    void release_unit();
    /// Stops or starts the vehicle, and updates its state, after its unit or its zone may have changed.
    void update_availability();
    bool is_on_overtime_empty() const;
    bool is_driver_between_tasks() const;

    /// What the model sees.
    Vehicle view{this};
    Fleet::State& state;
    const VehicleType& type;
    int number;
    std::size_t size_class = 0;
    /// The name of the fleet's puck. Null until the first such puck is spawned.
    const char* driver_name = nullptr;
    /// The vehicle's location, or the end of the path that it is on or waits for.
    std::size_t at;
    Puck driver;
    /// The state that is `shown` to the model and in the report is the `absence` if there is one, or else the
    /// `activity`.
    VehicleState activity = idle;
    VehicleState shown = idle;
    std::optional<VehicleState> absence;
    /// A vehicle that has broken down on a path is under way, but not moving.
    bool is_under_way = false;
    bool is_moving = false;
    /// The vehicle has loaded or unloaded at this location, and has not left yet.
    bool at_stop = false;
    /// The vehicle has been loaded since `between_jobs` last ran.
    bool has_worked = false;
    /// The driver is inside the option `between_jobs`.
    bool is_between_jobs = false;
    bool is_in_step = false;
    Time busy_until;
    /// A path is the `next_leg` while the vehicle waits to enter it, and the `leg` while the vehicle is on it.
    const Leg* next_leg = nullptr;
    const Leg* leg = nullptr;
    std::size_t left_from;
    Time leg_time;
    VehicleState leg_purpose = idle;
    Hold zone;
    /// On a path of limited capacity.
    Hold lane;
    std::unique_ptr<RateLevel> tank;
    /// The part of the tank's shortfall that comes from rounding on earlier paths.
    double forgiven_shortfall = 0;
    Alarm alarm{*this};

    /// The load that the vehicle is fetching.
    Fleet::Pickup* claim = nullptr;
    /// The loads on board, in order of loading and in order of destination.
    std::list<Fleet::Trip*> trips;
    boost::intrusive::multiset<Fleet::Trip, boost::intrusive::key_of_value<Fleet::Trip::Destination>> deliveries;
    double cargo = 0;
    /// The load that is being unloaded, until it has left, and the driver's wait for that.
    Fleet::Trip* leaving = nullptr;
    Wait* hand_over = nullptr;
    /// Listed while the vehicle is free for dispatch.
    Candidates<VehicleImpl>::Listing listing;

    /// Null unless a puck of the model has the vehicle. That `holder` becomes the driver once the fleet's puck has
    /// ended.
    VehicleHold* hold = nullptr;
    Puck holder;
    bool has_fleet_driver = false;
    /// The puck that is inside `drive_to`, `load` or `unload`, if any.
    Puck caller;
    /// The pucks that wait for this vehicle by its number.
    RankedList<Waiter> waiting_drivers;

    /// The vehicle's unit of Fleet::Availability, which it holds while it works. A failure preempts this hold, which
    /// pauses the driver's `wait_for`.
    Hold unit;
    bool waits_for_unit = false;
    /// Off shift or broken, so that the vehicle takes no new work.
    bool is_unavailable = false;
    /// Set while a failure or a closed zone has paused the driver.
    std::optional<Time> stalled_since;
};

}  // namespace pucksim::detail
