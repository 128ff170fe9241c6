// A small model whose every event is known, for the debugger, the traces and gdb. The tests find lines by their marks.

#include <iostream>

#include <pucksim/app.hpp>

using namespace pucksim;

namespace {

struct Plan {
    bool deadlock = false;
    bool throws = false;
    bool forgetful = false;
    bool endless = false;
    bool crashes = false;
    int crowd = 0;
};

struct Workshop {
    Facility drill;
    Facility saw;
    Control<int> done;
    Control<double> heat{20};
};

void use(Workshop& shop, Facility& first, Facility& second, Time length) {
    int marker = 100 + static_cast<int>(this_puck().id());
    auto one = first.seize();   // seize first
    wait_for(length);           // first wait
    auto two = second.seize();  // seize second
    wait_for(marker - 100);     // second wait
    ++shop.done;                // count
}

void worker(Workshop& shop, bool reversed, int start) {
    wait_for(start);  // start
    use(shop, reversed ? shop.saw : shop.drill, reversed ? shop.drill : shop.saw, 2.5);
    std::cout << "printed by " << this_puck().label() << '\n';
}

void workshop(Simulation& sim, const Plan& plan) {
    static int runs = 0;
    Workshop shop{{sim, "drill"}, {sim, "saw"}, {sim, "jobs done", 0}};
    PuckSet bench{sim, "bench"};

    sim.spawn("worker", worker, std::ref(shop), false, 1);
    sim.spawn("worker", worker, std::ref(shop), plan.deadlock, plan.forgetful ? 2 + runs++ : 2);
    sim.spawn("foreman", [&] {
        bench.insert(this_puck());
        wait_until([&] { return shop.heat < 50 && shop.done == 2; });  // condition
        if (plan.throws) throw std::runtime_error("planted");
        while (plan.endless) wait_for(1);
    });
    for (int i = 0; i < plan.crowd; ++i) sim.spawn({.name = "onlooker", .stack_size = 65536}, [] { suspend(); });
    if (plan.crashes) sim.schedule(3, [] { std::abort(); });
    sim.run();
}

}  // namespace

int main(int argc, char** argv) {
    const Model model{"workshop",
                      "Two workers, two tools and a foreman.",
                      workshop,
                      {{"deadlock", &Plan::deadlock, "The second worker takes the tools in the other order"},
                       {"throws", &Plan::throws, "The foreman throws"},
                       {"forgetful", &Plan::forgetful, "Each run differs from the last"},
                       {"endless", &Plan::endless, "The foreman never stops"},
                       {"crashes", &Plan::crashes, "Abort at time 3"},
                       {"crowd", &Plan::crowd, "Dormant onlookers"}}};
    return run_program(model, argc, argv);
}
