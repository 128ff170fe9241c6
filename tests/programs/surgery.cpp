// A model for the web page: outputs with targets, a calendar, tables, a histogram, a group and a hidden element.

#include <deque>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Plan {
    int doctors = 2;
    double speed = 1;
    int rooms = 2;
    bool jam = false;
    int desks = 0;
};

/// Its clocks go forward by an hour at 1:00 on Sunday, 28 March 2027.
std::chrono::seconds summer_time(std::chrono::sys_seconds moment) {
    return moment < std::chrono::sys_days{2027y / 3 / 28} + 1h ? 0h : 1h;
}

void surgery(Simulation& sim, const Plan& plan) {
    const SimulationCalendar calendar{sim, {2027y / 3 / 27, 8h}, TimeZone{summer_time}};
    Resource doctors{sim, "doctors", plan.doctors};
    Facility kettle{sim, "kettle"};
    Facility tap{sim, "tap"};
    std::deque<Facility> rooms;
    while (std::ssize(rooms) < plan.rooms) rooms.emplace_back(sim, fmt::format("room {}", rooms.size() + 1));
    sim.hide("kettle");
    if (plan.rooms == 2) sim.group("rooms", "room *");
    Tally stay{sim, "stay", Bins{0, 10, 6}};
    const Tabulation by_hour{stay, RowsBy::hour_of_day() & RowsBy::puck_name(), {.name = "stays", .threshold = 30}};
    const Tabulation by_class{doctors, RowsBy::puck_name()};

    const Random work{sim, "work", Exponential{.mean = 12}};
    std::size_t patients = 0;
    const auto visit = [&] {
        const Time start = now();
        {
            auto doctor = doctors.seize();
            wait_for(work() / plan.speed);
        }
        auto room = rooms[patients++ % rooms.size()].seize();
        wait_for(5);
        stay.record(now() - start);
    };
    const Source minor{sim, "minor", Exponential{.mean = 15}, visit};
    const Source major{sim, "major", Exponential{.mean = 30}, visit};
    const auto make_tea = [&](Facility& first, Facility& second) {
        auto one = first.seize();
        wait_for(1);
        auto other = second.seize();
    };
    sim.spawn("nurse", make_tea, std::ref(kettle), std::ref(tap));
    if (plan.jam) sim.spawn("porter", make_tea, std::ref(tap), std::ref(kettle));
    std::deque<Facility> desks;
    while (std::ssize(desks) < plan.desks) desks.emplace_back(sim, fmt::format("desk {}", desks.size() + 1));
    const auto enquire = [](Facility& desk) {
        auto clerk = desk.seize();
        wait_for(1000);
    };
    if (plan.desks > 0)
        sim.spawn("door", [&] {
            for (;; wait_for(1))
                for (Facility& desk : desks) spawn("visitor", enquire, std::ref(desk));
        });
    sim.run();
    sim.output("mean_stay", stay.mean(), {.label = "Mean stay", .unit = "minutes", .at_most = 60});
    sim.output("doctors", plan.doctors, {.label = "Doctors on duty", .at_least = 3});
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"surgery",
                      "Patients see a doctor and then rest.",
                      surgery,
                      {{"doctors", &Plan::doctors, "On duty", at_least(1)},
                       {"speed", &Plan::speed, "Of their work", above(0)},
                       {"rooms", &Plan::rooms, "To rest in", at_least(1)},
                       {"jam", &Plan::jam, "Two of the staff deadlock"},
                       {"desks", &Plan::desks, "Each gets a visitor a minute, and serves none in time", at_least(0)}},
                      {.unit = 1min, .until = 48h}};
    return run_program(model, argc, argv);
}
