// One model under the rules of seven simulation tools. The results are the times at which each puck is served.

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Tool {
    Rules rules;
};

void tool_rules(Simulation& sim, const Tool& tool) {
    const auto use = [&](Resource& resource, int units, double length, const char* result) {
        const Hold hold = resource.seize(units);
        if (result != nullptr) sim.output(result, now());
        wait_for(length);
    };
    const auto come_at = [&](double time, Resource& resource, int units, double length, const char* result) {
        wait_until(time);
        use(resource, units, length, result);
    };

    // At 10 a puck releases the machine and asks again at once. Another, of lower priority, has waited since 1.
    Facility machine{sim, "machine", {.rules = tool.rules}};
    sim.spawn({.name = "releaser", .priority = 1}, [&] {
        use(machine, 1, 10, nullptr);
        use(machine, 1, 5, "releaser");
    });
    sim.spawn("waiter", come_at, 1, std::ref(machine), 1, 5, "waiter");

    // One of two operators is free from 10, and the other from 20. The first waiter needs both, the second only one.
    Resource operators{sim, "operators", 2, {.rules = tool.rules}};
    sim.spawn("short job", come_at, 0, std::ref(operators), 1, 10, nullptr);
    sim.spawn("long job", come_at, 0, std::ref(operators), 1, 20, nullptr);
    sim.spawn("pair job", come_at, 1, std::ref(operators), 2, 5, "needs_two");
    sim.spawn("small job", come_at, 2, std::ref(operators), 1, 15, "needs_one");
    sim.schedule(11, [&] { sim.output("free_at_11", operators.free()); });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"tool_rules",
                      "Who is served first, under the rules of each tool.",
                      tool_rules,
                      {{"tool",
                        &Tool::rules,
                        "Whose rules",
                        {{"Arena", Rules::arena()},
                         {"Simio", Rules::simio()},
                         {"ExtendSim", Rules::extendsim()},
                         {"ProModel", Rules::promodel()},
                         {"SLX", Rules::slx()},
                         {"GPSS/H", Rules::gpssh()},
                         {"AutoMod", Rules::automod()}}}},
                      {.sweeps = {parse_sweep("tool=Arena,Simio,ExtendSim,ProModel,SLX,GPSS/H,AutoMod")}}};
    return run_program(model, argc, argv);
}
