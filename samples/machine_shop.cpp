// Machines make parts and break down. One repairer mends them, and between repairs does other jobs, which a broken
// machine preempts. The system is that of SimPy's machine shop example.

#include <deque>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Shop {
    int machines = 10;
    double mean_uptime = 300;
    double repair_minutes = 30;
};

void machine_shop(Simulation& sim, const Shop& shop) {
    Facility repairer{sim, "repairer"};
    Counter parts{sim, "parts"};
    Counter other_jobs{sim, "other jobs"};
    const Random part_time{sim, "part time", TruncatedNormal{.mean = 10, .deviation = 2, .low = 0}};

    const auto repair = [&] {
        auto hands = repairer.preempt();
        wait_for(shop.repair_minutes);
    };
    const auto make_parts = [&](Facility& machine, const Random& minutes) {
        for (;;) {
            auto hold = machine.seize();
            wait_for(minutes());  // Stands still while the machine is broken.
            ++parts;
        }
    };
    std::deque<Facility> machines;
    std::deque<Breakdowns> breakdowns;
    while (std::ssize(machines) < shop.machines) {
        Facility& machine = machines.emplace_back(sim, fmt::format("machine {}", machines.size() + 1));
        breakdowns.emplace_back(machine, Exponential{.mean = shop.mean_uptime}, repair,
                                BreakdownOptions{.wear = Wear::busy, .priority = 1});
        sim.spawn("operator", make_parts, std::ref(machine), part_time.for_entity(machines.size()));
    }
    sim.spawn("other jobs", [&] {
        for (;;) {
            auto hands = repairer.seize();
            wait_for(30min);
            ++other_jobs;
        }
    });
    sim.run();

    double broken = 0;
    for (const Facility& machine : machines) broken += machine.usage().broken;
    sim.output("parts_per_hour", 60 * parts.rate());
    sim.output("machines_broken", broken);
    sim.output("other_jobs_per_hour", 60 * other_jobs.rate());
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"machine_shop",
                      "Machines that break down, and a repairer whose other jobs give way to them.",
                      machine_shop,
                      {{"machines", &Shop::machines, "How many there are", between(1, 100'000)},
                       {"mean-uptime", &Shop::mean_uptime, "Minutes of work between failures", above(0)},
                       {"repair-minutes", &Shop::repair_minutes, "The time that a repair takes", at_least(0)}},
                      {.unit = 1min, .until = 28 * 24h}};
    return run_program(model, argc, argv);
}
