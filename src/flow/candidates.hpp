#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <pucksim/kernel/ranked_list.hpp>

#include "road_map.hpp"

namespace pucksim::detail {

/// The free vehicles, or the waiting loads, from which dispatch chooses. They are kept in order both overall and at
/// each location. A Candidate has a member `listing`.
template <class Candidate>
class Candidates {
public:
    struct Node : Ranked {
        Candidate* candidate;
    };
    struct Listing {
        Node overall;
        Node local;
        std::size_t location = 0;
        bool listed = false;
    };

    explicit Candidates(std::size_t locations) : places_(locations) {}

    void add(Candidate& candidate, std::size_t location, std::int64_t rank, std::int64_t order) {
        Listing& listing = candidate.listing;
        for (Node* node : {&listing.overall, &listing.local}) {
            node->candidate = &candidate;
            node->rank = rank;
            node->order = order;
        }
        Place& place = places_[location];
        if (place.nodes.empty()) {
            occupied_.push_back(place);
            ++occupied_count_;
        }
        place.nodes.insert(listing.local);
        all_.insert(listing.overall);
        listing.location = location;
        listing.listed = true;
        ++count_;
    }
    /// Does nothing if the candidate is not listed.
    void remove(Candidate& candidate) {
        Listing& listing = candidate.listing;
        if (!std::exchange(listing.listed, false)) return;
        all_.remove(listing.overall);
        Place& place = places_[listing.location];
        place.nodes.remove(listing.local);
        if (place.nodes.empty()) {
            place.unlink();
            --occupied_count_;
        }
        --count_;
    }

    std::int64_t count() const { return count_; }
    Candidate* first() const { return first_of(all_); }
    Candidate* first_at(std::size_t location) const { return first_of(places_[location].nodes); }
    /// The candidate nearest to `origin`, with ties going to the first in order. `find_routes` returns the routes of
    /// `origin`. It is called only if there is a choice, since it may have to work them out.
    template <class FindRoutes>
    Candidate* nearest(std::size_t origin, FindRoutes find_routes) const {
        if (occupied_count_ <= 1) return first();
        if (Candidate* here = first_at(origin)) return here;
        const RoadMap::Routes& routes = *find_routes();
        Candidate* best = nullptr;
        std::int64_t shortest = RoadMap::no_route;
        const auto consider = [&](Candidate& candidate) {
            const std::int64_t distance = routes.distances[candidate.listing.location];
            if (distance > shortest) return;
            if (std::exchange(shortest, distance) > distance || best == nullptr ||
                candidate.listing.local.before(best->listing.local))
                best = &candidate;
        };
        // Search outward from the origin, but only for as long as looking at every place with a candidate would take.
        for (std::size_t step = 0; step < std::min(occupied_count_, routes.nearest_first.size()); ++step) {
            const std::size_t location = routes.nearest_first[step];
            if (routes.distances[location] > shortest) return best;
            if (Candidate* there = first_at(location)) consider(*there);
        }
        for (const Place& place : occupied_) consider(*place.nodes.front().candidate);
        return best;
    }
    /// Null if all costs are infinite.
    template <class Cost>
    Candidate* cheapest(Cost cost_of) const {
        Candidate* best = nullptr;
        double lowest = std::numeric_limits<double>::infinity();
        for (const Node& node : all_) {
            if (const double cost = cost_of(*node.candidate); cost < lowest) {
                lowest = cost;
                best = node.candidate;
            }
        }
        return best;
    }

private:
    struct Place : Link {
        RankedList<Node> nodes;
    };

    static Candidate* first_of(const RankedList<Node>& nodes) {
        return nodes.empty() ? nullptr : nodes.front().candidate;
    }

    RankedList<Node> all_;
    std::vector<Place> places_;
    List<Place> occupied_;
    std::size_t occupied_count_ = 0;
    std::int64_t count_ = 0;
};

}  // namespace pucksim::detail
