// Error: spawn: the function cannot be called with these arguments

#include <pucksim/pucksim.hpp>

void ship(int tonnes);

void launch(pucksim::Simulation& sim) { sim.spawn("ship", ship, "heavy"); }
