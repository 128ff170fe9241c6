// The cost of moving one load, with few and with many vehicles, or items on a conveyor.
//
//   pucksim_flow_bench                    a table
//   pucksim_flow_bench NAME SIZE LOADS    one figure

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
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

/// Random trips over a grid of 8 by 8.
double fleet(int vehicles, int pucks, std::int64_t loads) {
    constexpr std::size_t side = 8;
    Simulation sim;
    Network grid{sim, "grid"};
    std::vector<Location> corners;
    for (std::size_t i = 0; i < side * side; ++i) {
        corners.push_back(grid.add_location(std::to_string(i)));
        if (i % side > 0) grid.add_path(corners[i - 1], corners[i], 1);
        if (i >= side) grid.add_path(corners[i - side], corners[i], 1);
    }
    Fleet agvs{sim, "AGVs", grid, {.vehicles = vehicles, .home = corners[0], .load_time = Uniform{0, 1}}};
    const Random corner{sim, "corner", Uniform{0, side * side}};
    const auto anywhere = [&] { return corners[static_cast<std::size_t>(corner()) % corners.size()]; };
    return repeat(sim, pucks, loads, [&] {
        Load load;
        const Location from = anywhere();
        agvs.carry(load, from, anywhere());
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
    {"busy_fleet", 1'000, [](int size, std::int64_t loads) { return fleet(size, 2 * size, loads); }},
    {"idle_fleet", 1'000, [](int size, std::int64_t loads) { return fleet(size, (size + 1) / 2, loads); }},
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
    fmt::print(stderr, "usage: pucksim_flow_bench [busy_fleet|idle_fleet|accumulating|rigid SIZE LOADS]\n");
    return 2;
}
