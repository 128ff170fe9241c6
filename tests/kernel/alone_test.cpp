// A puck that is next anyway skips the scheduler. Whatever it has just done must still take effect at its next wait.

#include <doctest/doctest.h>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

/// The time at which the run ends, when a lone puck does `deed` at 2 and then waits 5 more and stops the run.
Time end_after(const std::function<void(Simulation&)>& deed) {
    Simulation sim{{.until = 100}};
    sim.spawn("lone", [&] {
        wait_for(1);
        wait_for(1);
        deed(sim);
        wait_for(5);
        sim.stop();
    });
    return sim.run().end_time;
}

}  // namespace

TEST_CASE("a lone puck's wait notices new events") {
    CHECK(end_after([](Simulation&) {}) == 7);
    CHECK(end_after([](Simulation& sim) { sim.stop(); }) == 2);
    CHECK(end_after([](Simulation& sim) { spawn("other", [&sim] { sim.stop(); }); }) == 2);
    CHECK(end_after([](Simulation& sim) { sim.schedule(3, [&sim] { sim.stop(); }); }) == 5);
    CHECK(end_after([](Simulation&) { wait_for(98); }) == 100);
    CHECK(
        end_after([](Simulation& sim) {
            const Resource desk{sim, "desk", 1, {.shifts = {{{4, 0}}}, .on_shift_change = [&sim](int) { sim.stop(); }}};
            wait_for(3);
        }) == 4);
}

TEST_CASE("a lone puck's wait notices disturbances, misuse and observers") {
    CHECK_THROWS_AS(end_after([](Simulation&) { this_puck().interrupt(); }), Interrupt);
    CHECK_THROWS_AS(end_after([](Simulation&) { wait_until([] { return wait_for(1), true; }); }), ModelError);
    CHECK_THROWS_AS(end_after([](Simulation& sim) {
                        Resource desk{sim, "desk", 1, {.on_seize = [](Puck, int) { wait_for(1); }}};
                        const Hold hold = desk.seize();
                    }),
                    ModelError);
    CHECK(end_after([](Simulation& sim) {
              const Counter pauser{sim, "pauser"};
              this_puck().pause_delays(pauser);
              wait_for(1);
          }) == 100);

    struct WaitCounter : Observer {
        using Observer::Observer;
        void on_wait(Puck) override { ++count; }
        int count = 0;
    };
    end_after([](Simulation& sim) {
        WaitCounter waits{sim};
        wait_for(1);
        CHECK(waits.count == 1);
    });
}
