#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("a trip takes the fetching, loading, driving and unloading, and the vehicle then parks") {
    Bench b{{.until = 40}};
    const Road r{b.sim};
    Fleet fleet{
        b.sim, "fleet", r.network, {.home = r.a, .speed = 2, .load_time = 1, .unload_time = 2, .parking = {r.a, r.c}}};
    send(b, "A", 0, [&](Load& load) {
        fleet.carry(load, r.b, r.d);
        b.note("there");
        wait_for(4);
    });
    b.watch("parked", [&] { return fleet.free() == 1 && !fleet.vehicle(1).moving() && reached(23); });
    CHECK(b.run() == "there 18, A 22, parked 27");
    CHECK(fleet.vehicle(1).location() == r.c);
    for (const auto& [metric, time] : {std::pair{"fetching_share", 5},
                                       {"handling_share", 3},
                                       {"carrying_share", 10},
                                       {"blocked_share", 4},
                                       {"parking_share", 5},
                                       {"idle_share", 13},
                                       {"utilisation", 18}})
        CHECK(b.result["fleet"][metric] == Approx(time / 40.0));
    CHECK(b.result["fleet"]["distance"] == 40);
    CHECK(b.result.waiting_count == 0);
}

TEST_CASE("a vehicle that comes free chooses by the rule") {
    const auto play = [](const Dispatch& rule) {
        Bench b;
        const Road r{b.sim};
        Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .dispatch = rule}};
        order(b, fleet, "first", 0, r.a, r.d);
        order(b, fleet, "far", 1, r.a, r.b);
        order(b, fleet, "near", 2, r.c, r.b);
        return b.run();
    };
    const auto newest = [](const Vehicle&, const Dispatch::Request& load) { return -double{load.since}; };
    const auto not_from_c = [](const Vehicle&, const Dispatch::Request& load) {
        return load.from.name() == "c" ? INFINITY : 0;
    };
    CHECK(play(Dispatch::nearest()) == "first 30, near 50, far 70");
    CHECK(play(Dispatch::longest_waiting()) == "first 30, far 70, near 90");
    CHECK(play(Dispatch::by_cost(newest)) == "first 30, near 50, far 70");
    CHECK(play(Dispatch::by_cost(not_from_c)) == "first 30, far 70");
}

TEST_CASE("a load chooses by the rule") {
    const auto play = [](const Dispatch& rule) {
        Bench b;
        const Road r{b.sim};
        Fleet fleet{b.sim, "fleet", r.network, {.vehicles = 2, .home = r.a, .dispatch = rule}};
        order(b, fleet, "A", 0, r.a, r.d);
        order(b, fleet, "B", 40, r.c, r.d);
        return b.run();
    };
    CHECK(play(Dispatch::nearest()) == "A 30, B 60");
    CHECK(play(Dispatch::longest_waiting()) == "A 30, B 70");
}

TEST_CASE("a vehicle on its way to park can be claimed, and a raised priority counts") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .parking = {r.a}}};
    order(b, fleet, "A", 0, r.a, r.d);
    order(b, fleet, "B", 35, r.c, r.d);
    order(b, fleet, "C", 36, r.d, r.c);
    const Puck urgent = order(b, fleet, "D", 37, r.d, r.c);
    b.sim.schedule(38, [&] { urgent.set_priority(1); });
    CHECK(b.run() == "A 30, B 50, D 60, C 80");
}

TEST_CASE("a vehicle takes what fits at each stop, and the three lists show where loads are") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .capacity = 3, .load_time = 1}};
    const Puck first = order(b, fleet, "A", 0, r.b, r.d, 2);
    const Puck second = order(b, fleet, "B", 1, r.b, r.c);
    const Puck third = order(b, fleet, "C", 2, r.b, r.a);
    b.sim.step_until(5);
    CHECK(group(fleet, "claimed") == std::vector{first});
    CHECK(group(fleet, "load-ready") == std::vector{second, third});
    CHECK((fleet.claimed() == 1 && fleet.ready() == 2));
    CHECK(first.waiting_for() == "vehicle 1 of fleet 'fleet' at 'b'");
    b.sim.step_until(15);
    CHECK(group(fleet, "on board") == std::vector{first, second});
    CHECK(fleet.vehicle(1).loads() == std::vector{first, second});
    CHECK(b.run() == "B 22, A 32, C 63");
}

TEST_CASE("a vehicle that waits to hand over can be part of a deadlock") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a}};
    Station station{b.sim, "station", {.input = 0}};
    for (const char* name : {"A", "B"}) {
        send(b, name, 0, [&](Load& load) {
            fleet.carry(load, r.a, r.b);
            station.process(load, 1);
            fleet.carry(load, r.b, r.a);
        });
    }
    b.run();
    CHECK(b.result.deadlock.size() == 3);
}

TEST_CASE("a battery drains on the move and is charged between jobs") {
    Bench b;
    const Road r{b.sim};
    RateLevel battery{b.sim, "battery", {.value = 100, .high = 100}};
    const auto recharge = [&](Vehicle& vehicle) {
        if (battery > 80) return;
        vehicle.drive_to(r.c);
        battery.set_rate(8);
        wait_until([&] { return battery.full(); });
        b.note("charged");
    };
    const auto drain = [&](const Vehicle& vehicle) { battery.set_rate(vehicle.moving() ? -1 : 0); };
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .between_jobs = recharge, .on_motion = drain}};
    order(b, fleet, "A", 0, r.a, r.d);
    order(b, fleet, "B", 1, r.c, r.b);
    CHECK(b.run() == "A 30, charged 45, B 55");
    CHECK(battery.value() == 90);
    CHECK(b.result["fleet"]["between_jobs_share"] == Approx(15.0 / 55));
    CHECK(fleet.utilisation() == Approx(1));
}

TEST_CASE("warm-up resets a fleet, and the end freezes it") {
    Bench b{{.warmup = 15, .until = 35}};
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a}};
    for (int i = 0; i < 4; ++i) order(b, fleet, "A", 0, r.a, r.b);
    b.run();
    CHECK((fleet.delivered() == 1 && fleet.claimed() == 1 && fleet.ready() == 1 && fleet.on_board() == 0));
    CHECK(fleet.waits().still_waiting.mean() == 35);
    CHECK(fleet.summary()["carrying_share"] == Approx(0.5));
}

TEST_CASE("an errand that is interrupted and taken up again still covers the whole way") {
    Bench b;
    const Road r{b.sim};
    const auto errand = [&](Vehicle& vehicle) {
        b.sim.schedule(4, [driver = this_puck()] { driver.interrupt(); });
        CHECK_THROWS_AS(vehicle.drive_to(r.c), Interrupt);
        vehicle.drive_to(r.c);
        b.note("there");
    };
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .between_jobs = errand}};
    send(b, "A", 0, [&](Load& load) { fleet.carry(load, r.a, r.a); });
    CHECK(b.run() == "A 0, there 20");
}

TEST_CASE("a large vehicle unloads at each stop in the order of loading") {
    Bench b;
    const Road r{b.sim};
    Fleet ferry{b.sim, "ferry", r.network, {.home = r.a, .capacity = 5, .unload_time = 1}};
    for (auto [name, to] : {std::pair{"A", r.d}, {"B", r.b}, {"C", r.d}, {"D", r.b}, {"E", r.b}})
        send(b, name, 0, [&, to = to](Load& load) { ferry.carry(load, r.a, to); });
    CHECK(b.run() == "B 11, D 12, E 13, A 34, C 35");
}

TEST_CASE("misuse of networks and fleets") {
    const auto check = [](const std::string& text, const std::function<void(Simulation&, Road&)>& misuse) {
        check_error(text, [&](Simulation& sim) {
            Road road{sim};
            misuse(sim, road);
        });
    };
    const auto carry = [](Simulation& sim, Road& r, Location from, Location to, int size = 1) {
        Fleet fleet{sim, "f", r.network, {.home = r.a}};
        Load load{{.size = size}};
        fleet.carry(load, from, to);
    };
    check("no route leads from 'b' to 'x'.",
          [&](auto& sim, Road& r) { carry(sim, r, r.b, r.network.add_location("x")); });
    for (const bool outward : {true, false}) {
        check(outward ? "would be stranded" : "no vehicle can get there", [&](auto& sim, Road& r) {
            const Location x = r.network.add_location("x");
            const auto [from, to] = outward ? std::pair{r.d, x} : std::pair{x, r.d};
            r.network.add_path(from, to, 1, {.one_way = true});
            carry(sim, r, from, to);
        });
    }
    check("size 2 is beyond every vehicle", [&](auto& sim, Road& r) { carry(sim, r, r.a, r.b, 2); });
    check("not one of its own", [&](auto& sim, Road& r) { carry(sim, r, r.a, Road{sim}.b); });
    check("to itself", [](auto&, Road& r) { r.network.add_path(r.a, r.a, 1); });
    check("length of a path must be", [](auto&, Road& r) { r.network.add_path(r.a, r.b, 0); });
    check("at most 1e9", [](auto&, Road& r) { r.network.add_path(r.a, r.b, 1e9); });
    check("capacity of a path must be", [](auto&, Road& r) { r.network.add_path(r.a, r.b, 1, {.capacity = 0}); });
    check("option home", [](auto& sim, Road& r) { Fleet f{sim, "f", r.network, {}}; });
    check("number of vehicles must be", [](auto& sim, Road& r) { Fleet f{sim, "f", r.network, {.vehicles = 0}}; });
    check("its speed must be", [](auto& sim, Road& r) { Fleet f{sim, "f", r.network, {.home = r.a, .speed = 0}}; });
    check("its capacity must be", [](auto& sim, Road& r) {
        Fleet f{sim, "f", r.network, {.home = r.a, .capacity = 0}};
    });
    check("no vehicle 2", [](auto& sim, Road& r) { Fleet{sim, "f", r.network, {.home = r.a}}.vehicle(2); });
    check("a fleet already uses it", [](auto& sim, Road& r) {
        const Fleet fleet{sim, "f", r.network, {.home = r.a}};
        r.network.add_location("x");
    });
    check("is NaN", [](auto& sim, Road& r) {
        Fleet fleet{
            sim, "f", r.network, {.home = r.a, .dispatch = Dispatch::by_cost([](auto&, auto&) { return NAN; })}};
        Load load;
        fleet.carry(load, r.a, r.b);
    });
    check("drive_to is only for", [](auto& sim, Road& r) {
        Vehicle* kept = nullptr;
        Fleet fleet{sim, "f", r.network, {.home = r.a, .between_jobs = [&](Vehicle& vehicle) { kept = &vehicle; }}};
        Load load;
        fleet.carry(load, r.a, r.b);
        load.leave();
        wait_for(1);
        if (kept != nullptr) kept->drive_to(r.a);
    });
}
