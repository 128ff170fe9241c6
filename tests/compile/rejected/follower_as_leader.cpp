// Error: try_combine_for has three outcomes

#include <pucksim/pucksim.hpp>

void bake(pucksim::Combiner& trays, pucksim::Load& cake) {
    if (const auto batch = trays.try_combine_for(5, cake)) pucksim::wait_for(1);
}
