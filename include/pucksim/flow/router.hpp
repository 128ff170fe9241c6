#pragma once

#include <functional>
#include <string>
#include <vector>

#include <pucksim/flow/station.hpp>
#include <pucksim/model/random.hpp>

namespace pucksim {

/// Chooses among stations. Ties go to the one listed first.
class Router {
public:
    struct Branch {
        Branch(Station& to, double share = 1) : station(&to), weight(share) {}

        Station* station;
        double weight;
    };
    using Test = std::function<bool(const Station&)>;

    /// The branches are `{left, right}`, or with weights `{{left, 0.7}, {right, 0.3}}`. `name` names the random stream.
    Router(Simulation& simulation, const std::string& name, std::vector<Branch> branches, Site site = Site::here());

    /// Draws a station at random, in proportion to the weights.
    Station& by_chance() const;
    /// A station with a free server, or else the station with the fewest loads to wait for per working server.
    Station& shortest_queue() const;
    /// Waits until a station passes the test, which is a condition, as in `first_where(&Station::has_room)`.
    Station& first_where(const Test& test, Site site = Site::here()) const;
    /// Returns null if the patience ran out.
    [[nodiscard]] Station* try_first_where_for(Delay patience, const Test& test) const;

private:
    std::vector<Branch> branches_;
    Random chance_;
};

}  // namespace pucksim
