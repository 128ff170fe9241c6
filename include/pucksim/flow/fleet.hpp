#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/flow/vehicle.hpp>
#include <pucksim/model/detail/durations.hpp>
#include <pucksim/model/roster.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

namespace detail {

/// Any Durations, or a function of the vehicle.
class HandlingTimes {
public:
    using Next = std::function<Time(const Vehicle&, Site)>;

    template <std::convertible_to<Durations> Times>
    HandlingTimes(Times times) : same_for_all(std::move(times)) {}
    template <class Function>
    requires(!std::convertible_to<Function, Durations> && std::invocable<Function&, const Vehicle&>)
        HandlingTimes(Function function)
        : by_vehicle([function](const Vehicle& vehicle, Site site) mutable {
              return Delay{function(vehicle), site}.time();
          }) {}

    Durations same_for_all = 0;
    Next by_vehicle;
};

}  // namespace detail

/// How vehicles and loads are matched.
class Dispatch {
public:
    /// A load that is ready for a vehicle.
    struct Request {
        Puck puck;
        const Load& load;
        Location from;
        Location to;
        Time since;
    };
    using Cost = std::function<double(const Vehicle&, const Request&)>;

    Dispatch() = default;

    /// A load claims the nearest free vehicle, and a vehicle that comes free the nearest load. The default.
    static Dispatch nearest() { return {}; }
    /// A load claims the vehicle that has been free longest, and a vehicle the first load in line.
    static Dispatch longest_waiting() { return {false, nullptr}; }
    /// Each claims the other of the lowest cost, and never one of infinite cost. `cost` may only read the model.
    static Dispatch by_cost(Cost cost) { return {false, std::move(cost)}; }

private:
    friend class Fleet;

    Dispatch(bool by_distance, Cost cost) : by_distance_(by_distance), cost_(std::move(cost)) {}

    bool by_distance_ = true;
    Cost cost_;
};

/// A battery or a fuel tank for each vehicle, which starts full. To drive it dry is an error.
struct TankOptions {
    double capacity = 0;
    /// What the vehicle uses for each unit of time that it moves, and the same with a cargo if that differs.
    double use = 0;
    std::optional<double> loaded_use{};
    /// In the report, where the vehicle's number follows it. By default it is the fleet's name and "tank".
    std::string name{};
};

/// One type of vehicle in a mixed fleet. What it leaves out is as in the FleetOptions.
struct VehicleOptions {
    std::string name{};
    int vehicles = 1;
    std::optional<double> capacity{};
    /// Also with a cargo, unless it has a `loaded_speed` of its own.
    std::optional<double> speed{};
    std::optional<double> loaded_speed{};
    std::optional<TankOptions> tank{};
};

/// A path that a vehicle is about to drive along.
struct RoadAhead {
    Location from;
    Location to;
    double length;
    /// The vehicle's, empty or loaded, within the path's limit.
    double speed;
};

struct FleetOptions {
    int vehicles = 1;
    /// In place of `vehicles`, for a mixed fleet. Its vehicles are numbered in this order.
    std::vector<VehicleOptions> types{};
    /// Where they start.
    Location home{};
    double speed = 1;
    std::optional<double> loaded_speed{};
    /// Gives the speed for one path, where it depends on more than these and the path's limit. It may not wait.
    std::function<double(const Vehicle&, const RoadAhead&)> speed_on{};
    /// The most cargo, or the sum of the sizes of the loads, that one can carry.
    int capacity = 1;
    /// For each load: a Random, a distribution, a constant, or a function. That may take the `const Vehicle&`, which is
    /// then at the place and has the load on board.
    detail::HandlingTimes load_time = 0;
    detail::HandlingTimes unload_time = 0;
    std::optional<TankOptions> tank{};
    /// With n units on duty, the first n vehicles are. Under `Cut::evict` a vehicle stops at the next location.
    DutyRoster roster{};
    Dispatch dispatch{};
    /// Of the line of loads.
    Discipline discipline{};
    /// A vehicle with no work heads for the nearest of these. With none, it stays where it is.
    std::vector<Location> parking{};
    /// Runs in the vehicle's puck each time it has become empty, before it takes other work. It may wait and drive.
    std::function<void(Vehicle&)> between_jobs{};
    /// A hook for when a vehicle starts or stops moving. It may change the model, but not wait.
    std::function<void(const Vehicle&)> on_motion{};
};

/// Vehicles that take the shortest routes over a Network. Loads call them, or pucks drive them.
class Fleet : public Element {
public:
    Fleet(Simulation& simulation, std::string name, const Network& network, FleetOptions options,
          Site site = Site::here());
    ~Fleet() override;

    /// Waits for a vehicle, and is loaded, driven and unloaded. The vehicle then waits until the load moves on.
    void carry(Load& load, Location from, Location to, Site site = Site::here()) {
        static_cast<void>(try_carry_for({Time::never(), site}, load, from, to));
    }
    /// False if the loading did not begin in time.
    [[nodiscard]] bool try_carry_for(Delay patience, Load& load, Location from, Location to);

    /// Waits for a vehicle that the puck is to drive itself: any, or the one with this number, from 1.
    VehicleHold seize(std::optional<int> number = {}, Site site = Site::here()) {
        return try_seize_for({Time::never(), site}, number);
    }
    /// The hold tests false if the patience ran out.
    VehicleHold try_seize_for(Delay patience, std::optional<int> number = {});

    /// The vehicles as the units of a resource, for a `Breakdowns`, an `Outage` or `set_capacity`. Do not seize it.
    Resource& units(Site site = Site::here());

    const NetworkPlan& network() const;
    int size() const;
    const Vehicle& vehicle(int number, Site site = Site::here()) const;
    /// The vehicles that a load could claim now.
    int free() const;
    /// The loads for which no vehicle is coming yet, those for which one is, and those that are on one.
    std::int64_t ready() const;
    std::int64_t claimed() const;
    std::int64_t on_board() const;
    std::int64_t delivered() const;
    /// The sum of the amounts, and of the sizes of the loads, that have been unloaded, and that for each unit of time.
    double cargo_delivered() const;
    double cargo_rate() const;
    /// From the call to the start of loading, or until a puck has its vehicle.
    Waits waits() const;
    /// The time spent in fetching, loading, carrying and unloading, over all but that off shift or in `between_jobs`.
    double utilisation() const;

    std::vector<Puck> holders() const override;
    bool may_free_itself() const override;
    bool changes_by_itself() const override;
    void list_prospects(Prospects& prospects) const override;
    bool imagine(Prospects& prospects, const std::function<bool()>& helps) override;
    std::vector<TimeRatio> time_ratios() const override;
    std::vector<PuckGroup> groups() const override;

private:
    friend struct detail::Car;
    struct Trip;
    struct Pickup;
    struct Hire;
    class Duty;
    class ZoneWatch;
    struct State;

    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
