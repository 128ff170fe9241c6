// Error: a Counter counts whole things

#include <pucksim/pucksim.hpp>

void sell(pucksim::Counter& litres) { litres += 1.25; }
