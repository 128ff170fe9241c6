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
    send(b, "other key", 0, [&](Load& load) { CHECK_FALSE(trays.try_combine_for(7, load, 1).has_value()); });
    CHECK(b.run() == "A 5, B 5, C 5.5, other key 7, E 10, D 10.5");
    CHECK(oven.completed() == 2);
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
