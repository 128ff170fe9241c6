// The cost of moving one load, in a small model and in a large one.
//
//   pucksim_flow_bench                    a table
//   pucksim_flow_bench NAME SIZE LOADS    one figure

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <pucksim/pucksim.hpp>
#include <string>
#include <vector>

using namespace pucksim;

namespace {

/// Keeps `pucks` pucks repeating `trip`. Gives the nanoseconds for each of `loads` trips, after two rounds of them all.
double repeat(Simulation& sim, int pucks, std::int64_t loads, const std::function<void()>& trip) {
    std::int64_t done = -2 * std::int64_t{pucks};
    auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double, std::nano> spent{};
    for (int i = 0; i < pucks; ++i) {
        sim.spawn("load", [&] {
            for (;;) {
                trip();
                if (++done == 0) start = std::chrono::steady_clock::now();
                if (done != loads) continue;
                spent = std::chrono::steady_clock::now() - start;
                sim.stop();
            }
        });
    }
    sim.run();
    return spent.count() / static_cast<double>(loads);
}

/// Random trips over a square grid.
double fleet(int vehicles, int pucks, std::int64_t loads, std::size_t side = 8) {
    Simulation sim;
    Network grid{sim, "grid"};
    std::vector<Location> corners;
    for (std::size_t i = 0; i < side * side; ++i) {
        corners.push_back(grid.add_location(std::to_string(i)));
        if (i % side > 0) grid.add_path(corners[i - 1], corners[i], 1);
        if (i >= side) grid.add_path(corners[i - side], corners[i], 1);
    }
    Fleet agvs{sim, "AGVs", grid, {.vehicles = vehicles, .home = corners[0], .load_time = Uniform{0, 1}}};
    const Random corner{sim, "corner", Uniform{0, static_cast<double>(corners.size())}};
    const auto anywhere = [&] { return corners[static_cast<std::size_t>(corner()) % corners.size()]; };
    return repeat(sim, pucks, loads, [&] {
        Load load;
        const Location from = anywhere();
        agvs.carry(load, from, anywhere());
    });
}

/// A vehicle always has to go back for its next load, from a hub that has many locations near it.
double spurs(int locations, std::int64_t loads) {
    Simulation sim;
    Network site{sim, "site"};
    const Location hub = site.add_location("hub");
    for (int i = 0; i < locations; ++i) site.add_path(hub, site.add_location(std::to_string(i)), 1);
    const std::vector<Location> docks{site.add_location("east"), site.add_location("west")};
    for (const Location dock : docks) site.add_path(hub, dock, 2);
    Fleet agvs{sim, "AGVs", site, {.home = hub}};
    std::size_t trips = 0;
    return repeat(sim, 8, loads, [&] {
        Load load;
        agvs.carry(load, docks[++trips % 2], hub);
    });
}

/// Stations in a row with one place between each two, and as many loads as stations. Each step counts as a load.
double line(int length, std::int64_t loads) {
    Simulation sim;
    std::deque<Station> stations;
    while (std::ssize(stations) < length)
        stations.emplace_back(sim, std::to_string(stations.size()), StationOptions{.input = 1});
    const Random work{sim, "work", Exponential{.mean = 1}};
    return repeat(sim, length, loads / length,
                  [&] {
                      Load load;
                      for (Station& station : stations) station.process(load, work());
                  }) /
           length;
}

/// Finished loads block their servers for a while, and half the servers are broken for half the time.
double outages(int servers, std::int64_t loads) {
    Simulation sim;
    Station station{sim, "station", {.servers = servers}};
    const Breakdowns faults{station, 2, 2, {.units = (servers + 1) / 2}};
    const Random work{sim, "work", Exponential{.mean = 1}};
    return repeat(sim, servers, loads, [&] {
        Load load;
        station.process(load, work());
        wait_for(work());
    });
}

/// Loads come at random, and wait for a batch of a tenth of them.
double batches(int pucks, std::int64_t loads) {
    Simulation sim;
    Combiner trays{sim, "trays", pucks / 10 + 1};
    const Random pause{sim, "pause", Exponential{.mean = 1}};
    return repeat(sim, pucks, loads, [&] {
        Load load;
        wait_for(pause());
        if (trays.combine(load)) wait_for(pause());
    });
}

/// Loads come at random and stay a while at the end, and the belt stops once for each.
double conveyor(int items, bool accumulating, std::int64_t loads) {
    Simulation sim;
    Conveyor belt{sim, "belt", {.length = 1.5 * items, .accumulating = accumulating}};
    const Random pause{sim, "pause", Exponential{.mean = 0.5}};
    return repeat(sim, items, loads, [&] {
        Load load;
        wait_for(pause());
        belt.convey(load);
        wait_for(pause());
        belt.stop();
        wait_for(0.1);
        belt.start();
    });
}

struct Case {
    std::string name;
    int many;
    double (*run)(int size, std::int64_t loads);
};

const std::vector<Case> cases = {
    {"line", 100, line},
    {"outages", 1'000, outages},
    {"batches", 1'000, batches},
    {"busy_fleet", 1'000, [](int size, std::int64_t loads) { return fleet(size, 2 * size, loads); }},
    {"idle_fleet", 1'000, [](int size, std::int64_t loads) { return fleet(size, (size + 1) / 2, loads); }},
    {"spurs", 1'000, spurs},
    {"grid", 1'000,
     [](int size, std::int64_t loads) { return fleet(4, 8, loads, static_cast<std::size_t>(std::sqrt(size))); }},
    {"accumulating", 10'000, [](int size, std::int64_t loads) { return conveyor(size, true, loads); }},
    {"rigid", 10'000, [](int size, std::int64_t loads) { return conveyor(size, false, loads); }},
};

}  // namespace

int main(int count, char** words) {
    for (const Case& trial : cases) {
        if (count == 1)
            fmt::print("{:<14}{:>6.0f} ns a load with 10,{:>6.0f} with {}\n", trial.name, trial.run(10, 200'000),
                       trial.run(trial.many, 200'000), trial.many);
        if (count == 4 && trial.name == words[1] && std::atoi(words[2]) > 0 && std::atoll(words[3]) > 0) {
            fmt::print("{:.1f} ns a load\n", trial.run(std::atoi(words[2]), std::atoll(words[3])));
            return 0;
        }
    }
    if (count == 1) return 0;
    fmt::print(stderr, "usage: pucksim_flow_bench [NAME SIZE LOADS], with a NAME from its table\n");
    return 2;
}
