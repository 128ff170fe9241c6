#include <pucksim/flow/network.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>

#include "bookkeeping.hpp"
#include "road_map.hpp"

namespace pucksim {
namespace detail {

void RoadMap::begin_change(Site site) {
    if (frozen_) throw_model_error(label() + ": a fleet already uses it. Add all locations and paths first", site);
    if (!std::exchange(has_routes_, false)) return;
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
    if (!options.one_way) junctions_[end].legs.push_back({start, exact, options.zone, lane});
}

std::size_t RoadMap::index_of(Location location, Site site) const {
    if (location.map_ != this)
        throw_model_error(label() + ": this location is not one of its own. Use one from its add_location", site);
    return location.index_;
}

const RoadMap::Routes& RoadMap::routes(std::size_t end, bool inward) {
    Routes& found = inward ? junctions_[end].inward : junctions_[end].outward;
    if (!found.distances.empty()) return found;
    has_routes_ = true;

    struct Edge {
        std::int64_t length;
    };
    std::vector<std::pair<std::size_t, std::size_t>> ends;
    std::vector<Edge> edges;
    for (std::size_t from = 0; from < size(); ++from) {
        for (const Leg& leg : junctions_[from].legs) {
            ends.emplace_back(inward ? leg.to : from, inward ? from : leg.to);
            edges.push_back({leg.length});
        }
    }
    const boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge> graph{
        boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), edges.begin(), size()};
    found.distances.resize(size());
    boost::dijkstra_shortest_paths_no_color_map(
        graph, end, boost::weight_map(get(&Edge::length, graph)).distance_map(found.distances.data()));

    for (std::size_t index = 0; index < size(); ++index)
        if (found.distances[index] != no_route) found.nearest_first.push_back(index);
    std::stable_sort(found.nearest_first.begin(), found.nearest_first.end(),
                     [&](std::size_t a, std::size_t b) { return found.distances[a] < found.distances[b]; });
    return found;
}

const RoadMap::Leg& RoadMap::first_leg(std::size_t from, std::size_t to) {
    const std::vector<std::int64_t>& distances = routes_to(to).distances;
    const std::vector<Leg>& legs = junctions_[from].legs;
    return *std::find_if(legs.begin(), legs.end(),
                         [&](const Leg& leg) { return distances[leg.to] == distances[from] - leg.length; });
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
