// A model for the web page, with nothing random in it. A driver keeps a truck, and a belt feeds the saw.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Mill {
    int sawing = 9;
    int rest = 0;
    int first_day = 22;
};

/// From 1:00 to 13:00, the truck brings four packs every 20 minutes, plus the driver's rest.
void sawmill(Simulation& sim, const Mill& mill) {
    const SimulationCalendar calendar{sim, 2027y / 3 / mill.first_day};
    if (mill.sawing == 0) throw std::runtime_error("the blade has snapped");
    Network roads{sim, "roads"};
    const Location deck = roads.add_location("deck", {.at = MapPoint{0, 0}});
    const Location forest = roads.add_location("forest", {.at = MapPoint{500, 0}});
    roads.add_path(deck, forest);
    const DutyRoster shift{{{1h, 13h, 1}}};
    const VehicleOptions lorry{.vehicles = 1, .capacity = 4, .speed = 100};
    Fleet trucks{
        sim, "trucks", roads, {.types = {lorry}, .home = deck, .load_time = 8, .unload_time = 2, .roster = shift}};
    Conveyor belt{sim, "belt", {.length = 2, .speed = 10, .item_length = 1}};
    Station saw{sim, "saw", {.input = 1}};
    RateLevel slurry{sim, "slurry", {.value = 735}};
    RateLevel boiler{sim, "boiler"};
    const RateFlow pump{sim, "pump", slurry, boiler, 1};

    const auto pack = [&] {
        Load logs;
        belt.convey(logs);
        saw.process(logs, mill.sawing);
    };
    sim.spawn("driver", [&] {
        VehicleHold truck = trucks.seize(1);
        for (;; wait_for(mill.rest)) {
            truck.drive_to(forest);
            truck.load();
            truck.drive_to(deck);
            truck.unload();
            for (int i = 0; i < 4; ++i) spawn("pack", pack);
        }
    });
    sim.run();
    sim.output("sawing", mill.sawing, {.label = "Time to saw", .unit = "minutes", .at_most = 10});
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"sawmill",
                      "A truck brings packs of logs to a saw.",
                      sawmill,
                      {{"sawing", &Mill::sawing, "Minutes for a pack. The run fails at 0", at_least(0)},
                       {"rest", &Mill::rest, "Minutes between trips", at_least(0)},
                       {"first-day", &Mill::first_day, "Of March 2027", between(1, 31)}},
                      {.unit = 1min, .until = 49h}};
    return run_program(model, argc, argv);
}
