// A user of pucksim::core. It prints 6.

#include <iostream>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

int main() {
    Simulation sim;
    Facility teller{sim, "teller"};
    for (int customer = 0; customer < 3; ++customer) {
        sim.spawn("customer", [&] {
            const auto turn = teller.seize();
            wait_for(2);
        });
    }
    std::cout << sim.run().end_time << '\n';
}
