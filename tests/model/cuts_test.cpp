#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

std::function<Time()> once_after(Time uptime) {
    return [uptime]() mutable { return std::exchange(uptime, Time::never()); };
}

}  // namespace

TEST_SUITE("a stop that waits for a job") {
    TEST_CASE("keeps its length") {
        for (const bool by_function : {false, true}) {
            Bench bench;
            Facility tool{bench.sim, "tool"};
            const auto service =
                by_function
                    ? std::make_unique<Breakdowns>(
                          tool, once_after(10), [] { wait_for(60); }, BreakdownOptions{.cut = Cut::finish})
                    : std::make_unique<Breakdowns>(tool, once_after(10), 60, BreakdownOptions{.cut = Cut::finish});
            bench.job("A", tool, 0, 100);
            bench.job("B", tool, 0, 40);
            CHECK(bench.run() == "A 0-100, B 160-200");
            CHECK(tool.usage().broken == Approx(0.3));
        }
    }

    TEST_CASE_FIXTURE(Bench, "begins with the first unit that comes free") {
        Resource tools{sim, "tools", 2};
        const Breakdowns first{tools, once_after(1), 5, {.units = 1, .cut = Cut::finish}};
        const Breakdowns second{tools, once_after(2), 50, {.units = 1, .cut = Cut::finish}};
        job("A", tools, 0, 10);
        job("B", tools, 0, 12);
        job("C", tools, 3, 1);
        CHECK(run() == "A 0-10, B 0-12, C 15-16");
    }

    TEST_CASE_FIXTURE(Bench, "says when it has begun") {
        Facility tool{sim, "tool"};
        job("A", tool, 0, 10);
        job("B", tool, 2, 1);
        at(1, [&] {
            const Outage cleaning{tool, 1, Cut::finish};
            wait_until([&] { return cleaning.begun(); });
            wait_for(5);
        });
        CHECK(run() == "A 0-10, B 15-16");
    }
}

TEST_SUITE("a cut evicts") {
    TEST_CASE_FIXTURE(Bench, "nobody if a job ends at that time") {
        Resource desks{
            sim, "desks", 2, {.preempted = Preempted::restart, .shifts = {.changes = {{2, 1}}, .cut = Cut::evict}}};
        job("A", desks, 0, 2);
        job("B", desks, 1, 2);
        CHECK(run() == "A 0-2, B 1-3");
        CHECK(desks.preemptions() == 0);
    }

    TEST_CASE_FIXTURE(Bench, "the newest after all, if the other only begins its next step") {
        Resource desks{sim, "desks", 2, {.shifts = {.changes = {{2, 1}}, .cut = Cut::evict}}};
        at(0, [&] {
            const Hold hold = desks.seize();
            wait_for(2), wait_for(3), note("A");
        });
        job("B", desks, 1, 2);
        CHECK(run() == "A 5, B 1-6");
    }

    TEST_CASE_FIXTURE(Bench, "no small hold if a large one has to go anyway") {
        Resource desks{sim, "desks", 3, {.preempted = Preempted::drop}};
        job("large", desks, 0, 10, {.units = 2});
        job("small", desks, 1, 10);
        sim.schedule(5, [&] { desks.set_capacity(1, Cut::evict); });
        CHECK(run() == "large is dropped 5, small 1-11");
    }

    TEST_CASE_FIXTURE(Bench, "nobody if a repair ends at that time") {
        Resource desks{
            sim, "desks", 2, {.preempted = Preempted::drop, .shifts = {.changes = {{5, 1}}, .cut = Cut::evict}}};
        const Breakdowns jam{desks, once_after(1), 4, {.units = 1}};
        job("A", desks, 0, 10);
        CHECK(run() == "A 0-10");
    }

    TEST_CASE_FIXTURE(Bench, "for both of two failures at the time of a release") {
        Resource desks{sim, "desks", 2};
        job("long", desks, 0, 2);
        job("short", desks, 0, 1);
        const auto fail = [&] {
            const Outage out{desks, 1};
            wait_for(3);
        };
        at(1, fail, 1);
        at(1, fail, 1);
        CHECK(run() == "short 0-1, long 0-5");
    }

    TEST_CASE_FIXTURE(Bench, "no job that an earlier cut has let finish") {
        Resource desks{sim, "desks", 3, {.preempted = Preempted::drop, .shifts = {{{2, 2}}}}};
        const Breakdowns jam{desks, once_after(4), 1, {.units = 1}};
        for (const char* name : {"A", "B", "C"}) job(name, desks, 0, 10);
        CHECK(run() == "C is dropped 4, A 0-10, B 0-10");
    }
}

TEST_CASE_FIXTURE(Bench, "work is false if the drop of another hold cut it short") {
    Facility room{sim, "room", {.preempted = Preempted::drop}};
    Facility scanner{sim, "scanner"};
    at(0, [&] {
        const Hold first = room.seize();
        Hold second = scanner.seize();
        note(second.work(5) ? "done" : "lost");
        note(second.work(5) ? "done" : "lost");
    });
    job("urgent", room, 1, 1, {.priority = 1, .preempts = true});
    CHECK(run() == "lost 1, urgent 1-2, done 6");
}

TEST_CASE("a hold follows the puck that has it") {
    Bench bench;
    Facility press{bench.sim, "press"};
    Buffer<Hold> tray{bench.sim, "tray"};
    const auto work = [&] { wait_for(10), bench.note("worker"); };
    std::function<void()> pass_on;
    SUBCASE("as an argument") {
        pass_on = [&] {
            spawn(
                "worker", [&](const Hold&) { work(); }, press.seize());
        };
    }
    SUBCASE("as a capture") {
        pass_on = [&] { spawn("worker", [&, holds = seize_all({press})] { work(); }); };
    }
    SUBCASE("through a buffer") {
        pass_on = [&] { tray.put(press.seize()); };
        bench.at(0, [&] {
            const Hold hold = tray.get();
            work();
        });
    }
    bench.at(0, [&] { pass_on(), wait_for(4), bench.note("dispatcher"); });
    bench.job("urgent", press, 2, 5, {.priority = 1, .preempts = true});
    CHECK(bench.run() == "dispatcher 4, urgent 2-7, worker 15");
}

TEST_CASE_FIXTURE(Bench, "holds in a shared vector stay with their pucks when it grows") {
    Resource presses{sim, "presses", 2};
    std::vector<Hold> holds;
    at(0, [&] { holds.push_back(presses.seize()), wait_for(10), note("A"); });
    at(
        1, [&] { holds.push_back(presses.seize()), wait_for(10), note("B"); }, 1);
    job("urgent", presses, 2, 5, {.priority = 2, .preempts = true});
    CHECK(run() == "urgent 2-7, B 11, A 15");
}

TEST_CASE_FIXTURE(Bench, "a hold behind a pointer that stopped nobody's work is an error") {
    Facility press{sim, "press"};
    at(0, [&] { spawn("worker", [hold = std::make_shared<Hold>(press.seize())] { wait_for(10); }); });
    job("urgent", press, 2, 5, {.priority = 1, .preempts = true});
    check_contains(error_of([&] { run(); }), "hand_to");
}
