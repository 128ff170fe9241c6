#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/flow/load.hpp>
#include <pucksim/flow/network.hpp>
#include <pucksim/model/detail/durations.hpp>
#include <pucksim/model/waiting_line.hpp>

namespace pucksim {

/// One of a Fleet. All of this can be read in a condition.
class Vehicle {
public:
    Vehicle(const Vehicle&) = delete;
    Vehicle& operator=(const Vehicle&) = delete;

    /// From 1.
    virtual int number() const = 0;
    /// Where it is, or else the end of the path that it is on or waits for.
    virtual Location location() const = 0;
    virtual bool moving() const = 0;
    /// The pucks whose loads are on board.
    virtual std::vector<Puck> loads() const = 0;
    /// Only for the fleet's `between_jobs`.
    void drive_to(Location destination, Site site = Site::here()) { run_errand(destination, site); }

protected:
    Vehicle() = default;
    ~Vehicle() = default;

private:
    virtual void run_errand(Location destination, Site site) = 0;
};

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

struct FleetOptions {
    int vehicles = 1;
    /// Where they start.
    Location home{};
    double speed = 1;
    /// The sum of the sizes of the loads that one can carry.
    int capacity = 1;
    /// For each load: a Random, a distribution, a function or a constant.
    detail::Durations load_time = 0;
    detail::Durations unload_time = 0;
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

/// Identical vehicles that carry loads over a Network by the shortest routes.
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

    int size() const;
    const Vehicle& vehicle(int number, Site site = Site::here()) const;
    /// The vehicles that a load could claim now.
    int free() const;
    /// The loads for which no vehicle is coming yet, those for which one is, and those that are on one.
    std::int64_t ready() const;
    std::int64_t claimed() const;
    std::int64_t on_board() const;
    std::int64_t delivered() const;
    /// From the call to the start of loading.
    Waits waits() const;
    /// The time spent in fetching, loading, carrying and unloading, over all but that in `between_jobs`.
    double utilisation() const;

    std::vector<Puck> holders() const override;
    bool may_free_itself() const override { return free() > 0; }
    std::vector<PuckGroup> groups() const override;

private:
    struct Car;
    struct Trip;
    struct Pickup;
    struct State;

    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
