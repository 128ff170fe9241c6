#include <pucksim/flow/network.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <cmath>

#include <pucksim/text/spelling.hpp>

#include "bookkeeping.hpp"
#include "road_map.hpp"

namespace pucksim {
namespace detail {
namespace {

constexpr double longest = 1e9;
constexpr double no_trip = std::numeric_limits<double>::infinity();

}  // namespace

/// The paths in the form that Boost's shortest-path search needs.
struct RoadMap::Graph {
    struct Edge {
        std::int64_t length;
    };
    using Edges = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge>;

    Graph(const std::vector<Junction>& junctions, bool reversed) {
        std::vector<std::pair<std::size_t, std::size_t>> ends;
        std::vector<Edge> lengths;
        for (std::size_t from = 0; from < junctions.size(); ++from) {
            for (const Leg& leg : junctions[from].legs) {
                ends.emplace_back(reversed ? leg.to : from, reversed ? from : leg.to);
                lengths.push_back({leg.length});
            }
        }
        edges = {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), lengths.begin(), junctions.size()};
    }

    Edges edges;
};

RoadMap::RoadMap(Simulation& simulation, std::string name) : simulation_(simulation), plan_{.name = std::move(name)} {}

RoadMap::~RoadMap() = default;

void RoadMap::begin_change(Site site) {
    if (frozen_) reject("a fleet already uses it. Add all locations and paths first", site);
    if (is_matrix()) reject("it is a from-to matrix, so it takes no other locations or paths", site);
    if (!outward_graph_ && !inward_graph_) return;
    outward_graph_.reset();
    inward_graph_.reset();
    for (Junction& junction : junctions_) junction.outward = junction.inward = {};
}

void RoadMap::check_finite(MapPoint point, Site site) const {
    if (!std::isfinite(point.x) || !std::isfinite(point.y))
        reject(fmt::format("coordinates must be finite, not ({}, {})", point.x, point.y), site);
}

Location RoadMap::add_location(std::string name, LocationOptions options, Site site) {
    begin_change(site);
    check_finite(options.at.value_or(MapPoint{}), site);
    by_name_.emplace(name, size());
    plan_.places.push_back({std::move(name), options});
    junctions_.push_back({options.zone});
    return location(size() - 1);
}

double RoadMap::measure(const NetworkPlan::Path& path, Site site) const {
    const auto point_of = [&](std::size_t end) {
        const std::optional<MapPoint>& point = plan_.places[end].options.at;
        if (!point) reject(fmt::format("'{}' has no coordinates, so a path to it needs a length", name_of(end)), site);
        return *point;
    };
    MapPoint last = point_of(path.from);
    double length = 0;
    const auto go_to = [&](MapPoint next) {
        // Unlike std::hypot, this gives the same result with every C library.
        length += std::sqrt((next.x - last.x) * (next.x - last.x) + (next.y - last.y) * (next.y - last.y));
        last = next;
    };
    std::for_each(path.options.via.begin(), path.options.via.end(), go_to);
    go_to(point_of(path.to));
    return length;
}

void RoadMap::add_path(NetworkPlan::Path path, Site site) {
    begin_change(site);
    const PathOptions& options = path.options;
    if (std::max(path.from, path.to) >= size())
        reject(fmt::format("a path names place {}, and there are only {}", std::max(path.from, path.to), size()), site);
    if (path.from == path.to) reject(fmt::format("a path cannot lead from '{}' to itself", name_of(path.to)), site);
    for (const MapPoint bend : options.via) check_finite(bend, site);
    const double length = path.length ? *path.length : measure(path, site);
    require_positive(label(), "the length of a path", length, site);
    require_resolved(label(), "the length", length, site);
    require_positive(label(), "the capacity of a path", options.capacity.value_or(1), site);
    require_positive(label(), "the speed_limit of a path", std::min(options.speed_limit, 1.0), site);
    if (total_length_ + length > longest)
        reject("its paths must add up to at most 1e9. Choose a larger unit of length", site);
    total_length_ += length;

    Resource* lane = nullptr;
    if (options.capacity)
        lane = &lanes_.emplace_back(simulation_, name_of(path.from) + " - " + name_of(path.to), *options.capacity,
                                    ResourceOptions{}, site);
    const std::int64_t exact = std::max<std::int64_t>(1, Time{length}.ticks());
    const auto leg_to = [&](std::size_t end) {
        return Leg{end, exact, options.zone, lane, options.speed_limit, plan_.paths.size()};
    };
    junctions_[path.from].legs.push_back(leg_to(path.to));
    has_one_way_paths_ = has_one_way_paths_ || options.one_way;
    if (!options.one_way) junctions_[path.to].legs.push_back(leg_to(path.from));
    path.length = length;
    plan_.paths.push_back(std::move(path));
}

void RoadMap::set_distances(const std::vector<std::vector<double>>& distances, Site site) {
    if (!plan_.paths.empty()) reject("its plan has both paths and distances. Give it one of them", site);
    for (std::size_t from = 0; from < distances.size(); ++from) {
        if (distances.size() != size() || distances[from].size() != size())
            reject(fmt::format("its distances need a row and a column for each of its {} places", size()), site);
        for (std::size_t to = 0; to < size(); ++to) {
            const double length = distances[from][to];
            if (length == 0 || (from != to && length == no_trip)) continue;
            if (from == to || !(length > 0 && length <= longest))
                reject(fmt::format("the distance from '{}' to '{}' must be {}, not {}", name_of(from), name_of(to),
                                   from == to ? "0" : "from 0 to 1e9", length),
                       site);
            if (RoundingWatch::distorts(length)) reject(RoundingWatch::complaint("the distance", length), site);
        }
    }
    plan_.distances = distances;
    has_one_way_paths_ = true;
}

std::size_t RoadMap::index_of(Location location, Site site) const {
    if (location.map_ != this) reject("this location is not one of its own. Use one from its add_location", site);
    return location.index_;
}

Location RoadMap::find(const std::string& name, Site site) const {
    const auto [first, last] = by_name_.equal_range(name);
    if (first == last) {
        std::vector<std::string> names;
        for (const NetworkPlan::Place& place : plan_.places) names.push_back(place.name);
        reject(fmt::format("it has no location '{}'. {}", name, hint(name, names)), site);
    }
    if (std::next(first) != last) reject(fmt::format("several of its locations are called '{}'", name), site);
    return location(first->second);
}

std::int64_t RoadMap::cell(std::size_t from, std::size_t to) const {
    const double length = plan_.distances[from][to];
    return length == no_trip ? no_route : Time{length}.ticks();
}

RoadMap::Routes RoadMap::read_routes(std::size_t end, bool inward) const {
    Routes found;
    for (std::uint32_t other = 0; other < size(); ++other) {
        found.distances.push_back(inward ? cell(other, end) : cell(end, other));
        if (found.distances.back() != no_route) found.nearest_first.push_back(other);
    }
    std::ranges::stable_sort(found.nearest_first, {}, [&](std::uint32_t other) { return found.distances[other]; });
    return found;
}

const RoadMap::Leg& RoadMap::direct_leg(std::size_t from, std::size_t to, Site site) {
    std::vector<Leg>& legs = junctions_[from].legs;
    legs.reserve(size());
    while (legs.size() < size()) legs.push_back({legs.size(), cell(from, legs.size()), nullptr, nullptr});
    if (legs[to].length == no_route)
        reject(fmt::format("a vehicle has to go from '{}' to '{}', and the matrix has no such distance. Fill it in",
                           name_of(from), name_of(to)),
               site);
    return legs[to];
}

RoadMap::Routes RoadMap::find_routes(std::size_t end, bool inward) {
    if (is_matrix()) return read_routes(end, inward);
    std::unique_ptr<Graph>& graph = inward ? inward_graph_ : outward_graph_;
    if (!graph) graph = std::make_unique<Graph>(junctions_, inward);

    struct OrderKeeper : boost::default_dijkstra_visitor {
        void examine_vertex(std::size_t location, const Graph::Edges&) const {
            order->push_back(static_cast<std::uint32_t>(location));
        }
        std::vector<std::uint32_t>* order;
    };
    Routes found;
    found.distances.resize(size());
    found.nearest_first.reserve(size());
    boost::dijkstra_shortest_paths_no_color_map(graph->edges, end,
                                                boost::weight_map(get(&Graph::Edge::length, graph->edges))
                                                    .distance_map(found.distances.data())
                                                    .visitor(OrderKeeper{{}, &found.nearest_first}));
    return found;
}

const RoadMap::Leg& RoadMap::first_leg(std::size_t from, std::size_t to, Site site) {
    if (is_matrix()) return direct_leg(from, to, site);
    Routes& inward = routes(to, true);
    if (inward.first_legs.empty()) inward.first_legs.resize(size());
    const std::vector<Leg>& legs = junctions_[from].legs;
    std::uint32_t& number = inward.first_legs[from];
    if (number == 0) {
        const auto is_on_route = [&](const Leg& leg) {
            return inward.distances[leg.to] == inward.distances[from] - leg.length;
        };
        number = 1 + static_cast<std::uint32_t>(std::find_if(legs.begin(), legs.end(), is_on_route) - legs.begin());
    }
    return legs[number - 1];
}

}  // namespace detail

std::string Location::name() const { return map_ != nullptr ? map_->name_of(index_) : ""; }

Network::Network(Simulation& simulation, std::string name, const NetworkPlan& plan, Site site)
    : map_(std::make_shared<detail::RoadMap>(simulation, std::move(name))) {
    for (const NetworkPlan::Place& place : plan.places) map_->add_location(place.name, place.options, site);
    for (const NetworkPlan::Path& path : plan.paths) map_->add_path(path, site);
    if (!plan.distances.empty()) map_->set_distances(plan.distances, site);
}

Location Network::add_location(std::string name, LocationOptions options, Site site) {
    return map_->add_location(std::move(name), options, site);
}

void Network::add_path(Location from, Location to, double length, PathOptions options, Site site) {
    map_->add_path({map_->index_of(from, site), map_->index_of(to, site), length, std::move(options)}, site);
}

void Network::add_path(Location from, Location to, PathOptions options, Site site) {
    map_->add_path({map_->index_of(from, site), map_->index_of(to, site), {}, std::move(options)}, site);
}

Location Network::location(const std::string& name, Site site) const { return map_->find(name, site); }
const NetworkPlan& Network::plan() const { return map_->plan(); }

double Network::distance(Location from, Location to, Site site) const {
    return Time::from_ticks(map_->routes_to(map_->index_of(to, site)).distances[map_->index_of(from, site)]);
}

}  // namespace pucksim
