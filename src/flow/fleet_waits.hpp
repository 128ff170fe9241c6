#pragma once

// What loads and drivers wait for at a fleet, and a load's time on a vehicle.

#include <boost/intrusive/set.hpp>
#include <list>

#include <pucksim/flow/fleet.hpp>

#include "bookkeeping.hpp"
#include "candidates.hpp"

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
    detail::VehicleImpl* vehicle = nullptr;
    /// Its place in the vehicle's `trips`.
    std::list<Trip*>::iterator seat;
    /// Null unless the load's puck waits to be unloaded.
    LineWait* ride = nullptr;
    bool unloaded = false;
};

/// A load's wait for a vehicle. The load is a candidate for dispatch until a vehicle is coming for it.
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
    /// The first size class whose vehicles can carry the load.
    std::size_t size_class = 0;
    detail::VehicleImpl* vehicle = nullptr;
    detail::Candidates<Pickup>::Listing listing;
};

/// A puck's wait for a vehicle to drive.
struct Fleet::DriverWait final : LineWait {
    DriverWait(State& owner, detail::VehicleImpl* only, VehicleHold& result);

    std::string describe() const override;
    void list_obstacles(Obstacles& obstacles) const override;
    void look_again() override;

    State& state;
    /// Null if any vehicle will do.
    detail::VehicleImpl* wanted;
    VehicleHold& hold;
};

}  // namespace pucksim
