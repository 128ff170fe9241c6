// A loop of simulations, the last of which has one bug for a memory checker to find.

#include <memory>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

int main() {
    for (int day = 1; day <= 3; ++day) {
        Simulation sim{{.until = 10}};
        auto stock = std::make_unique<int>(day);
        for (int i = 0; i < 5 * day; ++i) sim.spawn("idler", [i] { wait_for(i); });
        sim.spawn("clerk", [&sim, seen = stock.get()] {
            wait_for(2);
            sim.output("stock", *seen);
        });
        if (day == 3) sim.schedule(1, [&] { stock.reset(); });
        sim.run();
    }
}
