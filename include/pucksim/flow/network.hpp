#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

class Resource;

namespace detail {
class RoadMap;
}

/// A point of a Network, cheap to copy. It is valid for as long as the network or a fleet on it exists.
class Location {
public:
    Location() = default;

    /// Empty for a default location.
    std::string name() const;
    bool operator==(const Location&) const = default;

private:
    friend class detail::RoadMap;

    Location(const detail::RoadMap& map, std::size_t index) : map_(&map), index_(index) {}

    const detail::RoadMap* map_ = nullptr;
    std::size_t index_ = 0;
};

/// Coordinates, in the same unit as lengths, with `y` growing northward.
struct MapPoint {
    double x = 0;
    double y = 0;
};

struct LocationOptions {
    /// A vehicle needs a unit of this resource while it stops here, unless it is idle or off shift.
    Resource* zone = nullptr;
    std::optional<MapPoint> at{};
};

struct PathOptions {
    bool one_way = false;
    /// The most vehicles on the path at once, in both directions together. Unlimited by default.
    std::optional<int> capacity{};
    /// A vehicle needs a unit of this resource to be on the path, and keeps it from one part of the zone to the next.
    Resource* zone = nullptr;
    double speed_limit = std::numeric_limits<double>::infinity();
    /// The path's bends, in order from its start.
    std::vector<MapPoint> via{};
};

/// A network as plain data, such as `read_network` and `read_distances` give.
struct NetworkPlan {
    struct Place {
        std::string name;
        LocationOptions options{};
    };
    struct Path {
        /// Indices into `places`.
        std::size_t from;
        std::size_t to;
        /// A length that is left out is measured from the coordinates.
        std::optional<double> length{};
        PathOptions options{};
    };

    std::vector<Place> places{};
    std::vector<Path> paths{};
    /// A from-to matrix, in place of paths: a trip is as long as `distances[from][to]`, even where a detour is shorter.
    /// Infinity means that there is no such trip.
    std::vector<std::vector<double>> distances{};
    /// In the result of `Network::plan()`, the network's name.
    std::string name{};
};

/// Locations and the paths between them. Add them all before making the fleets that use the network.
class Network {
public:
    Network(Simulation& simulation, std::string name, const NetworkPlan& plan = {}, Site site = Site::here());

    Location add_location(std::string name, LocationOptions options = {}, Site site = Site::here());
    /// A path with a capacity is in the report, as the resource "FROM - TO".
    void add_path(Location from, Location to, double length, PathOptions options = {}, Site site = Site::here());
    /// Adds a path whose length is measured from the coordinates of its ends and its bends.
    void add_path(Location from, Location to, PathOptions options = {}, Site site = Site::here());

    /// It is an error unless exactly one location has this name.
    Location location(const std::string& name, Site site = Site::here()) const;
    /// The length of the shortest route, or the cell of a from-to matrix. It is infinity if there is no route.
    double distance(Location from, Location to, Site site = Site::here()) const;
    /// The network as plain data, with the length of every path filled in.
    const NetworkPlan& plan() const;

private:
    friend class Fleet;

    std::shared_ptr<detail::RoadMap> map_;
};

}  // namespace pucksim
