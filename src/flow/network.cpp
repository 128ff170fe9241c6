#include <pucksim/flow/network.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include "bookkeeping.hpp"
#include "road_map.hpp"

namespace pucksim {
namespace detail {

/// The paths in the form that the search needs.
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

RoadMap::RoadMap(Simulation& simulation, std::string name) : simulation_(simulation), name_(std::move(name)) {}

RoadMap::~RoadMap() = default;

void RoadMap::begin_change(Site site) {
    if (frozen_) throw_model_error(label() + ": a fleet already uses it. Add all locations and paths first", site);
    if (!outward_graph_ && !inward_graph_) return;
    outward_graph_.reset();
    inward_graph_.reset();
    for (Junction& junction : junctions_) junction.outward = junction.inward = {};
}

Location RoadMap::add_location(std::string name, LocationOptions options, Site site) {
    begin_change(site);
    junctions_.push_back({std::move(name), options.zone});
    return location(size() - 1);
}

void RoadMap::add_path(Location from, Location to, double length, PathOptions options, Site site) {
    begin_change(site);
    const std::size_t start = index_of(from, site);
    const std::size_t end = index_of(to, site);
    require_positive(label(), "the length of a path", length, site);
    require_resolved(label(), "the length", length, site);
    require_positive(label(), "the capacity of a path", options.capacity.value_or(1), site);
    if (start == end)
        throw_model_error(fmt::format("{}: a path cannot lead from '{}' to itself", label(), name_of(end)), site);
    if (total_length_ + length > 1e9)
        throw_model_error(label() + ": its paths must add up to at most 1e9. Choose a larger unit of length", site);
    total_length_ += length;

    Resource* lane = nullptr;
    if (options.capacity)
        lane = &lanes_.emplace_back(simulation_, name_of(start) + " - " + name_of(end), *options.capacity,
                                    ResourceOptions{}, site);
    const std::int64_t exact = std::max<std::int64_t>(1, Time{length}.ticks());
    junctions_[start].legs.push_back({end, exact, options.zone, lane});
    has_one_way_paths_ = has_one_way_paths_ || options.one_way;
    if (!options.one_way) junctions_[end].legs.push_back({start, exact, options.zone, lane});
}

std::size_t RoadMap::index_of(Location location, Site site) const {
    if (location.map_ != this)
        throw_model_error(label() + ": this location is not one of its own. Use one from its add_location", site);
    return location.index_;
}

RoadMap::Routes RoadMap::find_routes(std::size_t end, bool inward) {
    std::unique_ptr<Graph>& graph = inward ? inward_graph_ : outward_graph_;
    if (!graph) graph = std::make_unique<Graph>(junctions_, inward);

    struct Recorder : boost::default_dijkstra_visitor {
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
                                                    .visitor(Recorder{{}, &found.nearest_first}));
    return found;
}

const RoadMap::Leg& RoadMap::first_leg(std::size_t from, std::size_t to) {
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

Network::Network(Simulation& simulation, std::string name)
    : map_(std::make_shared<detail::RoadMap>(simulation, std::move(name))) {}

Location Network::add_location(std::string name, LocationOptions options, Site site) {
    return map_->add_location(std::move(name), options, site);
}

void Network::add_path(Location from, Location to, double length, PathOptions options, Site site) {
    map_->add_path(from, to, length, options, site);
}

double Network::distance(Location from, Location to, Site site) const {
    return Time::from_ticks(map_->routes_to(map_->index_of(to, site)).distances[map_->index_of(from, site)]);
}

}  // namespace pucksim
