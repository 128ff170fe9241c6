#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/flow/network.hpp>
#include <pucksim/model/resource.hpp>

namespace pucksim::detail {

/// What a Network and its fleets share. Locations are numbered from 0.
class RoadMap {
public:
    static constexpr std::int64_t no_route = std::numeric_limits<std::int64_t>::max();

    /// One direction of a path. Lengths are in the same exact fractions as times, so that equal routes tie.
    struct Leg {
        std::size_t to;
        std::int64_t length;
        /// Each is null if it sets no limit.
        Resource* zone;
        Resource* lane;
    };
    /// The shortest routes between one location and all others.
    struct Routes {
        std::vector<std::int64_t> distances;
        /// Those with a route.
        std::vector<std::uint32_t> nearest_first;
        /// For routes to the location: which leg to take from each other, from 1, once that has been needed.
        std::vector<std::uint32_t> first_legs;
    };

    RoadMap(Simulation& simulation, std::string name);
    ~RoadMap();

    Location add_location(std::string name, LocationOptions options, Site site);
    void add_path(Location from, Location to, double length, PathOptions options, Site site);
    void freeze() { frozen_ = true; }

    std::size_t size() const { return junctions_.size(); }
    /// Throws if the location is not of this network.
    std::size_t index_of(Location location, Site site) const;
    Location location(std::size_t index) const { return {*this, index}; }
    const std::string& name_of(std::size_t index) const { return junctions_[index].name; }
    Resource* zone_of(std::size_t index) const { return junctions_[index].zone; }

    /// Each is worked out when it is first needed.
    const Routes& routes_from(std::size_t origin) { return routes(origin, !has_one_way_paths_); }
    const Routes& routes_to(std::size_t destination) { return routes(destination, true); }
    /// Among equal routes, the one whose path was added first.
    const Leg& first_leg(std::size_t from, std::size_t to);

private:
    struct Junction {
        std::string name;
        Resource* zone;
        std::vector<Leg> legs{};
        Routes outward{};
        Routes inward{};
    };

    struct Graph;

    Routes& routes(std::size_t end, bool inward) {
        Routes& known = inward ? junctions_[end].inward : junctions_[end].outward;
        if (known.distances.empty()) known = find_routes(end, inward);
        return known;
    }
    Routes find_routes(std::size_t end, bool inward);
    void begin_change(Site site);
    std::string label() const { return "network '" + name_ + "'"; }

    Simulation& simulation_;
    std::string name_;
    std::vector<Junction> junctions_;
    std::deque<Resource> lanes_;
    double total_length_ = 0;
    /// Each is made with the first routes in its direction.
    std::unique_ptr<Graph> outward_graph_;
    std::unique_ptr<Graph> inward_graph_;
    bool has_one_way_paths_ = false;
    bool frozen_ = false;
};

}  // namespace pucksim::detail
