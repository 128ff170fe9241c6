// Battery vehicles bring pallets from the dock to the racks, and later to shipping, round a one-way loop. They share
// one charger. How many are needed? Try --sweep vehicles=1..6.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Warehouse {
    int vehicles = 4;
    double mean_gap = 4;
    int chargers = 1;
};

// A battery's reserve in per cent, and its rates of draining and charging in per cent a minute.
constexpr double reserve = 25;
constexpr double drain = 0.8;
constexpr double charge = 4;

void warehouse(Simulation& sim, const Warehouse& plan) {
    Network aisles{sim, "aisles"};
    const Location dock = aisles.add_location("dock", {.at = MapPoint{0, 0}});
    const Location racks = aisles.add_location("racks", {.at = MapPoint{60, 0}});
    const Location shipping = aisles.add_location("shipping", {.at = MapPoint{37.5, 33}});
    const Location depot = aisles.add_location("depot", {.at = MapPoint{-15, 0}});
    aisles.add_path(dock, racks, 60, {.one_way = true});
    aisles.add_path(racks, shipping, 40, {.one_way = true, .capacity = 1});
    aisles.add_path(shipping, dock, 50, {.one_way = true});
    aisles.add_path(dock, depot, 15);

    Resource chargers{sim, "chargers", plan.chargers};
    const auto recharge_if_low = [&](Vehicle& vehicle) {
        RateLevel& battery = vehicle.tank();
        if (battery > reserve) return;
        vehicle.drive_to(depot);
        auto plug = chargers.seize();
        battery.set_rate(charge);
        wait_until([&] { return battery.full(); });
        battery.set_rate(0);
    };
    Fleet agvs{sim,
               "AGVs",
               aisles,
               {.vehicles = plan.vehicles,
                .home = depot,
                .speed = 60,
                .load_time = 30s,
                .unload_time = 30s,
                .tank = TankOptions{.capacity = 100, .use = drain, .name = "battery"},
                .dispatch = Dispatch::longest_waiting(),
                .parking = {depot},
                .between_jobs = recharge_if_low}};

    Station wrapper{sim, "wrapper", {.input = 3}};
    Counter shipped{sim, "shipped"};
    const Random storage{sim, "storage", Exponential{.mean = 60}};
    const auto handle_pallet = [&] {
        const double stored_for = storage();
        Load pallet;
        agvs.carry(pallet, dock, racks);
        pallet.leave();  // The racks always have room.
        wait_for(stored_for);
        agvs.carry(pallet, racks, shipping);
        wrapper.process(pallet, 2min);
        ++shipped;
    };
    Source pallets{sim, "pallet", Exponential{.mean = plan.mean_gap}, handle_pallet};
    sim.run();

    sim.output("pallets_per_hour", 60 * shipped.rate(), {.label = "Shipped", .unit = "pallets an hour"});
    sim.output("minutes_to_pickup", agvs.waits().mean_of_all(), {.label = "Wait for a vehicle", .unit = "minutes"});
    sim.output("fleet_utilisation", agvs.utilisation(), {.label = "Share of time that vehicles work"});
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"warehouse",
                      "Battery vehicles that carry pallets between a dock, racks and shipping.",
                      warehouse,
                      {{"vehicles", &Warehouse::vehicles, "The size of the fleet", between(1, 10'000)},
                       {"mean-gap", &Warehouse::mean_gap, "Minutes between pallets", above(0)},
                       {"chargers", &Warehouse::chargers, "How many vehicles can charge at once", at_least(1)}},
                      {.unit = 1min, .until = 48h}};
    return run_program(model, argc, argv);
}
