// A model with a calendar, a tank, a fleet and measures, for what the debugger shows of them.
//
// The run starts on Monday 2027-03-22 at 0:00, and counts in minutes. The tank fills at 0.25 a minute until time 100,
// and then drains at 0.5. The truck works from 6:00 to 18:00, and its only road takes 10 minutes. Two fitters take the
// crane and the scale in opposite orders. They ask for their second tools at times 30 and 45.

#include <pucksim/app.hpp>

using namespace pucksim;
using namespace std::chrono;

namespace {

void fit(Facility& first, Facility& second, Time pause) {
    const Hold one = first.seize();
    wait_for(pause);
    const Hold two = second.seize();
}

void yard(Simulation& sim) {
    const SimulationCalendar calendar{sim, {2027y / 3 / 22, 0h}};
    Network roads{sim, "roads"};
    const Location depot = roads.add_location("depot");
    const Location forest = roads.add_location("forest");
    roads.add_path(depot, forest, 1000);
    Fleet trucks{sim, "trucks", roads, {.home = depot, .speed = 100, .capacity = 8, .roster = {.duties = {{6h, 18h}}}}};
    RateLevel tank{sim, "bark slurry", {.rate = 0.25, .high = 50}};
    Facility crane{sim, "crane"};
    Facility scale{sim, "scale"};
    Level stock{sim, "stock", 2.5};
    Counter trips{sim, "trips"};
    Tally weights{sim, "weights"};
    Storage shed{sim, "shed", 10};
    Buffer<int> orders{sim, "orders"};

    sim.spawn("driver", [&] {
        VehicleHold truck = trucks.seize();
        truck.drive_to(forest);
        truck.load(3);
        trips += 2;
        for (const double weight : {0, 4, 11}) weights.record(weight);
        shed.enter(4);
        orders.put(1);
        stock -= 5;
        truck.drive_to(depot);
        truck.unload();
        wait_until(19h);
        truck.drive_to(forest);
    });
    sim.spawn("fitter", fit, std::ref(crane), std::ref(scale), 30);
    sim.spawn("fitter", fit, std::ref(scale), std::ref(crane), 45);
    sim.schedule(100, [&] { tank.set_rate(-0.5); });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    return run_program({"yard", "A timber yard.", yard, {}, {.unit = 1min, .until = 48h}}, argc, argv);
}
