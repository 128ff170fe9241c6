// Error: spawn: the first argument is a name for the puck

#include <pucksim/pucksim.hpp>

void launch(pucksim::Simulation& sim) {
    sim.spawn([] { pucksim::wait_for(1); });
}
