#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_SUITE_BEGIN("resource");

TEST_CASE("each discipline serves in its order") {
    const auto order = [](Discipline discipline) {
        Bench b;
        Resource r{b.sim, "r", 1, {.discipline = std::move(discipline)}};
        b.job("first", r, 0, 5);
        b.job("A", r, 1, 1, {.priority = 1});
        b.job("B", r, 2, 1, {.priority = 2});
        b.job("C", r, 3, 1, {.priority = 1});
        return b.run().substr(11);
    };
    CHECK(order(Discipline::priority()) == "B 5-6, A 6-7, C 7-8");
    CHECK(order(Discipline::fifo()) == "A 5-6, B 6-7, C 7-8");
    CHECK(order(Discipline::lifo()) == "C 5-6, B 6-7, A 7-8");
    CHECK(order(Discipline::by_key([](Puck p) { return p.priority() - 1.5; })) == "A 5-6, C 6-7, B 7-8");
    CHECK(order(Discipline::by_choice([](const auto& pucks) { return pucks[pucks.size() / 2]; })) ==
          "B 5-6, C 6-7, A 7-8");
}

TEST_CASE_FIXTURE(Bench, "a chooser sees only those who fit, and may choose nobody") {
    const auto once_two_wait = [](const std::vector<Puck>& pucks) {
        return pucks.size() < 2 && now() > 0 ? Puck{} : pucks.back();
    };
    Resource r{sim, "r", 2, {.discipline = Discipline::by_choice(once_two_wait)}};
    job("long", r, 0, 20);
    job("short", r, 0, 2);
    job("large", r, 1, 1, {.units = 2, .patience = 9});
    job("A", r, 1, 1, {.patience = 8});
    job("B", r, 4, 1);
    CHECK(run() == "short 0-2, B 4-5, A leaves 9, large leaves 10, long 0-20");
}

TEST_CASE_FIXTURE(Bench, "a change of priority moves a waiter, which may then fit") {
    Resource r{sim, "r", 2};
    job("A", r, 0, 9);
    job("large", r, 1, 1, {.units = 2});
    const Puck small = job("small", r, 2, 1);
    at(4, [&] { small.set_priority(1); });
    CHECK(run() == "small 4-5, A 0-9, large 9-10");
}

TEST_CASE("each tool's preset gives its documented outcomes") {
    struct Row {
        Rules rules;
        std::string again;
        std::string head_of_line;
    };
    const Row table[] = {
        {Rules::arena(), "B 2-3, A again 3", "1 in use, A 0-4, B 4-5, C 5-6"},
        {Rules::simio(), "B 2-3, A again 3", "1 in use, A 0-4, B 4-5, C 5-6"},
        {Rules::extendsim(), "B 2-3, A again 3", "2 in use, C 2-3, A 0-4, B 4-5"},
        {Rules::promodel(), "B 2-3, A again 3", "2 in use, A 0-4, B 4-5, C 5-6"},
        {Rules::slx(), "A again 2, B 2-3", "2 in use, C 2-3, A 0-4, B 4-5"},
        {Rules::gpssh(), "A again 2, B 2-3", "2 in use, C 2-3, A 0-4, B 4-5"},
        {Rules::automod(), "A again 2, B 2-3", "2 in use, C 2-3, A 0-4, B 4-5"},
    };
    const auto ask_again = [](Rules rules, int priority) {
        Bench b;
        Resource r{b.sim, "r", 1, {.rules = rules}};
        b.at(
            0,
            [&] {
                static_cast<void>(r.seize().work(2));
                const Hold hold = r.seize();
                b.note("A again");
            },
            priority);
        b.job("B", r, 1, 1);
        return b.run();
    };
    for (const Row& row : table) {
        CHECK(ask_again(row.rules, 0) == row.again);
        Bench b;
        Resource r{b.sim, "r", 2, {.rules = row.rules}};
        b.job("A", r, 0, 4);
        b.job("B", r, 1, 1, {.units = 2});
        b.job("C", r, 2, 1);
        b.at(2.5, [&] { b.write(std::to_string(r.in_use()) + " in use"); });
        CHECK(b.run() == row.head_of_line);
    }
    CHECK(ask_again(Rules::arena(), 1) == "B 2-3, A again 3");
    CHECK(ask_again(Rules::promodel(), 1) == "A again 2, B 2-3");
}

TEST_CASE("Simio's served puck goes to the front of the chain") {
    for (const bool simio : {false, true}) {
        Bench b;
        Resource r{b.sim, "r", 1, {.rules = simio ? Rules::simio() : Rules::arena()}};
        b.job("A", r, 0, 2, {.priority = 1});
        b.at(1, [&] {
            const Hold hold = r.seize();
            b.write("served");
        });
        b.at(2, [&] { b.write("other"); });
        CHECK(b.run() == (simio ? "A 0-2, served, other" : "A 0-2, other, served"));
    }
}

TEST_CASE_FIXTURE(Bench, "under the SLX rules a controller of high priority acts before the waiters") {
    Facility machine{sim, "machine", {.rules = Rules::slx()}};
    job("A", machine, 0, 5);
    job("B", machine, 1, 1);
    at(
        0.5,
        [&] {
            wait_until([&] { return reached(3) && machine.idle(); });
            const Hold closed = machine.seize();
            wait_for(4);
        },
        9);
    CHECK(run() == "A 0-5, B 9-10");
}

TEST_CASE_FIXTURE(Bench, "under the SLX rules a waiter does not inherit the turn of one that lost its units") {
    Resource r{sim, "r", 2, {.rules = Rules::slx()}};
    job("holder", r, 0, 5, {.units = 2, .priority = 9});
    job("large", r, 1, 1, {.units = 2, .priority = 5});
    job("small", r, 1, 2, {.priority = 1});
    job("quick", r, 5, 1, {.priority = 7});
    job("middling", r, 5, 3, {.priority = 3});
    CHECK(run() == "holder 0-5, quick 5-6, middling 5-8, small 6-8, large 8-9");
}

TEST_CASE_FIXTURE(Bench, "a puck balks at the queue limit, and try_seize never waits") {
    Resource r{sim, "r", 1, {.queue_limit = 1}};
    job("A", r, 0, 4);
    job("B", r, 1, 1);
    job("C", r, 2, 1, {.patience = 9});
    at(3, [&] {
        CHECK(r.seize_or_balk().balked());
        const Hold hold = r.try_seize();
        CHECK((!hold && !hold.balked() && hold.units() == 0));
    });
    at(6, [&] { CHECK(r.try_seize().units() == 1); });
    CHECK(run() == "C balks 2, A 0-4, B 4-5");
    CHECK(result["r"]["balks"] == 2);
}

TEST_CASE_FIXTURE(Bench, "numbered units go out lowest first, and a hold can release a part") {
    Resource beds{sim, "beds", 4, {.numbered = true}};
    at(0, [&] {
        Hold one = beds.seize();
        Hold three = beds.seize(3);
        CHECK(three.numbers() == std::vector{2, 3, 4});
        one.release();
        wait_for(2);
        three.release(2);
        CHECK(three.units() == 1);
        CHECK(three.resource() == &beds);
        wait_for(2);
    });
    at(1, [&] {
        const Hold two = beds.seize(2);
        CHECK(two.numbers() == std::vector{1, 3});
        note("bed " + std::to_string(two.number()));
    });
    CHECK(run() == "bed 1 2");
}

TEST_CASE_FIXTURE(Bench, "a hold that is handed to another puck makes that the owner and the victim") {
    Facility cart{sim, "cart"};
    Buffer<Hold> dock{sim, "dock"};
    at(0, [&] { dock.put(cart.seize()); });
    const Puck driver = at(1, [&] {
        Hold hold = dock.get();
        hold.hand_to(this_puck());
        wait_for(4);
        note("delivered");
    });
    watch("driver owns it", [&] { return cart.owner() == driver; });
    job("H", cart, 2, 3, {.priority = 1, .preempts = true});
    CHECK(run() == "driver owns it 1, H 2-5, delivered 8");
}

TEST_CASE("attributes can be read during the run, and follow the warm-up") {
    Bench b{{.warmup = 2, .until = 12}};
    Resource r{b.sim, "r", 3, {.wait_bins = Bins{.low = 0, .width = 2, .count = 2}}};
    const Puck a = b.job("A", r, 0, 6, {.units = 2});
    const Puck c = b.job("C", r, 3, 5, {.priority = 1});
    const Puck d = b.job("D", r, 4, 3, {.units = 2});
    b.at(5, [&] {
        CHECK(r.holders() == std::vector{c, a});
        CHECK(r.waiters() == std::vector{d});
        CHECK((r.busy() && r.in_use() == 3 && r.free() == 0 && r.waiting() == 1));
        CHECK(r.utilisation() == Approx(8.0 / 9));
        CHECK(d.waiting_for() == "2 units of resource 'r' (held by actor#2 and others)");
    });
    b.run();
    CHECK(r.entries() == 5);
    CHECK(r.mean_time() == Approx((8 + 5 + 6) / 5.0));
    CHECK(r.usage().idle == Approx(11.0 / 30));
    CHECK(b.result["r"]["mean_queue"] == Approx(0.2));
    std::vector<double> bars;
    for (const Bin& bin : b.result["r"].histogram) bars.push_back(bin.weight);
    CHECK(bars == std::vector<double>{1, 1, 0, 0});
}

TEST_CASE_FIXTURE(Bench, "every attribute wakes a condition") {
    Resource r{sim, "r", 1, {.queue_limit = 1}};
    Hold hold;
    const std::function<bool()> conditions[] = {
        [&] { return r.busy() && r.entries() == 1; },
        [&] { return r.waiting() == 1 && r.waiters().size() == 1; },
        [&] { return r.balks() == 1; },
        [&] { return r.waits().gave_up.count() == 1; },
        [&] { return reached(2) && hold.preempted(); },
        [&] { return r.broken() == 0 && r.failures() == 1; },
        [&] { return r.capacity() == 2 && r.free() == 1; },
        [&] { return r.holders().empty() && r.preemptions() == 1 && r.utilisation() > 0 && reached(7); },
    };
    for (const auto& condition : conditions) watch("at", condition);
    at(1, [&] { hold = r.seize(); });
    at(2, [&] { CHECK(r.try_seize_for(2).units() == 0); });
    at(3, [&] { CHECK(r.seize_or_balk().balked()); });
    at(5, [&] {
        const Outage outage{r};
        wait_for(1);
    });
    at(7, [&] { r.set_capacity(2); });
    at(8, [&] { hold.release(); });
    CHECK(run() == "at 1, at 2, at 3, at 4, at 5, at 6, at 7, at 8");
}

TEST_CASE_FIXTURE(Bench, "seize_all takes nothing until it can have everything, and holds up nobody") {
    Resource berth{sim, "berth"};
    Resource tugs{sim, "tugs", 2};
    job("tow", tugs, 0, 4);
    at(1, [&] {
        Holds holds = seize_all({berth, {tugs, 2}});
        CHECK(holds[1].units() == 2);
        note("ship");
    });
    at(1, [&] {
        const Holds all = try_seize_all_for(1, {berth, {tugs, 2}});
        note(all ? "served" : "gave up");
    });
    job("yacht", berth, 3, 3);
    CHECK(run() == "gave up 2, tow 0-4, yacht 3-6, ship 6");
    CHECK(berth.waits().served.sum() == 5);
    CHECK(tugs.waits().gave_up.count() == 1);
}

TEST_CASE_FIXTURE(Bench, "joint holds are released together, so the line's order holds") {
    Resource a{sim, "a"};
    Resource b{sim, "b"};
    const auto both = [&] {
        const Holds holds = seize_all({a, b});
        note("both");
        wait_for(3);
    };
    at(0, both);
    at(1, both);
    job("single", a, 2, 1);
    const Puck promoted = at(2, [&] {
        const Holds holds = seize_all({a, b});
        note("promoted");
    });
    at(2.5, [&] { promoted.set_priority(1); });
    CHECK(run() == "both 0, promoted 3, both 3, single 6-7");
}

TEST_CASE_FIXTURE(Bench, "seize_any takes the first that is free, and leaves the other lines") {
    Resource left{sim, "left", 1, {.queue_limit = 1}};
    Resource right{sim, "right", 1, {.queue_limit = 1}};
    for (const int work : {5, 3, 1})
        at(0, [&, work] {
            const Hold hold = seize_any({left, right});
            note(hold.resource()->name());
            wait_for(work);
        });
    at(1, [&] { CHECK(try_seize_any_for(9, {left, right}).balked()); });
    CHECK(run() == "left 0, right 0, right 3");
    CHECK(left.waits().gave_up.count() == 0);
    CHECK(left.queue_lengths().sum() == 3);
}

TEST_CASE_FIXTURE(Bench, "two large pools that share a line can open together") {
    const ResourceOptions options{.shifts = {.changes = {{1, 1000}}}};
    Resource left{sim, "left", 0, options};
    Resource right{sim, "right", 0, options};
    for (int i = 0; i < 2000; ++i) at(0, [&] { static_cast<void>(seize_any({left, right}).work(1)); });
    run();
    CHECK(result.end_time == 2);
    CHECK(left.entries() == 1000);
    CHECK(right.entries() == 1000);
}

TEST_CASE_FIXTURE(Bench, "a deadlock between facilities is named") {
    Facility a{sim, "a"};
    Facility b{sim, "b"};
    const auto cross = [](Facility& first, Facility& second) {
        const Hold one = first.seize();
        wait_for(1);
        const Hold two = second.seize();
    };
    sim.spawn("p", cross, std::ref(a), std::ref(b));
    sim.spawn("q", cross, std::ref(b), std::ref(a));
    run();
    REQUIRE(result.deadlock.size() == 2);
    CHECK(result.deadlock[0].waiting_for == "facility 'b' (held by q#2)");
}

TEST_CASE("misuse of a resource says what is wrong") {
    const auto with = [](const std::string& text, ResourceOptions options, void (*misuse)(Resource&)) {
        check_error(text, [&](Simulation& sim) {
            Resource r{sim, "r", 1, std::move(options)};
            misuse(r);
        });
    };
    const auto seize_twice = [](Resource& r) {
        const Hold first = r.seize();
        const Hold second = r.seize();
    };
    const auto queue_briefly = [](Resource& r) {
        Hold first = r.seize();
        r.simulation().schedule(1, [&] { first.release(); });
        const Hold second = r.try_seize_for(2);
    };
    with("resource 'r': its capacity cannot be negative", {}, [](Resource& r) { r.set_capacity(-1); });
    with("queue_limit cannot be negative", {.queue_limit = -1}, seize_twice);
    with("at least 1 unit, not 0", {}, [](Resource& r) { r.seize(0).release(); });
    with("never has more than 2", {.max_capacity = 2}, [](Resource& r) { r.seize(3).release(); });
    with("holds it already", {}, seize_twice);
    with("Use seize_or_balk", {.queue_limit = 0}, seize_twice);
    with("its units have no numbers", {}, [](Resource& r) { r.seize().number(); });
    with("has no unit now", {}, [](Resource&) { Hold{}.number(); });
    with("cannot release 2 units of a hold that has 1", {}, [](Resource& r) { r.seize().release(2); });
    with("in the list twice", {}, [](Resource& r) { seize_all({r, r}).release(); });
    with("list of resources to seize is empty", {}, [](Resource&) { seize_any({}).release(); });
    with("is NaN", {.discipline = Discipline::by_key([](Puck) { return std::nan(""); })}, queue_briefly);
    with("resource 'r': ", {.wait_bins = Bins{}}, seize_twice);
    with("only a puck can wait", {.on_seize = [](Puck, int) { wait_for(1); }}, queue_briefly);
    with("inside a condition", {}, [](Resource& r) {
        wait_until([&] {
            r.set_capacity(0);
            return true;
        });
    });
    check_error("a facility has one unit", [](Simulation& sim) { Facility{sim, "f"}.set_capacity(2); });
}

TEST_CASE_FIXTURE(Bench, "a chooser may neither choose a stranger nor change the line") {
    Puck stranger = at(0, [] { suspend(); });
    const char* problem = "which was not on offer";
    SUBCASE("a stranger") {}
    SUBCASE("a change") {
        stranger = {};
        problem = "may only read";
    }
    const auto choose = [&](const std::vector<Puck>& pucks) {
        if (!stranger) pucks.front().cancel();
        return stranger ? stranger : pucks.front();
    };
    Resource r{sim, "r", 1, {.discipline = Discipline::by_choice(choose)}};
    job("A", r, 0, 2);
    job("B", r, 1, 2);
    CHECK_THROWS_WITH_AS(run(), doctest::Contains(problem), ModelError);
}

TEST_SUITE_END();
