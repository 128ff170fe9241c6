// A suspended puck for gdb to look into, on a processor that is only emulated.

#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

void sleep_deeply(int depth) {
    const int marker = 100 + depth;
    depth > 0 ? sleep_deeply(depth - 1) : wait_for(marker);
}

void look_here(Simulation& sim) { sim.stop(); }

}  // namespace

int main() {
    Simulation sim;
    sim.spawn("sleeper", sleep_deeply, 2);
    sim.spawn("watcher", look_here, std::ref(sim));
    sim.run();
}
