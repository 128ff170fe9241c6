// A model for stepping through line by line. The tests find lines by their marks.
//
// Ship N arrives at N, waits for the only berth, and unloads N * 100 tonnes in 2 + N units of time. So they have the
// berth from 1 to 4, from 4 to 8, and from 8 to 13.

#include <fstream>
#include <memory>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Plan {
    std::string trouble;
    int laps = 0;
    int crowd = 0;
};

struct Ship {
    int number;
    int tonnes;
};

struct Quay {
    Control<int> berths;
    Facility crane;
    std::ofstream diary{"diary.txt"};
    std::unique_ptr<int> landed{};
};

int hours_for(const Ship& ship) {
    const int hours = 2 + ship.number;  // hours
    return hours;                       // return
}

void unload(Quay& quay, Ship& ship) {
    const auto hook = quay.crane.seize();                      // seize
    wait_for(hours_for(ship));                                 // work
    if (!quay.landed) quay.landed = std::make_unique<int>(0);  // first
    *quay.landed += ship.tonnes;                               // land
    quay.diary << "unloaded " << ship.number << std::endl;     // diary
}

void call(Quay& quay, int number, const Plan& plan) {
    Ship ship{number, 0};            // start
    for (int i = 0; i < 4; ++i) {    // loop
        ship.tonnes += 25 * number;  // load
    }
    const PuckDescription about{[&] { return fmt::format("{} tonnes", ship.tonnes); }};  // describe
    wait_for(number);                                                                    // arrive
    wait_until([&] { return quay.berths > 0; });                                         // queue
    --quay.berths;                                                                       // take
    unload(quay, ship);                                                                  // unload
    if (plan.trouble == "throw" && number == 2) throw std::runtime_error("planted");     // throw
    if (plan.trouble == "misuse" && number == 2) wait_until(1);                          // misuse
    if (plan.trouble == "crash" && number == 2) std::abort();                            // crash
    if (plan.trouble != "stall" || number != 2) ++quay.berths;                           // leave
}

void sail(int laps) {
    for (int lap = 1; lap <= laps; ++lap) {
        const int twice = 2 * lap;    // lap
        wait_for(twice > 0 ? 1 : 2);  // sail
    }
    wait_for(1);  // home
}

void harbour(Simulation& sim, const Plan& plan) {
    Quay quay{{sim, "berths", 1}, {sim, "crane"}};
    const Puck first = sim.spawn("ship", call, std::ref(quay), 1, plan);
    for (const int number : {2, 3}) sim.spawn("ship", call, std::ref(quay), number, plan);
    if (plan.trouble == "interrupt") sim.schedule(2.5, [&] { first.interrupt("storm"); });
    if (plan.trouble == "cancel") sim.schedule(2.5, [&] { first.cancel(); });
    if (plan.laps > 0) sim.spawn("ferry", sail, plan.laps);
    for (int i = 0; i < plan.crowd; ++i) sim.spawn("gull", [] { suspend(); });
    sim.run();  // run
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"quay",
                      "Three ships and one berth.",
                      harbour,
                      {{"trouble", &Plan::trouble, "What goes wrong"},
                       {"laps", &Plan::laps, "Of a ferry that meets nobody"},
                       {"crowd", &Plan::crowd, "Dormant gulls"}},
                      {.unit = 1min}};
    return run_program(model, argc, argv);
}
