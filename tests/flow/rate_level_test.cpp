#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("a condition on a level wakes at the first tick at which it is true") {
    // At a rate of n/10 it is at 0.3 after 3/n, which for 11 and 13 is between two ticks.
    for (const std::int64_t tenths : {1, 3, 7, 11, 13, 1000}) {
        for (const double sign : {1, -1}) {
            Bench b;
            RateLevel tank{b.sim, "tank", {.rate = sign * static_cast<double>(tenths) / 10, .low = -9}};
            std::int64_t reaches = 0;
            std::int64_t passes = 0;
            b.at(0, [&] {
                wait_until([&] { return sign > 0 ? tank >= 0.3 : tank <= -0.3; });
                reaches = now().ticks();
                CHECK(sign * tank.value() >= 0.3);
                wait_until([&] { return sign > 0 ? 0.3 < tank : -0.3 > tank; });
                passes = now().ticks();
            });
            b.run();
            CHECK(reaches == (3 * Time::ticks_per_unit + tenths - 1) / tenths);
            CHECK(passes == 3 * Time::ticks_per_unit / tenths + 1);
        }
    }
}

TEST_CASE("changes of rate and value move the crossing") {
    Bench b;
    RateLevel tank{b.sim, "tank", {.rate = 1, .high = 100}};
    b.watch("ten", [&] { return tank >= 10; });
    b.watch("full", [&] { return tank.full(); });
    b.watch("empty", [&] { return reached(1) && tank.empty(); });
    b.watch("never", [&] { return tank > 100 || tank > 1e300; });
    b.sim.schedule(4, [&] { tank.add_rate(2); });
    b.sim.schedule(7, [&] { tank.add(27); });
    b.sim.schedule(30, [&] { tank.set_rate(-8); });
    CHECK(b.run() == "ten 6, full 27, empty 42.5");
    CHECK(b.result.end_time == 42.5);
}

TEST_CASE("a level does not drift") {
    Bench b;
    RateLevel tank{b.sim, "tank"};
    b.at(0, [&] {
        for (int i = 0; i < 1000; ++i) {
            tank.set_rate(0.1);
            wait_until([&] { return tank >= 0.7; });
            tank.set_rate(-0.7);
            wait_until([&] { return tank.empty(); });
        }
        b.note("done");
    });
    CHECK(b.run() == "done 8000");
}

TEST_CASE("two levels can be compared, across a bound") {
    Bench b;
    const RateLevel hare{b.sim, "hare", {.value = 1, .rate = 5, .high = 12}};
    const RateLevel tortoise{b.sim, "tortoise", {.rate = 2}};
    b.watch("caught", [&] { return tortoise >= hare; });
    CHECK(b.run() == "caught 6");
}

TEST_CASE("a level's statistics follow its slope, from the warm-up on") {
    Bench b{{.warmup = 2, .until = 12}};
    RateLevel tank{b.sim, "tank", {.rate = 2, .high = 10}};
    b.sim.schedule(8, [&] { tank.set_rate(-5); });
    b.run();
    for (const auto& [metric, value] : {std::pair{"mean", 6.1},
                                        {"min", 0.0},
                                        {"max", 10.0},
                                        {"rising_share", 0.3},
                                        {"full_share", 0.3},
                                        {"falling_share", 0.2},
                                        {"empty_share", 0.2}})
        CHECK(b.result["tank"][metric] == Approx(value));
}

TEST_CASE("misuse of levels") {
    check_error("must be from low (0) to high (1)", [](Simulation& sim) {
        RateLevel l{sim, "l", {.value = 2, .high = 1}};
    });
    check_error("a rate must be from -1e12 to 1e12", [](Simulation& sim) { RateLevel{sim, "l"}.set_rate(NAN); });
    check_error("Compare the level itself", [](Simulation& sim) {
        const RateLevel level{sim, "l"};
        wait_until([&] { return level.value() > 1; });
    });
}
