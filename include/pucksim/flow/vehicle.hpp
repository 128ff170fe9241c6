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
struct Car;
}

enum class VehicleState : std::uint8_t {
    idle,
    fetching,  ///< Driving empty to its work.
    handling,
    carrying,
    blocked,
    parking,
    between_jobs,
    standing,  ///< Held by a puck that is doing something else, such as waiting for a shovel.
    broken,
    off_shift,
};
std::string_view to_string(VehicleState state);

/// One of a Fleet.
class Vehicle {
public:
    /// For drawing it. The numbers are indices into the fleet's NetworkPlan.
    struct Position {
        /// They are the same unless it is on its way.
        std::size_t from;
        std::size_t to;
        std::optional<std::size_t> path{};
        /// How much of the way is behind it, and for how long it has yet to drive.
        double share = 0;
        Time time_left{};
    };

    Vehicle(const Vehicle&) = delete;
    Vehicle& operator=(const Vehicle&) = delete;

    /// For the puck that holds it, and for the fleet's `between_jobs`.
    void drive_to(Location destination, Site site = Site::here());
    /// For the puck that holds it. They take the fleet's `load_time` and `unload_time`. Without an amount it is filled.
    void load(std::optional<double> amount = {}, Site site = Site::here());
    void unload(Site site = Site::here());

    /// From 1.
    int number() const;
    /// The name of its type, if the fleet has `types`.
    const std::string& type() const;
    double capacity() const;
    bool has_tank() const;
    RateLevel& tank(Site site = Site::here()) const;

    // These can be read in a condition.

    /// Where it is, or else the end of the path that it is on or waits for.
    Location location() const;
    bool moving() const;
    VehicleState state() const;
    /// The amount that it has loaded, or the sum of the sizes of its loads.
    double cargo() const;
    /// The pucks whose loads are on board.
    std::vector<Puck> loads() const;
    /// A default handle while it has nothing to do.
    Puck driver() const;

    Position position(Site site = Site::here()) const;

protected:
    explicit Vehicle(detail::Car* car) : car_(car) {}
    ~Vehicle() = default;

    /// Null only in a hold that has no vehicle.
    detail::Car* car_;

private:
    friend struct detail::Car;

    detail::Car& car(Site site = {}) const;
};

/// A vehicle that a puck drives itself, from `Fleet::seize`. It goes back to the fleet, empty, when this is destroyed.
/// It can be moved to another puck, which then drives.
class [[nodiscard]] VehicleHold final : public Vehicle {
public:
    VehicleHold() : Vehicle(nullptr) {}
    VehicleHold(VehicleHold&& other) noexcept : VehicleHold() { *this = std::move(other); }
    VehicleHold& operator=(VehicleHold&& other) noexcept;
    ~VehicleHold() { release(); }

    explicit operator bool() const& { return car_ != nullptr; }
    /// A hold that has no name would give its vehicle back at once.
    explicit operator bool() const&& = delete;
    /// Does nothing if it has no vehicle.
    void release();

private:
    friend struct detail::Car;
};

}  // namespace pucksim
