// Trucks carry a pile of sand to another town. After T. Holan's lecture notes on discrete simulation.

#include <cmath>
#include <map>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Truck {
    int number;
    double tonnes;
    double km_per_hour;
    double load_minutes;
    double unload_minutes;
};

struct Job {
    std::vector<Truck> fleet{{1, 10, 60, 60, 6}, {2, 10, 90, 60, 6}, {3, 20, 60, 120, 10}};
    double sand = 1000;
    double distance = 60;
    int loaders = 1;
    bool calendar = false;
};

std::vector<Truck> read_fleet(const std::string& path) {
    std::map<int, Truck> by_number;
    for (const auto& row : read_table(path, {"truck", "tonnes", "km_per_hour", "load_minutes", "unload_minutes"})) {
        for (const char* column : {"tonnes", "km_per_hour"})
            if (row.number(column) <= 0) row.reject(column, "must be above 0");
        for (const char* column : {"load_minutes", "unload_minutes"})
            if (row.number(column) < 0) row.reject(column, "cannot be negative");
        const Truck truck{row.integer("truck"), row.number("tonnes"), row.number("km_per_hour"),
                          row.number("load_minutes"), row.number("unload_minutes")};
        if (!by_number.emplace(truck.number, truck).second) row.reject("truck", "is the number of another truck");
    }
    if (by_number.empty()) throw InputError(path + ": has no trucks");
    std::vector<Truck> fleet;
    fleet.reserve(by_number.size());
    for (const auto& [number, truck] : by_number) fleet.push_back(truck);
    return fleet;
}

void trucks(Simulation& sim, const Job& job) {
    Network road{sim, "road"};
    const Location near = road.add_location("near town", {.at = MapPoint{0, 0}});
    const Location far = job.distance > 0 ? road.add_location("far town", {.at = MapPoint{job.distance, 0}}) : near;
    if (far != near) road.add_path(near, far);

    const auto of = [&](const Vehicle& truck) { return job.fleet[static_cast<std::size_t>(truck.number() - 1)]; };
    FleetOptions options{.home = near,
                         .load_time = [&](const Vehicle& truck) { return of(truck).load_minutes; },
                         .unload_time = [&](const Vehicle& truck) { return of(truck).unload_minutes; }};
    for (const Truck& truck : job.fleet)
        options.types.push_back({.capacity = truck.tonnes, .speed = truck.km_per_hour / 60});
    Fleet fleet{sim, "fleet", road, options};
    Storage pile{sim, "pile", job.sand, {.contents = job.sand}};
    Resource loaders{sim, "loaders", job.loaders};
    Time finish;

    const auto haul = [&](int place_in_fleet) {
        VehicleHold truck = fleet.seize(place_in_fleet);
        const auto note = [&](const char* what) {
            if (!job.calendar) return;
            const long minutes = std::lround(now());
            fmt::print("{}:{:02} {} {}\n", minutes / 60, minutes % 60, of(truck).number, what);
        };
        const int own_priority = this_puck().priority();
        while (!pile.empty()) {
            this_puck().set_priority(1);  // With equal priorities, trucks load in the order in which they came.
            auto loader = loaders.seize();
            this_puck().set_priority(own_priority);
            if (pile.empty()) break;
            note("loads");
            const double sand = std::min(truck.capacity(), pile.contents());
            pile.leave(sand);
            truck.load(sand);
            loader.release();
            note("leaves");
            truck.drive_to(far);
            note("unloads");
            truck.unload();
            finish = now();
            note("returns");
            truck.drive_to(near);
            note("arrives");
        }
    };
    // The priorities decide among trucks that come at the same instant: the lower number first.
    for (int place = 1; place <= fleet.size(); ++place)
        sim.spawn({.name = "truck", .priority = 1 - place}, haul, place);

    sim.run();
    sim.output("finish_minutes", finish);
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{
        "trucks",
        "Trucks carry a pile of sand to another town.",
        trucks,
        {{"fleet", &Job::fleet, "A table of truck, tonnes, km_per_hour, load_minutes and unload_minutes", read_fleet},
         {"sand", &Job::sand, "Tonnes in the pile", between(0, 1e12)},
         {"distance", &Job::distance, "Kilometres to the far town", between(0, 1e9)},
         {"loaders", &Job::loaders, "Trucks that can load at once", at_least(1)},
         {"calendar", &Job::calendar, "Print each event"}},
        {.unit = 1min}};
    return run_program(model, argc, argv);
}
