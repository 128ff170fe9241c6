#include "model/support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("a station holds no more than its places, although urgent loads take over its server") {
    Simulation sim{{.until = 200}};
    Station lathe{sim, "lathe", {.input = 1}};
    const Breakdowns wear{lathe, 3, 1};
    const Source parts{sim, "part", 4, [&](std::int64_t index) {
                           this_puck().set_priority(static_cast<int>(index));
                           Load part;
                           lathe.process(part, 10);
                       }};
    CHECK(sim.run()["lathe"]["max_contents"] == 2);
}

TEST_CASE("a station has one utilisation and one busy share") {
    Simulation sim;
    Station saw{sim, "saw"};
    Station drill{sim, "drill", {.input = 0}};
    const auto make = [&] {
        Load part;
        saw.process(part, 1), drill.process(part, 3);
    };
    const Source parts{sim, "part", 1, make, {.first = 0, .count = 3}};
    const Result result = sim.run();
    const Resource& servers = saw;
    for (const double busy :
         {saw.utilisation(), servers.utilisation(), servers.usage().busy, result["saw"]["busy_share"]})
        CHECK(busy == Approx(0.3));
    CHECK(servers.usage().idle == Approx(0.7));
}

TEST_CASE_FIXTURE(Bench, "work that a dropped hold cuts short is not completed") {
    Station lathe{sim, "lathe"};
    Facility turner{sim, "turner", {.preempted = Preempted::drop}};
    at(0, [&] {
        Load part;
        const Hold hold = turner.seize();
        note(lathe.try_process_for(100, part, 10) ? "done" : "lost");
    });
    job("urgent", turner, 1, 1, {.priority = 1, .preempts = true});
    CHECK(run() == "lost 1, urgent 1-2");
    CHECK(lathe.completed() == 0);
}

TEST_CASE_FIXTURE(Bench, "work that a dropped hold cuts short is an error where the call cannot fail") {
    Station lathe{sim, "lathe"};
    Facility turner{sim, "turner", {.preempted = Preempted::drop}};
    at(0, [&] {
        Load part;
        const Hold hold = turner.seize();
        lathe.process(part, 10);
    });
    job("urgent", turner, 1, 1, {.priority = 1, .preempts = true});
    check_contains(error_of([&] { run(); }), "station 'lathe': another hold of this puck was dropped");
}

TEST_CASE("a function of work that a dropped hold cuts short is completed only if it has dealt with that") {
    for (const bool notices : {false, true}) {
        Bench bench;
        Station lathe{bench.sim, "lathe"};
        Facility turner{bench.sim, "turner", {.preempted = Preempted::drop}};
        bench.at(0, [&] {
            Load part;
            Hold hold = turner.seize();
            const auto work = [&] {
                if (!notices) return wait_for(10);
                if (!hold.work(10)) wait_for(5);
            };
            CHECK(lathe.try_process_for(100, part, work) == notices);
        });
        bench.job("urgent", turner, 1, 1, {.priority = 1, .preempts = true});
        bench.run();
        CHECK(lathe.completed() == (notices ? 1 : 0));
    }
}

TEST_CASE_FIXTURE(Bench, "what a set-up waits for is time of the set-up") {
    Station press{sim, "press", {.setup = [](int, int) { return wait_for(2), Time{1}; }}};
    at(0, [&] {
        Load part{{.type = 1}};
        press.process(part, 5);
    });
    run();
    CHECK(press.usage().setup == Approx(3.0 / 8));
}

TEST_CASE_FIXTURE(Bench, "a run goes on for the shift that has a server besides the one that is booked") {
    Station saw{sim, "saw", {.servers = 2}};
    Station drill{sim, "drill", {.input = 0, .shifts = {.changes = {{0, 1}, {8, 2}}}}};
    at(0, [&] {
        Load part;
        saw.process(part, 1, {.pull = &drill});
        suspend();
    });
    at(0, [&] {
        Load part;
        saw.process(part, 1, {.pull = &drill});
        note("sawn");
    });
    CHECK(run() == "sawn 9");
}

TEST_CASE("shortest_queue allows for the number of servers") {
    const auto choice_with = [](int at_small, int at_large) {
        Bench bench;
        Station small{bench.sim, "small"};
        Station large{bench.sim, "large", {.servers = 5}};
        const Router wards{bench.sim, "wards", {small, large}};
        for (int i = 0; i < at_small + at_large; ++i)
            bench.at(0, [ward = i < at_small ? &small : &large] {
                Load patient;
                ward->process(patient, 20);
            });
        bench.at(5, [&] { bench.write(wards.shortest_queue().name()); });
        return bench.run();
    };
    CHECK(choice_with(0, 0) == "small");
    CHECK(choice_with(1, 4) == "large");
    CHECK(choice_with(1, 7) == "large");  // Three fifths of a job to wait for, against a whole one.
    CHECK(choice_with(1, 10) == "small");
}

TEST_CASE("a batch does not dissolve silently with its leader") {
    const auto cancel_leader = [](bool splits, bool cancels_all) {
        Bench bench;
        Combiner pairs{bench.sim, "pairs", 2};
        const auto member = [&] {
            Load load;
            try {
                if (pairs.combine(load)) wait_for(10);
            } catch (const Cancelled&) {
                if (splits) load.split();
                throw;
            }
            bench.note("out");
        };
        const Puck follower = bench.at(0, member);
        const Puck leader = bench.at(0, member);
        bench.at(5, [&] { leader.cancel(), (cancels_all ? follower : Puck{}).cancel(); });
        const std::string error = error_of([&] { bench.run(); });
        return error == "no error" ? bench.log : error;
    };
    check_contains(cancel_leader(false, false), "load.split()");
    CHECK(cancel_leader(true, false) == "out 5");
    CHECK(cancel_leader(false, true).empty());
}
