#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pucksim/flow/network.hpp>
#include <pucksim/flow/rate_level.hpp>

namespace pucksim {

namespace detail {
struct VehicleImpl;
}

enum class VehicleState : std::uint8_t {
    idle,
    fetching,  ///< Driving empty to its work.
    handling,  ///< Loading or unloading.
    carrying,
    blocked,  ///< Held up by a path or a zone, or by a load that has yet to move on.
    parking,  ///< Driving to a place to park.
    between_jobs,
    standing,  ///< Held by a puck that is doing something else, such as waiting for a shovel.
    broken,
    off_shift,
};
std::string_view to_string(VehicleState state);

/// One vehicle of a Fleet.
class Vehicle {
public:
    /// Exactly where a vehicle is, for drawing it. The numbers are indices into the fleet's NetworkPlan.
    struct Position {
        /// The ends of the path that the vehicle is on, or its location twice if it is not on a path.
        std::size_t from;
        std::size_t to;
        std::optional<std::size_t> path{};
        /// The share of the path that is behind the vehicle, and the driving time that the rest will take.
        double share = 0;
        Time time_left{};
    };

    Vehicle(const Vehicle&) = delete;
    Vehicle& operator=(const Vehicle&) = delete;

    /// Returns when the vehicle has arrived. Only the puck that holds the vehicle, or the fleet's `between_jobs`, may
    /// call this.
    void drive_to(Location destination, Site site = Site::here());
    /// `load` adds to the cargo, or with no amount fills the vehicle, and `unload` empties it. They take the fleet's
    /// `load_time` and `unload_time`. Only the puck that holds the vehicle may call them.
    void load(std::optional<double> amount = {}, Site site = Site::here());
    void unload(Site site = Site::here());

    /// Vehicles are numbered from 1.
    int number() const;
    /// The name of its type, if the fleet has `types`.
    const std::string& type() const;
    double capacity() const;
    bool has_tank() const;
    RateLevel& tank(Site site = Site::here()) const;

    // These can be read in a condition.

    /// Where the vehicle is, or else the end of the path that it is on or waits for.
    Location location() const;
    bool moving() const;
    VehicleState state() const;
    /// The amount that it has loaded, or the sum of the sizes of its loads.
    double cargo() const;
    /// The pucks whose loads are on board.
    std::vector<Puck> loads() const;
    /// The puck that drives the vehicle, or a default handle while the vehicle has nothing to do.
    Puck driver() const;

    /// This cannot be read in a condition.
    Position position(Site site = Site::here()) const;

protected:
    explicit Vehicle(detail::VehicleImpl* vehicle) : impl_(vehicle) {}
    ~Vehicle() = default;

    /// Null only in a hold that has no vehicle.
    detail::VehicleImpl* impl_;

private:
    friend struct detail::VehicleImpl;

    detail::VehicleImpl& impl(Site site = {}) const;
};

/// A vehicle that a puck drives itself, from `Fleet::seize`. The vehicle goes back to the fleet, empty, when the hold
/// is destroyed. A hold can be moved to another puck, which then drives.
class [[nodiscard]] VehicleHold final : public Vehicle {
public:
    VehicleHold() : Vehicle(nullptr) {}
    VehicleHold(VehicleHold&& other) noexcept : VehicleHold() { *this = std::move(other); }
    VehicleHold& operator=(VehicleHold&& other) noexcept;
    ~VehicleHold() { release(); }

    explicit operator bool() const& { return impl_ != nullptr; }
    /// Testing a temporary hold does not compile, because the hold would give its vehicle back at once.
    explicit operator bool() const&& = delete;
    /// Gives the vehicle back to the fleet. Does nothing if the hold has no vehicle.
    void release();

private:
    friend struct detail::VehicleImpl;
};

}  // namespace pucksim
