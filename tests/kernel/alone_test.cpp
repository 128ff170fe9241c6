// A wait skips the scheduler if its puck is next anyway, or takes turns with only one other puck (see alone.hpp).
// Whatever the puck did just before such a wait must still take effect.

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

TEST_CASE("two pucks that take turns do what they would under an observer, which allows no short cut") {
    const auto story = [](std::uint64_t seed, bool observed) {
        Simulation sim{{.seed = seed, .until = 300}};
        const auto observer = observed ? std::make_unique<Observer>(sim) : nullptr;
        const Random length{sim, "length", UniformInteger{0, 6}};  // Whole numbers, for the sake of ties.
        const Random deed{sim, "deed", UniformInteger{0, 40}};
        const Counter pauser{sim, "pauser"};
        std::array<Puck, 2> pair;
        std::string told;
        const auto take_turns = [&](std::size_t me) {
            for (const Puck other = pair[1 - me];;) {
                try {
                    const double choice = deed();
                    if (choice == 0) other.interrupt();
                    if (choice == 1) sim.schedule(length(), [&] { told += "callback "; });
                    if (choice == 2) sim.schedule(length(), [] {}).cancel();
                    if (choice == 3) other.pause_delays(pauser);
                    if (choice < 10 && choice != 3) other.resume_delays(pauser);
                    wait_for(length());
                } catch (const Interrupt& interrupt) {
                    told += "left " + to_string(interrupt.remaining()) + ' ';
                    if (deed() < 20) wait_for(length());
                    CHECK(std::current_exception() != nullptr);
                }
                told += this_puck().label() + '@' + to_string(now()) + ' ' + other.waiting_for() + '\n';
            }
        };
        for (const std::size_t me : {0U, 1U}) {
            pair.at(me) = sim.spawn("puck", [&, me] {
                for (;;) {
                    try {
                        take_turns(me);
                    } catch (const Interrupt&) {
                        told += "again ";
                    }
                }
            });
        }
        const std::uint64_t fingerprint = sim.run().fingerprint;
        return told + std::to_string(fingerprint);
    };
    for (std::uint64_t seed = 1; seed <= 200; ++seed) REQUIRE(story(seed, false) == story(seed, true));
}

TEST_CASE("a delay that comes straight from a draw is as long as the same number from elsewhere") {
    Simulation sim;
    const Random straight{sim, "straight", Lognormal{.mean = 1e3, .deviation = 1e9}};  // Some are tiny, some huge.
    Generator same{1, 1, "straight"};
    sim.spawn("waiter", [&] {
        for (int i = 0; i < 1000; ++i) {
            const Time start = now();
            wait_for(straight());
            REQUIRE(now() - start == Time{Lognormal{.mean = 1e3, .deviation = 1e9}(same)});
        }
        const Random negative{sim, "negative", Constant{-1}};
        CHECK_THROWS_AS(wait_for(negative()), ModelError);
    });
    sim.run();
}
