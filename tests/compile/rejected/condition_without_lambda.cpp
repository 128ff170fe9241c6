// Error: a condition must be a function

#include <pucksim/pucksim.hpp>

void wait_for_stock(pucksim::Control<int>& x) { pucksim::wait_until(x > 3); }
