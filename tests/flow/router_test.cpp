#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("routing by shortest queue and by condition") {
    Bench b;
    Station slow{b.sim, "slow", {.input = 0}};
    Station quick{b.sim, "quick", {.input = 0}};
    const Router either{b.sim, "either", {slow, quick}};
    const auto work_at = [&](Station& station, Load& load) {
        b.write(station.name());
        station.process(load, &station == &slow ? 9 : 2);
    };
    for (const char* name : {"A", "B"}) send(b, name, 0, [&](Load& load) { work_at(either.shortest_queue(), load); });
    send(b, "C", 0, [&](Load& load) { work_at(either.first_where(&Station::has_room), load); });
    send(b, "D", 0, [&](Load&) { CHECK(either.try_first_where_for(1, &Station::has_room) == nullptr); });
    CHECK(b.run() == "slow, quick, D 1, B 2, quick, C 4, A 9");
}

TEST_CASE("the shortest queue is not that of a station that is down, and a combined load knows its count") {
    Bench b;
    Station broken{b.sim, "broken"};
    Station working{b.sim, "working"};
    const Outage outage{broken};
    const Router either{b.sim, "either", {broken, working}};
    Combiner pairs{b.sim, "pairs", 2};
    for (const char* name : {"A", "B"})
        send(b, name, 0, [&](Load& load) {
            either.shortest_queue().process(load, 2);
            const bool leads = pairs.combine(load);
            CHECK(load.count() == (leads ? 2 : 1));
        });
    CHECK(b.run() == "B 4, A 4");
}

TEST_CASE("an open Jackson network") {
    // Arrivals at 1 go to the hub, then left (0.75) or right (0.25), and from the right back to the hub. So the flows
    // are 4/3, 1 and 1/3, and the loads 0.4, 0.5 and 0.3.
    Simulation sim{{.until = 30'000}};
    Station hub{sim, "hub"};
    Station left{sim, "left"};
    Station right{sim, "right"};
    const Router onward{sim, "onward", {{left, 0.75}, {right, 0.25}}};
    const Random work{sim, "work", Exponential{.mean = 1}};
    const Source jobs{sim, "job", Exponential{.mean = 1}, [&] {
                          Load job;
                          for (Station* next = nullptr; next != &left;) {
                              hub.process(job, 0.3 * work());
                              next = &onward.by_chance();
                              next->process(job, (next == &left ? 0.5 : 0.9) * work());
                          }
                      }};
    const Result result = sim.run();
    for (const auto& [name, load] : {std::pair{"hub", 0.4}, {"left", 0.5}, {"right", 0.3}}) {
        CHECK(std::abs(result[name]["utilisation"] - load) < 0.02);
        CHECK(std::abs(result[name]["mean_contents"] * (1 - load) / load - 1) < 0.08);
    }
}

TEST_CASE("the shortest queue counts the loads that a station is pulling") {
    Bench b;
    Station saw{b.sim, "saw", {.servers = 2}};
    Station left{b.sim, "left", {.input = 0}};
    Station right{b.sim, "right", {.input = 0}};
    const Router either{b.sim, "either", {left, right}};
    const auto make = [&](Load& load) {
        Station& next = either.shortest_queue();
        saw.process(load, 2, {.pull = &next});
        next.process(load, 3);
    };
    send(b, "A", 0, make);
    send(b, "B", 1, make);
    b.watch("both booked", [&] { return left.booked() == 1 && right.booked() == 1; });
    CHECK(b.run() == "both booked 1, A 5, B 6");
}

TEST_CASE("misuse of routers") {
    check_error("at least one station", [](Simulation& sim) { Router r{sim, "r", {}}; });
    check_error("router 'r': ", [](Simulation& sim) {
        Station s{sim, "s"};
        Router r{sim, "r", {{s, -1}}};
    });
}
