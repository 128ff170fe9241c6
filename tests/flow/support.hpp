#pragma once

#include "../model/support.hpp"

namespace pucksim::testing {

/// Spawns a puck that takes a new load through `steps` at `time`, and then writes "name time".
inline Puck send(Bench& bench, const std::string& name, Time time, std::function<void(Load&)> steps,
                 LoadOptions options = {}) {
    return bench.at(time, [&bench, name, options, steps = std::move(steps)] {
        Load load{options};
        steps(load);
        bench.note(name);
    });
}

/// As `send`, for a load that only has to be carried.
inline Puck order(Bench& b, Fleet& fleet, const std::string& name, Time time, Location from, Location to,
                  int size = 1) {
    return send(b, name, time, [&fleet, from, to](Load& load) { fleet.carry(load, from, to); }, {.size = size});
}

/// The pucks in one of the lists that an element shows the debugger.
inline std::vector<Puck> group(const Element& element, const std::string& name) {
    for (const Element::PuckGroup& list : element.groups())
        if (list.name == name) return list.pucks;
    throw std::out_of_range(name);
}

/// a - b - c - d, 10 apart.
struct Road {
    explicit Road(Simulation& sim, const PathOptions& options = {}) : network(sim, "road") {
        network.add_path(a, b, 10, options);
        network.add_path(b, c, 10, options);
        network.add_path(c, d, 10, options);
    }

    Network network;
    Location a = network.add_location("a");
    Location b = network.add_location("b");
    Location c = network.add_location("c");
    Location d = network.add_location("d");
};

}  // namespace pucksim::testing
