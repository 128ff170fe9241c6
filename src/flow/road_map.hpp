#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <pucksim/flow/network.hpp>
#include <pucksim/model/resource.hpp>

namespace pucksim::detail {

/// The locations, paths and routes that a Network shares with its fleets. Locations are numbered from 0.
class RoadMap {
public:
    static constexpr std::int64_t no_route = std::numeric_limits<std::int64_t>::max();

    /// One direction of a path. Lengths are in the same exact fractions as times, so that equal routes tie.
    struct Leg {
        std::size_t to;
        std::int64_t length;
        /// `lane` is the resource of a path of limited capacity. Either may be null.
        Resource* zone;
        Resource* lane;
        double speed_limit = std::numeric_limits<double>::infinity();
        std::size_t path = 0;
    };
    /// The shortest routes between one location and all others.
    struct Routes {
        std::vector<std::int64_t> distances;
        /// The locations that have a route, in order of distance.
        std::vector<std::uint32_t> nearest_first;
        /// For inward routes: the number, from 1, of the leg to take at each location. It is 0 until first needed.
        std::vector<std::uint32_t> first_legs;
    };

    RoadMap(Simulation& simulation, std::string name);
    ~RoadMap();

    Location add_location(std::string name, LocationOptions options, Site site);
    void add_path(NetworkPlan::Path path, Site site);
    void set_distances(const std::vector<std::vector<double>>& distances, Site site);
    void freeze() { frozen_ = true; }

    const NetworkPlan& plan() const { return plan_; }
    bool is_matrix() const { return !plan_.distances.empty(); }
    std::size_t size() const { return junctions_.size(); }
    /// Throws if the location is not of this network.
    std::size_t index_of(Location location, Site site) const;
    Location location(std::size_t index) const { return {*this, index}; }
    Location find(const std::string& name, Site site) const;
    const std::string& name_of(std::size_t index) const { return plan_.places[index].name; }
    Resource* zone_of(std::size_t index) const { return junctions_[index].zone; }

    /// Routes are worked out when they are first needed, and then kept.
    const Routes& routes_from(std::size_t origin) { return routes(origin, !has_one_way_paths_); }
    const Routes& routes_to(std::size_t destination) { return routes(destination, true); }
    /// The first leg of the shortest route. Among equally short routes, the path that was added first wins.
    const Leg& first_leg(std::size_t from, std::size_t to, Site site);

private:
    struct Junction {
        Resource* zone;
        /// The legs that leave this location. In a matrix there is one to every location, made when first needed.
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
    Routes read_routes(std::size_t end, bool inward) const;
    std::int64_t cell(std::size_t from, std::size_t to) const;
    const Leg& direct_leg(std::size_t from, std::size_t to, Site site);
    double measure(const NetworkPlan::Path& path, Site site) const;
    void check_finite(MapPoint point, Site site) const;
    void begin_change(Site site);
    std::string label() const { return "network '" + plan_.name + "'"; }
    [[noreturn]] void reject(const std::string& problem, Site site) const {
        throw_model_error(label() + ": " + problem, site);
    }

    Simulation& simulation_;
    NetworkPlan plan_;
    std::unordered_multimap<std::string, std::size_t> by_name_;
    std::vector<Junction> junctions_;
    std::deque<Resource> lanes_;
    double total_length_ = 0;
    /// Each graph is built when routes in its direction are first needed.
    std::unique_ptr<Graph> outward_graph_;
    std::unique_ptr<Graph> inward_graph_;
    bool has_one_way_paths_ = false;
    bool frozen_ = false;
};

}  // namespace pucksim::detail
