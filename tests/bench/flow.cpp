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

/// Pucks drive trucks of two sizes that have tanks, shifts and failures, between places of a from-to matrix.
double haul(int trucks, std::size_t places, std::int64_t loads) {
    Simulation sim{{.unit = 1min}};
    NetworkPlan plan{.distances = {places, std::vector<double>(places, 20)}};
    for (std::size_t i = 0; i < places; ++i) {
        plan.places.push_back({std::to_string(i)});
        plan.distances[i][i] = 0;
    }
    const Network pit{sim, "pit", plan};
    std::vector<Location> faces;
    for (const NetworkPlan::Place& place : plan.places) faces.push_back(pit.location(place.name));
    Fleet fleet{sim,
                "trucks",
                pit,
                {.types = {{"small", trucks / 2, 40}, {"large", trucks - trucks / 2, 90}},
                 .home = faces[0],
                 .load_time = Uniform{2, 4},
                 .tank = TankOptions{100, 1},
                 .roster = {.duties = {{6h, 22h, trucks}}}}};
    const Breakdowns faults{fleet.units(), Exponential{.mean = 900}, 60, {.wear = Wear::busy, .each_unit = true}};
    const Random face{sim, "face", Uniform{0, static_cast<double>(places)}};
    return repeat(sim, trucks, loads, [&] {
        VehicleHold truck = fleet.seize();
        truck.drive_to(faces[static_cast<std::size_t>(face()) % places]);
        truck.load();
        truck.drive_to(faces[0]);
        truck.unload();
        truck.tank().set(100);
    });
}

/// A chain of small tanks that fill and empty, as one pump after another is changed. Each change counts as a load.
double pumps(int count, std::int64_t loads) {
    Simulation sim;
    std::deque<RateLevel> tanks;
    std::deque<RateFlow> flows;
    while (std::ssize(tanks) < count) tanks.emplace_back(sim, "tank", RateLevelOptions{.value = 1, .high = 2});
    for (std::size_t i = 0; i < tanks.size(); ++i)
        flows.emplace_back(sim, "pump", tanks[i], tanks[(i + 1) % tanks.size()], 1);
    const Random share{sim, "share", Uniform{0, 1}};
    return repeat(sim, count, loads, [&] {
        flows[static_cast<std::size_t>(share() * count) % flows.size()].set_max_rate(2 * share());
        wait_for(2 * share());
    });
}

/// Builds a chain of empty tanks, fills it from a spring, and drains it, until `loads` tanks have been filled.
double chain(int count, std::int64_t loads) {
    const auto start = std::chrono::steady_clock::now();
    std::int64_t filled = 0;
    for (; filled < loads; filled += count) {
        Simulation sim;
        std::deque<RateLevel> tanks;
        std::deque<RateFlow> flows;
        while (std::ssize(tanks) < count) tanks.emplace_back(sim, "tank", RateLevelOptions{.high = 2});
        for (std::size_t i = 1; i < tanks.size(); ++i) flows.emplace_back(sim, "pump", tanks[i - 1], tanks[i], 7);
        sim.spawn("keeper", [&] {
            tanks.front().set_rate(3);
            wait_until([&] { return tanks.front().full(); });
            tanks.front().set_rate(0);
            tanks.back().set_rate(-3);
            wait_until([&] { return tanks.back().empty(); });
        });
        sim.run();
    }
    const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
    return spent.count() / static_cast<double>(filled);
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
    {"haul", 1'000, [](int size, std::int64_t loads) { return haul(size, 10, loads); }},
    {"matrix", 1'000, [](int size, std::int64_t loads) { return haul(10, static_cast<std::size_t>(size), loads); }},
    {"pumps", 1'000, pumps},
    {"chain", 1'000, chain},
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
