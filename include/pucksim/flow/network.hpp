#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

class Resource;

namespace detail {
class RoadMap;
}

/// A point of a Network, cheap to copy. It is good for as long as the network or a fleet on it exists.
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

struct LocationOptions {
    /// A vehicle needs a unit of this while it stops here for anything but to stand idle.
    Resource* zone = nullptr;
};

struct PathOptions {
    bool one_way = false;
    /// The most vehicles on it at once, in both directions together. Unlimited by default.
    std::optional<int> capacity{};
    /// A vehicle needs a unit of this to be on the path, and keeps it from one part of the zone to the next.
    Resource* zone = nullptr;
};

/// Locations and the paths between them. Complete it before making the fleets that share it.
class Network {
public:
    Network(Simulation& simulation, std::string name);

    Location add_location(std::string name, LocationOptions options = {}, Site site = Site::here());
    /// A path with a capacity is in the report, as the resource "FROM - TO".
    void add_path(Location from, Location to, double length, PathOptions options = {}, Site site = Site::here());

    /// By the shortest route. Infinity if there is none.
    double distance(Location from, Location to, Site site = Site::here()) const;

private:
    friend class Fleet;

    std::shared_ptr<detail::RoadMap> map_;
};

}  // namespace pucksim
