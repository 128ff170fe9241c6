// A compound condition with the clock in it: a ship needs a berth and a tug together, or gives up at exactly 17:00.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Port {
    Control<int> berths;
    Control<int> tugs;
};

void say(const char* what) {
    fmt::print("{:02.0f}:{:02.0f} {} {}\n", std::floor(now() / 1h), now() % 1h, this_puck().name(), what);
}

void ship(Port& port, Time arrival, Time stay) {
    wait_until(arrival);
    say("arrives");
    wait_until([&] { return (port.berths > 0 && port.tugs > 0) || reached(17h); });
    if (now() >= 17h) return say("gives up");

    --port.berths;
    --port.tugs;
    say("is towed in");
    wait_for(45min);
    ++port.tugs;
    wait_for(stay);
    ++port.berths;
    say("sails");
}

void harbour(Simulation& sim) {
    Port port{{sim, "berths", 2}, {sim, "tugs", 1}};
    sim.spawn("Aurora", ship, std::ref(port), 8h, 4h);
    sim.spawn("Boreas", ship, std::ref(port), 8h + 15min, 9h);
    sim.spawn("Calypso", ship, std::ref(port), 10h, 5h);
    sim.spawn("Dione", ship, std::ref(port), 11h, 2h);
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{
        "harbour", "Ships wait for a berth and a tug together, until 17:00.", harbour, {}, {.unit = 1min}};
    return run_program(model, argc, argv, {.report = no_report});
}
