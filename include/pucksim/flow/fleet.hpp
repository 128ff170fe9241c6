#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/flow/detail/handling_times.hpp>
#include <pucksim/flow/load.hpp>
#include <pucksim/flow/vehicle.hpp>
#include <pucksim/model/roster.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// How vehicles and loads are matched.
class Dispatch {
public:
    /// A load that waits for a vehicle.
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
    /// A load claims the vehicle of the lowest cost, and a vehicle claims the load of the lowest cost. An infinite cost
    /// forbids the pair. `cost` may only read the model.
    static Dispatch by_cost(Cost cost) { return {false, std::move(cost)}; }

private:
    friend class Fleet;

    Dispatch(bool by_distance, Cost cost) : by_distance_(by_distance), cost_(std::move(cost)) {}

    bool by_distance_ = true;
    Cost cost_;
};

/// A battery or a fuel tank for each vehicle, which starts full. Running dry ends the run with an error.
struct TankOptions {
    double capacity = 0;
    /// What the vehicle uses for each unit of time that it moves. `loaded_use` replaces `use` while it has a cargo.
    double use = 0;
    std::optional<double> loaded_use{};
    /// The name in the report, before the vehicle's number. By default it is the fleet's name and "tank".
    std::string name{};
};

/// One type of vehicle in a mixed fleet. An option that is left out is taken from the FleetOptions.
struct VehicleOptions {
    std::string name{};
    int vehicles = 1;
    std::optional<double> capacity{};
    /// This is the speed with a cargo too, unless the type has its own `loaded_speed`.
    std::optional<double> speed{};
    std::optional<double> loaded_speed{};
    std::optional<TankOptions> tank{};
};

/// A path that a vehicle is about to drive along.
struct RoadAhead {
    Location from;
    Location to;
    double length;
    /// The vehicle's speed, empty or loaded, or the path's `speed_limit` if that is lower.
    double speed;
};

struct FleetOptions {
    int vehicles = 1;
    /// For a mixed fleet, give this in place of `vehicles`. The vehicles are numbered in this order.
    std::vector<VehicleOptions> types{};
    /// Where the vehicles start.
    Location home{};
    double speed = 1;
    std::optional<double> loaded_speed{};
    /// Returns the speed for one path, for a speed that depends on gradients, weights or weather. It must not wait.
    std::function<double(const Vehicle&, const RoadAhead&)> speed_on{};
    /// The most cargo, or the sum of the sizes of the loads, that one vehicle can carry.
    int capacity = 1;
    /// The time for each load: a Random, a distribution, a constant or a function. The function may take the
    /// `const Vehicle&`, which is then at the place and has the load on board.
    detail::HandlingTimes load_time = 0;
    detail::HandlingTimes unload_time = 0;
    std::optional<TankOptions> tank{};
    /// While n units are on duty, the first n vehicles are on shift. Under `Cut::evict` a vehicle whose shift ends
    /// stops at the next location.
    DutyRoster roster{};
    Dispatch dispatch{};
    /// The order of the line of waiting loads and drivers.
    Discipline discipline{};
    /// A vehicle with no work heads for the nearest of these. If there are none, it stays where it is.
    std::vector<Location> parking{};
    /// Runs in the vehicle's puck each time the vehicle has become empty, before it takes other work. The function may
    /// wait, and may call `drive_to`.
    std::function<void(Vehicle&)> between_jobs{};
    /// Called when a vehicle starts or stops moving. It may change the model, but must not wait.
    std::function<void(const Vehicle&)> on_motion{};
};

/// Vehicles that take the shortest routes over a Network. A load calls a vehicle with `carry`, or a puck takes one with
/// `seize` and drives it.
class Fleet : public Element {
public:
    Fleet(Simulation& simulation, std::string name, const Network& network, FleetOptions options,
          Site site = Site::here());
    ~Fleet() override;

    /// Returns when a vehicle has fetched the load and unloaded it at `to`. The vehicle then waits until the load moves
    /// on.
    void carry(Load& load, Location from, Location to, Site site = Site::here()) {
        static_cast<void>(try_carry_for({Time::never(), site}, load, from, to));
    }
    /// Returns false if the loading did not begin in time.
    [[nodiscard]] bool try_carry_for(Delay patience, Load& load, Location from, Location to);

    /// Waits for a vehicle that the puck is to drive itself: any vehicle, or the one with this number, from 1.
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
    /// How many loads have no vehicle coming yet, how many have one coming, and how many are on a vehicle.
    std::int64_t ready() const;
    std::int64_t claimed() const;
    std::int64_t on_board() const;
    std::int64_t delivered() const;
    /// The total cargo that has been unloaded, in which a Load counts as its size, and that total per unit of time.
    double cargo_delivered() const;
    double cargo_rate() const;
    /// The waits from a call of `carry` to the start of loading, and from a call of `seize` until a vehicle is given.
    Waits waits() const;
    /// The share of time spent fetching, loading, carrying and unloading. Time off shift or in `between_jobs` does not
    /// count.
    double utilisation() const;

    std::vector<Puck> holders() const override;
    bool may_free_itself() const override;
    bool changes_by_itself() const override;
    void list_prospects(Prospects& prospects) const override;
    bool imagine(Prospects& prospects, const std::function<bool()>& helps) override;
    std::vector<TimeRatio> time_ratios() const override;
    std::vector<PuckGroup> groups() const override;

private:
    friend struct detail::VehicleImpl;
    struct Trip;
    struct Pickup;
    struct DriverWait;
    class ResourceWatch;
    class Availability;
    class ZoneWatch;
    struct State;

    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
