// Error: an element cannot be moved

#include <pucksim/pucksim.hpp>

void add(std::vector<pucksim::Tally>& stays, pucksim::Simulation& sim) { stays.emplace_back(sim, "stay"); }
