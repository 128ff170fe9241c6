// Stations that choose their servers, and that form batches.
#include <deque>
#include <map>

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

TEST_CASE("a random set-up is drawn for its own load, on the server whose mean set-up is the shortest") {
    Simulation sim;
    const Random noise{sim, "noise", Uniform{1, 3}};
    double size = 0;
    const auto setup = [&](int from, int) { return Time{size * (noise() + (from == 1 ? 1 : 0))}; };
    Station lathes{sim, "lathes", {.servers = 2, .setup = setup}};
    int late_on_slower = 0;
    sim.spawn("parts", [&] {
        for (int part = 0; part < 200; ++part) {
            for (const int number : {1, 2}) lathes.unit(number).set_setup(number);
            size = part % 2 == 0 ? 1 : 10;
            const Time start = now();
            Load load;
            lathes.process(load, 0);
            REQUIRE(std::abs(double{now() - start} / size - (load.server() == 1 ? 3 : 2)) <= 1);
            late_on_slower += part >= 100 && load.server() == 1 ? 1 : 0;
        }
    });
    sim.run();
    CHECK(late_on_slower == 0);
}

TEST_CASE("choosing among servers does not shorten the mean of a random set-up") {
    Simulation sim;
    const Random length{sim, "length", Exponential{.mean = 10}};
    Station lathes{sim, "lathes", {.servers = 3, .setup = [&](int, int) { return Time{length()}; }}};
    sim.spawn("parts", [&] {
        for (int part = 0; part < 2000; ++part) {
            for (int number = 1; number <= 3; ++number) lathes.unit(number).set_setup(number);
            Load load;
            lathes.process(load, 0);
        }
    });
    sim.run();
    CHECK(std::abs(double{sim.now()} / 2000 - 10) < 0.8);  // The standard error is 0.22.
}

TEST_CASE("a set-up that depends on the time is not kept from an earlier comparison") {
    Bench b;
    Station lathes{b.sim, "lathes", {.servers = 2, .setup = [](int from, int) { return now() + from; }}};
    lathes.unit(1).set_setup(1);
    lathes.unit(2).set_setup(2);
    send(b, "A", 0, [&](Load& load) { lathes.process(load, 100); }, {.type = 3});
    send(b, "B", 10, [&](Load& load) { lathes.process(load, 1); }, {.type = 3});
    CHECK(b.run() == "B 23, A 101");
}

TEST_CASE("a batch takes the best waiters that its server may take") {
    Bench b;
    const auto may_take = [](const ResourceUnit&, const UnitRequest& load) { return load.priority() != 1; };
    const auto lowest_first = [](const ResourceUnit&, const UnitRequest& load) { return load.priority(); };
    Station oven{b.sim, "oven", {.dispatch = {.may_take = may_take, .rank_waiters = lowest_first}}};
    bake(b, oven, "first", 0, {});
    int count = 0;
    for (const int priority : {2, 2, 2, 2, 1, 1, 0, 0}) {
        ++count;
        b.at(count, [&, priority, name = std::to_string(count)] {
            this_puck().set_priority(priority);
            Load load;
            if (oven.try_process_for(30, load, 10, {.batch = {.least = 3}})) b.note(name);
        });
    }
    // Load 7 leads the first batch, and the others go on in order of priority.
    CHECK(b.run() == "first 10, 7 20, 1 20, 8 20, 2 30, 3 30, 4 30");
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
