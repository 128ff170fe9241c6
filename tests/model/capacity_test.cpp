#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

constexpr Bench::Job urgent{.priority = 1, .preempts = true};

}  // namespace

TEST_SUITE_BEGIN("preemption, shifts and breakdowns");

TEST_CASE("preempted work resumes, restarts or is dropped") {
    const auto play = [](Preempted outcome) {
        Bench b;
        Facility doctor{b.sim, "doctor", {.preempted = outcome}};
        b.job("L", doctor, 0, 9);
        b.job("next", doctor, 1, 1);
        b.job("H", doctor, 4, 7, urgent);
        return b.run();
    };
    CHECK(play(Preempted::resume) == "H 4-11, L 0-16, next 16-17");
    CHECK(play(Preempted::restart) == "H 4-11, L 0-20, next 20-21");
    CHECK(play(Preempted::drop) == "L is dropped 4, H 4-11, next 11-12");
}

TEST_CASE_FIXTURE(Bench, "work that is dropped as it ends is done, but not work that had stood still") {
    Resource r{sim, "r", 1, {.preempted = Preempted::drop}};
    Resource tool{sim, "tool"};
    job("just done", r, 0, 2);
    job("H", r, 2, 1, urgent);
    at(10, [&] {
        const Hold other = tool.seize();
        Hold hold = r.seize();
        note(hold.work(2) ? "done" : "not done");
        CHECK(hold.dropped());
    });
    job("borrower", tool, 11, 9, urgent);
    job("H", r, 15, 1, urgent);
    CHECK(run() == "just done 0-2, H 2-3, not done 15, H 15-16, borrower 11-20");
}

TEST_CASE_FIXTURE(Bench, "preemptions nest, and a hold can choose its own outcome") {
    Facility f{sim, "f"};
    job("L", f, 0, 4);
    at(
        1,
        [&] {
            Hold hold = f.preempt();
            hold.when_preempted(Preempted::restart);
            wait_for(3);
            note("M ends");
        },
        1);
    job("equal", f, 2, 1, urgent);
    job("H", f, 3, 2, {.priority = 2, .preempts = true});
    CHECK(run() == "H 3-5, M ends 8, equal 8-9, L 0-12");
    CHECK(f.entries() == 4);
}

TEST_CASE_FIXTURE(Bench, "preemption evicts no hold that it can spare") {
    Resource r{sim, "r", 3};
    job("small", r, 0, 5, {.priority = -1});
    job("large", r, 0, 5, {.units = 2});
    job("H", r, 1, 1, {.units = 2, .priority = 1, .preempts = true});
    CHECK(run() == "H 1-2, small 0-5, large 0-6");
}

TEST_CASE_FIXTURE(Bench, "preempt takes a free unit past a weaker waiter in a line of any discipline") {
    Resource r{sim, "r", 2, {.discipline = Discipline::fifo()}};
    job("A", r, 0, 9);
    job("large", r, 1, 1, {.units = 2});
    job("H", r, 2, 1, urgent);
    CHECK(run() == "H 2-3, A 0-9, large 9-10");
}

TEST_CASE_FIXTURE(Bench, "under the SLX rules no equal takes a preempted holder's unit") {
    Facility f{sim, "f", {.rules = Rules::slx()}};
    job("L", f, 0, 4);
    job("H", f, 1, 2, urgent);
    job("newcomer", f, 3, 1);
    CHECK(run() == "H 1-3, L 0-6, newcomer 6-7");
}

TEST_CASE_FIXTURE(Bench, "a preempted hold can be moved, and released in part") {
    Resource r{sim, "r", 2, {.rules = Rules::extendsim()}};
    at(0, [&] {
        Hold hold = r.seize(2);
        wait_until([&] { return hold.preempted(); });
        Hold moved = std::move(hold);
        moved.release(1);
        note(moved.preempted() ? "still out" : "back");
    });
    job("H", r, 1, 2, urgent);
    CHECK(run() == "back 1, H 1-3");
}

TEST_CASE("shifts repeat, and keep a run going only while somebody waits") {
    const auto play = [](Cut cut) {
        Bench b;
        Resource r{b.sim, "r", 0, {.shifts = {.changes = {{8, 1}, {16, 0}}, .cycle = 24, .cut = cut}}};
        b.job("A", r, 0, 10);
        b.job("B", r, 0, 1);
        b.run();
        b.note("end");
        return b.log;
    };
    CHECK(play(Cut::finish) == "A 8-18, B 32-33, end 33");
    CHECK(play(Cut::evict) == "A 8-34, B 34-35, end 35");
}

TEST_CASE_FIXTURE(Bench, "a resource made during a run starts in the shift that has begun") {
    at(50, [&] {
        Resource r{sim, "r", 0, {.shifts = {.changes = {{6, 1}, {22, 3}}, .cycle = 24}}};
        CHECK(r.capacity() == 3);
        wait_until([&] { return r.capacity() == 1; });
        note("day");
    });
    CHECK(run() == "day 54");
}

TEST_CASE_FIXTURE(Bench, "nobody starts between two early changes") {
    Resource r{sim, "r", 0, {.shifts = {.changes = {{5, 1}}}}};
    const Breakdowns wear{r, 5, 2};
    job("A", r, 0, 1);
    CHECK(run() == "A 7-8");
    CHECK(r.preemptions() == 0);
}

TEST_CASE("breakdowns go by the clock or by busy time, and utilisation separates the states") {
    Bench b{{.until = 20}};
    Facility f{b.sim, "f"};
    BreakdownOptions options;
    std::string expected = "A 3-14";  // Down over 4-6, 10-12 and 16-18.
    double broken = 6;
    SUBCASE("clock") {}
    SUBCASE("busy") {
        options.wear = Wear::busy;
        expected = "A 3-12";  // Down over 7-9.
        broken = 2;
    }
    SUBCASE("the job finishes first") {
        options.cut = Cut::finish;
        expected = "A 3-10";
        broken = 4;
    }
    const Breakdowns wear{f, 4, 2, options};
    b.job("A", f, 3, 7);
    CHECK(b.run() == expected);
    CHECK(f.usage().busy == Approx(7.0 / 20));
    CHECK(f.usage().broken == Approx(broken / 20));
    CHECK(f.usage().idle == Approx((13 - broken) / 20));
    CHECK(f.usage().off_shift == 0);
}

TEST_CASE_FIXTURE(Bench, "busy time adds up over the units, and a failure can take only some") {
    Resource r{sim, "r", 2};
    const Breakdowns wear{r, 6, 3, {.wear = Wear::busy, .units = 1}};
    job("A", r, 0, 5);
    job("B", r, 2, 4);
    at(4.5, [&] { CHECK(r.broken() == 1); });
    CHECK(run() == "A 0-5, B 2-7");
}

TEST_CASE_FIXTURE(Bench, "a repair can wait for a repairer and preempt other work") {
    Facility machine{sim, "machine"};
    Facility repairer{sim, "repairer"};
    const Breakdowns wear{
        machine, 5, [&] { static_cast<void>(repairer.preempt().work(2)); }, {.wear = Wear::busy, .priority = 1}};
    job("part", machine, 0, 6);
    job("chore", repairer, 0, 10);
    CHECK(run() == "part 0-8, chore 0-12");
    CHECK(machine.failures() == 1);
}

TEST_CASE_FIXTURE(Bench, "a repair that is cancelled is over, even before it has begun") {
    Facility machine{sim, "machine"};
    const Breakdowns wear{machine, 5, [] { suspend(); }, {.wear = Wear::busy}};
    int cancelled_at = 5;
    SUBCASE("before") {}
    SUBCASE("after") { cancelled_at = 7; }
    job("part", machine, 0, 6);
    at(
        cancelled_at, [&] { sim.pucks().back().cancel(); }, 1);
    CHECK(run() == "part 0-" + std::to_string(cancelled_at + 1));
}

TEST_CASE_FIXTURE(Bench, "outages overlap, and two kinds of failure draw different numbers") {
    Facility f{sim, "f"};
    for (const int start : {1, 2})
        at(start, [&] {
            const Outage outage{f};
            CHECK_FALSE(f.available());
            wait_for(3);
        });
    job("A", f, 0, 2);
    Resource other{sim, "other"};
    const Breakdowns jam{other, Uniform{1, 5}, Uniform{20, 30}};
    const Breakdowns leak{other, Uniform{1, 5}, Uniform{20, 30}};
    at(0, [&] {
        wait_until([&] { return other.failures() > 0; });
        CHECK(other.failures() == 1);
    });
    CHECK(run() == "A 0-6");
    CHECK(result["f"]["unavailable_periods"] == 1);
    CHECK(result["f"]["unavailable_time"] == 4);
    CHECK(other.failures() == 2);
}

TEST_CASE("each hook is called once for its event, and none as the run is unwound") {
    Bench b{{.until = 9}};
    const auto with_units = [&](const std::string& what) {
        return [&b, what](Puck puck, int units) {
            b.note(what + std::to_string(units) + '#' + std::to_string(puck.id()));
        };
    };
    Resource r{b.sim,
               "r",
               2,
               {.shifts = {.changes = {{6, 3}}},
                .on_seize = with_units("seize"),
                .on_release = with_units("release"),
                .on_preempt = with_units("preempt"),
                .on_failure = [&] { b.note("failure"); },
                .on_repair = [&] { b.note("repair"); },
                .on_shift_change = [&](int capacity) { b.note("shift" + std::to_string(capacity)); }}};
    const Breakdowns wear{r, 4, 1};
    b.at(0, [&] { static_cast<void>(r.seize(2).work(20)); });
    b.at(
        1, [&] { static_cast<void>(r.preempt().work(1)); }, 1);
    CHECK(b.run() == "seize2#1 0, seize1#2 1, preempt2#1 1, release1#2 2, preempt2#1 4, failure 4, repair 5, shift3 6");
}

TEST_CASE_FIXTURE(Bench, "a hook may change the resource that calls it") {
    Puck unwanted;
    const auto on_seize = [&](Puck puck, int) {
        if (puck == unwanted) puck.cancel();
    };
    Resource r{sim, "r", 1, {.on_seize = on_seize, .on_release = [&](Puck, int) { r.set_capacity(r.capacity() + 1); }}};
    job("A", r, 0, 2);
    unwanted = job("B", r, 1, 1);
    for (const char* name : {"C", "D", "E"}) job(name, r, 1, 1);
    CHECK(run() == "A 0-2, C 2-3, D 2-3, E 2-3");
    CHECK(r.idle());
}

TEST_CASE("bad timetables and failures say what is wrong") {
    const auto with = [](const std::string& text, const Shifts& shifts) {
        check_error(text, [&](Simulation& sim) { const Facility f{sim, "f", {.shifts = shifts}}; });
    };
    with("shift 2, at time 3, must start after the one before", {.changes = {{3, 1}, {3, 0}}});
    with("has a negative capacity", {.changes = {{3, -1}}});
    with("must start before the cycle ends", {.changes = {{25, 1}}, .cycle = 24});
    with("a facility has one unit", {.changes = {{3, 2}}});
    check_error("an outage must take at least 1 unit", [](Simulation& sim) {
        Facility f{sim, "f"};
        const Outage outage{f, 0};
    });
    check_error("a failure must take at least 1 unit", [](Simulation& sim) {
        Facility f{sim, "f"};
        const Breakdowns wear{f, 1, 1, {.units = 0}};
    });
}

TEST_SUITE_END();

TEST_CASE("the shifts of a cycle may go round its end") {
    const auto jobs_under = [](const std::vector<Shift>& changes) {
        Bench b;
        Resource desk{b.sim, "desk", 1, {.shifts = {changes, 24}}};
        b.job("A", desk, 1, 1);
        b.job("B", desk, 7, 1);
        return b.run();
    };
    CHECK(jobs_under({{22, 1}, {6, 0}}) == "A 1-2, B 22-23");
    CHECK(jobs_under({{16, 1}, {24, 0}}) == "A 16-17, B 17-18");
}
