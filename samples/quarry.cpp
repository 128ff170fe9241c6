// Trucks of two sizes haul rock from two shovels to a crusher, in minutes, metres, tonnes and litres. They work
// from 6:00 to 22:00 with two breaks, refuel at the yard, and break down. Try --sweep large=0..6.
#include <pucksim/app.hpp>

using namespace pucksim;

namespace {
struct Quarry {
    int small = 4;
    int large = 2;
    double mean_uptime = 3000;
};

void quarry(Simulation& sim, const Quarry& plan) {
    const SimulationCalendar calendar{sim, std::chrono::year{2027} / 3 / 1};
    Network roads{sim, "roads"};
    const Location yard = roads.add_location("yard", {.at = MapPoint{0, 400}});
    const Location crusher = roads.add_location("crusher", {.at = MapPoint{0, 0}});
    const Location fork = roads.add_location("fork", {.at = MapPoint{1200, 0}});
    const Location north = roads.add_location("north face", {.at = MapPoint{1800, 450}});
    const Location south = roads.add_location("south face", {.at = MapPoint{1500, -400}});
    roads.add_path(yard, crusher, {.speed_limit = 250});
    roads.add_path(crusher, fork, {.via = {{400, 300}, {800, 300}}});
    roads.add_path(fork, north);
    roads.add_path(fork, south, {.capacity = 1});  // a narrow ramp

    // Name, trucks, capacity, speed empty and loaded, and the tank: its capacity, and its use empty and loaded.
    const VehicleOptions small{"small", plan.small, 40, 600, 400, TankOptions{500, 0.6, 1.2}};
    const VehicleOptions large{"large", plan.large, 90, 500, 300, TankOptions{1100, 1.2, 2.5}};
    const Random tonnes_a_minute{sim, "digging", Uniform{12, 18}};
    const auto digging = [&](const Vehicle& truck) { return truck.cargo() / tonnes_a_minute(); };
    const DutyRoster shifts{{{6h, 22h, plan.small + plan.large}}, {{10h, 10h + 30min}, {18h, 18h + 30min}}};
    Fleet trucks{sim,
                 "trucks",
                 roads,
                 {.types = {small, large}, .home = yard, .load_time = digging, .unload_time = 1, .roster = shifts}};
    const Exponential uptime{.mean = plan.mean_uptime};
    const Breakdowns faults{trucks.units(), uptime, Uniform{30, 150}, {.wear = Wear::busy, .each_unit = true}};
    Facility north_shovel{sim, "north shovel"};
    Facility south_shovel{sim, "south shovel"};
    Facility hopper{sim, "hopper"};
    Facility pump{sim, "pump"};

    const auto haul = [&](int number) {
        VehicleHold truck = trucks.seize(number);
        const auto visit = [&](Location place, Facility& server) {
            truck.drive_to(place);
            return server.seize();
        };
        for (;;) {
            if (RateLevel& tank = truck.tank(); tank < tank.high() / 5) {
                const Hold nozzle = visit(yard, pump);
                wait_for((tank.high() - tank.value()) / 100);  // 100 litres a minute
                tank.set(tank.high());
            }
            Hold turn = number % 2 == 1 ? visit(north, north_shovel) : visit(south, south_shovel);
            truck.load();
            turn.release();
            turn = visit(crusher, hopper);
            truck.unload();
        }
    };
    for (int number = 1; number <= trucks.size(); ++number) sim.spawn("driver", haul, number);
    sim.run();
    sim.output("tonnes_per_day", trucks.cargo_rate() * 24 * 60, {.label = "Rock hauled", .unit = "tonnes a day"});
}
}  // namespace

int main(int argc, char** argv) {
    const Model model{"quarry",
                      "Haul trucks of two sizes between shovels and a crusher, with shifts, refuelling and breakdowns.",
                      quarry,
                      {{"small", &Quarry::small, "Trucks of 40 tonnes", between(0, 1000)},
                       {"large", &Quarry::large, "Trucks of 90 tonnes", between(0, 1000)},
                       {"mean-uptime", &Quarry::mean_uptime, "Minutes of work between a truck's faults", above(0)}},
                      {.unit = 1min, .warmup = 12h, .until = 12h + 7 * 24h}};
    return run_program(model, argc, argv);
}
