// Error: these holds have no name

#include <pucksim/pucksim.hpp>

bool is_full(pucksim::Resource& bed) { return !pucksim::try_seize_all_for(10, {bed}); }
