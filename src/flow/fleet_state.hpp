#pragma once

#include <deque>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "vehicle_impl.hpp"

namespace pucksim {

/// Listens to a resource that can stop vehicles. A listener must not change the model, so `on_event` only schedules
/// this Action, and `fire` updates the vehicles.
class Fleet::ResourceWatch : protected ElementListener, protected Action {
protected:
    ResourceWatch(State& state, Resource& resource);

    void on_record(double, Time) override {}
    void on_reset() override {}
    Site site() const override;

    State& state_;
};

/// Gives vehicles rosters and failures, by means of a hidden resource that has one unit for each vehicle.
class Fleet::Availability final : ResourceWatch {
    struct Units;

public:
    explicit Availability(State& state);
    ~Availability() override;

    Resource& units() const;
    /// Whether a vehicle that is off shift or broken will come back by itself.
    bool expects_return(Prospects& prospects) const;

    /// How many vehicles are off shift or broken.
    int unavailable = 0;

private:
    Availability(State& state, std::unique_ptr<Units> units);
    void check_on_duty(int vehicles) const;
    void on_event(const ElementEvent& event) override;
    void fire() override;
    std::string describe() const override;

    std::unique_ptr<Units> units_;
    /// The numbers of the vehicles that have yet to be updated.
    std::vector<int> changed_;
    int on_shift_;
};

/// Stops the vehicles in a zone while they are evicted from it, and starts them again afterwards.
class Fleet::ZoneWatch final : ResourceWatch {
public:
    ZoneWatch(State& state, Resource& zone);

private:
    void on_event(const ElementEvent& event) override;
    void fire() override;
    std::string describe() const override;
};

struct Fleet::State {
    using VehicleImpl = detail::VehicleImpl;

    /// The vehicles of one capacity, and the loads that are too large for all smaller ones.
    struct SizeClass {
        SizeClass(double most, std::size_t locations)
            : capacity(most), free_vehicles(locations), ready_loads(locations) {}

        double capacity;
        detail::Candidates<VehicleImpl> free_vehicles;
        detail::Candidates<Pickup> ready_loads;
    };

    State(Fleet& owner, std::shared_ptr<detail::RoadMap> roads, FleetOptions settings);
    void add_vehicles(const VehicleOptions& of_type);
    void sort_vehicles_by_size();
    void watch_zones();

    VehicleImpl& vehicle_numbered(int number, Site site);
    /// Returns the index of a location at which vehicles are to stop. Throws unless there are routes from home to it
    /// and back, which ensures a route between any two stops.
    std::size_t stop_at(Location location, Site site);
    void check_route(std::size_t from, std::size_t to, const char* whose, Site site) const;
    std::size_t parking_near(std::size_t location);

    // Matching vehicles with work: fleet_dispatch.cpp.
    detail::Candidates<VehicleImpl>& list_of(const VehicleImpl& vehicle) const {
        return sizes[vehicle.size_class]->free_vehicles;
    }
    detail::Candidates<Pickup>& list_of(const Pickup& pickup) const { return sizes[pickup.size_class]->ready_loads; }
    /// The best vehicle or load of these size classes by the fleet's rule of dispatch, or null.
    template <class Candidate, class Cost, class FindRoutes>
    Candidate* choose(detail::Candidates<Candidate> SizeClass::*list, std::span<const std::unique_ptr<SizeClass>> among,
                      std::size_t origin, Cost cost_of, FindRoutes find_routes) const;
    double cost(const VehicleImpl& vehicle, const Pickup& pickup) const;
    void find_vehicle_for(Pickup& pickup);
    VehicleImpl* longest_free() const;
    void find_work_for(VehicleImpl& vehicle);
    DriverWait* first_driver_for(const VehicleImpl& vehicle) const;
    /// The first unclaimed load at the vehicle's location, if the vehicle can take it as well.
    Pickup* load_to_add(const VehicleImpl& vehicle) const;
    void match(VehicleImpl& vehicle, Pickup& pickup);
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
    /// By location. Each entry is worked out when it is first needed.
    std::vector<std::optional<std::size_t>> nearest_parking;
    /// The fleet is being destroyed.
    bool closing = false;
    /// Null unless the fleet has a roster, or its units have been asked for.
    std::unique_ptr<Availability> availability;
    std::list<ZoneWatch> zone_watches;
    std::deque<detail::VehicleType> types;
    std::deque<VehicleImpl> vehicles;
    /// The smallest first.
    std::vector<std::unique_ptr<SizeClass>> sizes;
    /// Puts the free vehicles in the order in which they came free.
    std::int64_t times_freed = 0;

    std::int64_t claimed = 0;
    /// How many pucks wait for a vehicle to drive, and the list of those for which any vehicle will do.
    std::int64_t waiting_driver_count = 0;
    RankedList<Waiter> waiting_drivers;
    CountAccumulator<> delivered{fleet};
    CountAccumulator<double> cargo_delivered{fleet};
    CountAccumulator<double> distance{fleet};
    /// The line of loads. Waiting drivers count in its statistics too, but are kept in the lists `waiting_drivers`.
    detail::OrderedLine pickups;
    detail::Riders riders;
    detail::Contents contents;
    detail::TimeSplit split;
};

template <class T>
T detail::VehicleImpl::read(T value) const {
    return state.fleet.read(std::move(value));
}

[[gnu::always_inline]] inline void detail::VehicleImpl::announce(ElementEvent::Kind kind, double amount,
                                                                 std::string_view word) const {
    if (!state.fleet.is_quiet())
        state.fleet.announce({.kind = kind, .puck = driver, .amount = amount, .unit = number, .word = word});
}

[[gnu::always_inline]] inline void detail::VehicleImpl::set_activity(VehicleState next) {
    state.fleet.note_change();
    activity = next;
    if (absence.value_or(next) == shown) return;
    const VehicleState before = std::exchange(shown, absence.value_or(next));
    state.split.move(static_cast<std::size_t>(before), static_cast<std::size_t>(shown));
    announce(ElementEvent::Kind::other, 1, state_names[static_cast<std::size_t>(shown)]);
}

}  // namespace pucksim
