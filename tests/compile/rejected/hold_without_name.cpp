// Error: this hold has no name

#include <pucksim/pucksim.hpp>

bool admit(pucksim::Resource& bed) {
    if (bed.try_seize_for(10)) pucksim::wait_for(1);
    return true;
}
