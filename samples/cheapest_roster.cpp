// The cheapest roster with which the emergency department meets its four-hour target: `cheapest_roster [BUDGET]`.
// This is the library call. The sample `emergency` makes the same search with
//   --search 'doctors[*]=0..6' --lowest cost --require 'breaches<=5%'

#include <iostream>

#include "emergency.hpp"

int main(int argc, char** argv) try {
    using namespace hospital;
    const Study study{.unit = 1min, .require = {{"breaches", "<=", 0.05}}};
    const SearchOptions search{.ranges = {"doctors[*]=0..6"},
                               .metric = "cost",
                               .goal = Best::lowest,
                               .budget = argc > 1 ? std::stoull(argv[1]) : 2000};
    std::cout << run_search(emergency_model("cheapest_roster", study), search, study);
} catch (const std::exception& problem) {
    std::cerr << "cheapest_roster [BUDGET]: " << problem.what() << '\n';
    return 2;
}
