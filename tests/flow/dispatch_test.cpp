// Stations that choose their servers, and that form batches.
#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

Puck bake(Bench& b, Station& oven, const std::string& name, Time time, BatchOptions batch, Time stay = 0) {
    return send(b, name, time, [&oven, batch, stay](Load& load) {
        oven.process(load, 10, {.batch = batch});
        if (stay > 0) wait_for(stay);
    });
}

}  // namespace

TEST_CASE("two servers with two alternating types need two set-ups") {
    for (const bool waits_for_a_fitter : {false, true}) {
        Bench b;
        const auto setup = [&](int, int) {
            if (waits_for_a_fitter) wait_for(1);
            return Time{1};
        };
        Station lathes{b.sim, "lathes", {.servers = 2, .setup = setup}};
        for (int i = 0; i < 102; ++i)
            send(b, "part", 10 * i, [&](Load& load) { lathes.process(load, 1); }, {.type = 1 + i % 2});
        b.run();
        CHECK(lathes.setups() == 2);
        CHECK(lathes.unit(2).entries() == 51);
    }
}

TEST_CASE("a load takes the free server with the shortest set-up, or the one that it names") {
    Bench b;
    Station lathes{
        b.sim, "lathes", {.servers = 3, .setup = [](int from, int to) { return Time{std::abs(to - from)}; }}};
    lathes.unit(2).set_setup(8);
    lathes.unit(3).set_setup(20);
    const auto turn = [&](Load& load) {
        lathes.process(load, 1);
        CHECK(load.server() == 2);
        lathes.process(load, 1, {.server = 3});
    };
    send(b, "A", 0, turn, {.type = 10});
    CHECK(b.run() == "A 14");
}

TEST_CASE("a batch is formed when the server comes free, by key, with a least and a most size") {
    Bench b;
    Station oven{b.sim, "oven"};
    const BatchOptions red{.key = 1, .least = 2, .most = 3};
    bake(b, oven, "A", 0, red);
    bake(b, oven, "X", 1, {.key = 2, .least = 2, .longest_wait = 40});
    bake(b, oven, "B", 2, red);
    int time = 3;
    for (const char* name : {"C", "D", "E", "F"}) bake(b, oven, name, time++, red);
    bake(b, oven, "G", 30, red);
    CHECK(b.run() == "A 12, B 12, C 22, D 22, E 22, F 40, G 40, X 51");
    CHECK(oven.batch_sizes().mean() == 2);
    CHECK(oven.completed() == 8);
    CHECK(oven.utilisation() == Approx(40.0 / 51));
}

TEST_CASE("loads that come in one instant go in one batch, which blocks its server until the last has left") {
    Bench b;
    Station oven{b.sim, "oven"};
    const BatchOptions any{.most = 4};
    bake(b, oven, "A", 0, any, 1);
    bake(b, oven, "B", 0, any, 5);
    bake(b, oven, "C", 0, any, 3);
    bake(b, oven, "D", 1, any);
    CHECK(b.run() == "A 11, C 13, B 15, D 25");
    CHECK(oven.usage().blocked == Approx(5.0 / 25));
    CHECK(oven.unit(1).utilisation() == Approx(20.0 / 25));
}

TEST_CASE("a failure holds up a whole batch, and one whose leader is cancelled begins again") {
    Bench b;
    Station oven{b.sim, "oven"};
    const Breakdowns failure{oven, Time::never(), 2, {.each_unit = true, .first = 8}};
    const BatchOptions pair{.least = 2, .most = 3};
    const Puck leader = bake(b, oven, "A", 0, pair);
    bake(b, oven, "B", 0, pair);
    bake(b, oven, "C", 0, pair);
    b.at(4, [&] { leader.cancel(); });
    CHECK(b.run() == "B 16, C 16");
}

TEST_CASE("misuse of batches and servers is named") {
    const auto process = [](const StationOptions& layout, ProcessOptions options) {
        return [=](Simulation& sim) {
            Station oven{sim, "oven", layout};
            Load load;
            oven.process(load, 1, options);
            load.server();
        };
    };
    check_error("at least 3 loads and at most 2", process({}, {.batch = {.least = 3, .most = 2}}));
    check_error("cannot gather", process({.input = 1}, {.batch = {.least = 3}}));
    check_error("no server with a number", process({}, {}));
}
