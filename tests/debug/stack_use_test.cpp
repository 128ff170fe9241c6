#include <doctest/doctest.h>

#include <pucksim/debug/profiler.hpp>
#include <pucksim/kernel/this_puck.hpp>

using namespace pucksim;

namespace {

template <std::size_t size>
[[gnu::noinline]] void use_stack() {
    [[maybe_unused]] volatile char frame[size];
    for (volatile char& byte : frame) byte = 1;
}

}  // namespace

TEST_CASE("the deepest use of a stack leaves out what earlier simulations did with it") {
    {
        Simulation earlier;
        for (int i = 0; i < 2; ++i) earlier.spawn("deep", use_stack<110'000>);
        earlier.run();
    }
    Simulation sim;
    sim.spawn("before the profiler", use_stack<70'000>);
    const Profiler profiler{sim};
    sim.spawn("after the profiler", use_stack<70'000>);
    sim.run();
    CHECK(profiler.profile().deepest_stack >= 70'000);
    CHECK(profiler.profile().deepest_stack < 90'000);
}
