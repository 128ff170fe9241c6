#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("combined loads travel as one until they are split") {
    Bench b;
    Station saw{b.sim, "saw"};
    Station oven{b.sim, "oven"};
    Combiner trays{b.sim, "trays", 3};
    for (const char* name : {"A", "B", "C", "D", "E"}) {
        send(b, name, 0, [&](Load& load) {
            saw.process(load, 1);
            if (!trays.combine_within(4, load)) return;
            oven.process(load, 2);
            load.split();
            wait_for(0.5);
        });
    }
    send(b, "other key", 0, [&](Load& load) { CHECK(trays.try_combine_for(7, load, 1).gave_up()); });
    CHECK(b.run() == "A 5, B 5, C 5.5, other key 7, E 10, D 10.5");
    CHECK(oven.completed() == 2);
}

TEST_CASE("a combiner counts its batches, their sizes and their times to fill, from the warm-up on") {
    Bench b{{.warmup = 5, .until = 40}};
    Combiner trays{b.sim, "trays", 3};
    // The batches are {0, 1, 2}, in the warm-up, then {4, 6, 9}, {12, 13} at 22, and {25, 26, 27}.
    for (const int time : {0, 1, 2, 4, 6, 9, 12, 13, 25, 26, 27, 35})
        send(b, "A", time, [&](Load& load) { static_cast<void>(trays.combine_within(10, load)); });
    send(b, "gives up", 23, [&](Load& load) { CHECK(trays.try_combine_for(2.5, load).gave_up()); });
    std::vector<Time> seen;
    b.at(0, [&] {
        wait_until([&] { return trays.batches() == 2; });
        seen.push_back(now());
    });
    b.run();
    CHECK(seen == std::vector<Time>{22});
    CHECK((trays.batches() == 3 && trays.waiting() == 1));
    CHECK((trays.batch_sizes().min() == 2 && trays.fill_times().min() == 2));
    for (const auto& [metric, value] : {std::pair{"batches", 3.0},
                                        {"mean_batch_size", 8.0 / 3},
                                        {"mean_fill_time", (5 + 10 + 2) / 3.0},
                                        {"max_fill_time", 10},
                                        {"served", 8},
                                        {"gave_up", 1},
                                        {"still_waiting", 1}})
        CHECK(b.result["trays"][metric] == Approx(value));
}

TEST_CASE("a batch of n Poisson arrivals fills in n - 1 gaps") {
    Simulation sim{{.until = 40'000}};
    Combiner crates{sim, "crates", 5};
    const Source bottles{sim, "bottle", Exponential{.mean = 2}, [&] {
                             Load bottle;
                             const bool leads = crates.combine(bottle);
                             CHECK(bottle.count() == (leads ? 5 : 1));
                         }};
    sim.run();
    CHECK(std::abs(crates.fill_times().mean() - 4 * 2) < 0.25);
    CHECK(std::abs(crates.fill_times().variance() - 4 * 2 * 2) < 2);
}

TEST_CASE("batches nest, and a split undoes only the latest") {
    Bench b;
    Combiner boxes{b.sim, "boxes", 2};
    Combiner pallets{b.sim, "pallets", 2};
    for (int i = 0; i < 4; ++i) {
        send(b, "out", 0, [&](Load& load) {
            if (!boxes.combine(load)) return;
            if (pallets.combine(load)) {
                wait_for(10);
                load.split();
            }
            wait_for(1);
        });
    }
    CHECK(b.run() == "out 11, out 11, out 11, out 11");
}

TEST_CASE("a deadlock through a combined load has its cycle") {
    Bench b;
    Combiner pairs{b.sim, "pairs", 2};
    Facility clamp{b.sim, "clamp"};
    send(b, "A", 0, [&](Load& load) {
        const Hold hold = clamp.seize();
        CHECK_FALSE(pairs.combine(load));
    });
    send(b, "B", 1, [&](Load& load) {
        CHECK(pairs.combine(load));
        const Hold hold = clamp.seize();
    });
    CHECK(b.run().empty());
    REQUIRE(b.result.deadlock.size() == 2);
    CHECK(b.result.deadlock[0].waiting_for == "actor#2 to split its load");
}

TEST_CASE("a combiner may go as soon as its batch is complete") {
    Bench b;
    auto pairs = std::make_unique<Combiner>(b.sim, "pairs", 2);
    send(b, "A", 0, [&](Load& load) { CHECK_FALSE(pairs->combine(load)); });
    send(b, "B", 1, [&](Load& load) {
        CHECK(pairs->combine(load));
        pairs.reset();
        wait_for(1);
    });
    CHECK(b.run() == "B 2, A 2");
}

TEST_CASE("misuse of combiners") {
    check_error("combiner 'c': the size of its batches must be", [](Simulation& sim) { Combiner c{sim, "c", 0}; });
    check_error("combiner 'c' was destroyed while", [](Simulation& sim) {
        Combiner pairs{sim, "c", 2};
        spawn("half", [&] {
            Load load;
            static_cast<void>(pairs.combine(load));
        });
        wait_for(1);
    });
}
