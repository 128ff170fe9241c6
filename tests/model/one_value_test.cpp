#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("recording after the run is an error, but not while its pucks and items are destroyed") {
    Simulation sim{{.until = 5}};
    Tally stay{sim, "stay"};
    Counter lost{sim, "lost"};
    Level stock{sim, "stock"};
    RateLevel tank{sim, "tank", {.high = 10}};
    const auto leaving = [&] { return std::shared_ptr<void>{nullptr, [&](void*) { stay.record(1), ++lost; }}; };
    Buffer<std::shared_ptr<void>> shelf{sim, "shelf"};
    sim.spawn("patient", [&] {
        const auto guard = leaving();
        shelf.put(leaving());
        suspend();
    });
    sim.run();
    check_contains(error_of([&] { stay.record(240); }), "tally 'stay': the run is over");
    check_contains(error_of([&] { ++lost; }), "counter 'lost': the run is over");
    check_contains(error_of([&] { stock += 1; }), "level 'stock': the run is over");
    check_contains(error_of([&] { tank.add(1); }), "rate level 'tank': the run is over");
    CHECK(stay.count() == 0);
}

TEST_CASE("a source counts from the warm-up as the report does, and its indices from the start") {
    Simulation sim{{.warmup = 10.5, .until = 20.5}};
    std::int64_t last = 0;
    const Source patients{sim, "patient", 1, [&](std::int64_t index) { last = index; }};
    CHECK(sim.run()["patient"]["arrivals"] == 10);
    CHECK(patients.count() == 10);
    CHECK(last == 19);
}

TEST_CASE("a warm-up changes no event, and wakes only a condition that it makes true") {
    for (const double warmup : {0, 10}) {
        Bench bench{{.warmup = warmup}};
        Facility desk{bench.sim, "desk"};
        bench.at(1, [&] { wait_until([&] { return desk.idle(); }), bench.note("watcher"); });
        bench.at(0, [&] {
            const Hold hold = desk.seize();
            wait_for(10), spawn("runner", [&] { bench.note("runner"); });
        });
        CHECK(bench.run() == "runner 10, watcher 10");
    }
    Bench bench{{.warmup = 10, .until = 20}};
    Counter served{bench.sim, "served"};
    ++served;
    bench.watch("reset", [&] { return served.count() == 0; });
    CHECK(bench.run() == "reset 10");
}

TEST_CASE("an output cannot have the name of an element's metric") {
    for (const bool before : {true, false}) {
        Simulation sim;
        const Facility joe{sim, "Joe"};
        sim.output("Joe.tips", 1);
        const std::string message = error_of([&] {
            if (!before) sim.run();
            sim.output("Joe.utilisation", 1);
            sim.run();
        });
        check_contains(message, "the output 'Joe.utilisation'");
    }
}

TEST_SUITE("rounding is an error") {
    TEST_CASE("in a delay that is already a Time") {
        const auto hop_by = [](double seconds, bool to_a_time) {
            Simulation sim{{.unit = 1s}};
            const Time hop = seconds;
            sim.spawn("packet", [&] {
                for (int i = 0; i < 1000; ++i) to_a_time ? wait_until(now() + hop) : wait_for(hop);
            });
            return error_of([&] { sim.run(); });
        };
        check_contains(hop_by(1e-9, false), "too short for the clock");
        check_contains(hop_by(1e-9, true), "too short for the clock");
        check_contains(hop_by(1e-11, false), "too short for the clock");
        CHECK(hop_by(1e-7, false) == "no error");
        CHECK(hop_by(0, false) == "no error");
    }

    TEST_CASE("in a distribution's durations") {
        Simulation sim{{.unit = 1s, .until = 1}};
        const Source packets{sim, "packet", Constant{1ns}, [] {}};
        check_contains(error_of([&] { sim.run(); }), "too short for the clock");
    }

    TEST_CASE("in amounts and lengths") {
        Simulation sim;
        Storage vial{sim, "vial"};
        const auto drip = [&] {
            for (int i = 0; i < 100; ++i) vial.enter(1e-9);
        };
        check_contains(error_of(drip), "too small");
        check_contains(error_of([&] { Storage{sim, "drop", 1e-9}; }), "too small");
        check_contains(error_of([&] { Conveyor{sim, "belt", {.length = 1, .speed = 1e9}}; }), "too small");
        Network chip{sim, "chip"};
        check_contains(error_of([&] { chip.add_path(chip.add_location("a"), chip.add_location("b"), 1e-9); }),
                       "too small");
    }
}

TEST_CASE("a nested simulation has its own unit") {
    Bench outer{{.unit = 1h}};
    outer.at(0, [&] {
        Simulation inner{{.unit = 1s}};
        inner.schedule(90s, [&] { outer.write(to_string(now())); });
        check_contains(error_of([] { Time{90s}; }), "nested simulation");
        wait_for(30min);
        outer.write(to_string(inner.run_until(2min).end_time));
        outer.note(to_string(Time{2h}));
    });
    CHECK(outer.run() == "90, 120, 2 0.5");
}

TEST_CASE("a clock that only creeps is an error") {
    Simulation sim{{.until = 100, .most_events_per_instant = 10'000}};
    RateLevel tank{sim, "tank", {.value = 100, .rate = 2}};
    sim.spawn("pump", [&] {
        for (;;) {
            tank.add_rate(-7), wait_until([&] { return tank.empty(); });
            tank.add_rate(7), wait_until([&] { return !tank.empty(); });
        }
    });
    check_contains(error_of([&] { sim.run(); }), "only by a few ticks");
}

TEST_CASE("a puck that is alone has the line of its latest wait") {
    Simulation sim;
    sim.spawn("alone", [] {
        wait_for(1), wait_for(1);
        wait_for(1);
        CHECK(this_puck().site().line == __LINE__ - 1);
    });
    sim.run();
}
