// Units that are told apart, and the ways in which a wait in a line can end.
#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Writes "name on unit start-end" when the job is done.
Puck unit_job(Bench& b, const std::string& name, Resource& tools, Time arrival, Time work, SeizeOptions options = {}) {
    return b.at(arrival, [=, &b, &tools] {
        const Hold hold = tools.seize(options);
        const std::string start = to_string(now());
        wait_for(work);
        b.write(name + " on " + std::to_string(hold.number()) + ' ' + start + '-' + to_string(now()));
    });
}

}  // namespace

TEST_CASE("a waiter that no free unit may take holds up nobody") {
    Bench b;
    Control<bool> trained{false};
    const auto has_skill = [&](const ResourceUnit& unit, const UnitRequest& job) {
        return job.type() == 0 || unit.number() == 1 || trained;
    };
    Resource tools{b.sim, "tools", 2, {.dispatch = {.may_take = has_skill}}};
    unit_job(b, "A", tools, 0, 10, {.type = 1});
    unit_job(b, "B", tools, 1, 1, {.type = 1});
    unit_job(b, "C", tools, 2, 1);
    unit_job(b, "D", tools, 2, 1, {.unit = 1});
    b.at(6, [&] { trained = true; });
    CHECK(b.run() == "C on 2 2-3, B on 2 6-7, A on 1 0-10, D on 1 10-11");
}

TEST_CASE("the critical ratio is worked out at the moment of dispatch") {
    // A is due at 30 with 10 to do, and B at 14 with 1: at time 1 A has 2.9 and B 13, but at 13 A has 1.7 and B 1.
    for (const auto& [first_ends, order] :
         {std::pair{2, "A on 1 2-3, B on 1 3-4"}, {13, "B on 1 13-14, A on 1 14-15"}}) {
        Bench b;
        const auto ratio = [](const ResourceUnit&, const UnitRequest& job) {
            return job.type() == 1 ? (30.0 - double{now()}) / 10 : 14.0 - double{now()};
        };
        Resource tool{b.sim, "tool", 1, {.dispatch = {.rank_waiters = ratio}}};
        b.at(0, [&, end = first_ends] {
            const Hold hold = tool.seize();
            wait_for(end);
        });
        unit_job(b, "B", tool, 1, 1, {.type = 2});
        unit_job(b, "A", tool, 1, 1, {.type = 1});
        CHECK(b.run() == order);
    }
}

TEST_CASE("each order of units") {
    const auto taken = [](DispatchRules rules) {
        Bench b;
        Resource tools{b.sim, "tools", 3, {.numbered = true, .dispatch = std::move(rules)}};
        std::string numbers;
        for (const auto& [arrival, work] : {std::pair{0, 9}, {1, 2}, {2, 3}, {10, 1}, {12, 4}, {17, 1}})
            b.at(arrival, [&, length = work] {
                const Hold hold = tools.seize();
                numbers += std::to_string(hold.number());
                wait_for(length);
            });
        b.run();
        return numbers;
    };
    CHECK(taken({}) == "123111");
    CHECK(taken({.unit_order = UnitOrder::longest_idle}) == "123231");
    CHECK(taken({.unit_order = UnitOrder::round_robin}) == "123123");
    CHECK(taken({.unit_order = UnitOrder::least_used}) == "123223");
    CHECK(taken({.rank_units = [](const ResourceUnit& unit, const UnitRequest&) { return -unit.number(); }}) ==
          "321333");
}

TEST_CASE("ten tools that fail on their own clocks are broken 10% of the time, and delay 20% of jobs") {
    Simulation sim{{.until = 60'000}};
    Resource tools{sim, "tools", 10};
    const Breakdowns failures{tools, Exponential{.mean = 90}, Exponential{.mean = 10}, {.each_unit = true}};
    Tally delayed{sim, "delayed"};
    const Source jobs{sim, "job", Exponential{.mean = 4}, [&] {
                          const Hold hold = tools.seize();
                          const Time start = now();
                          const int number = hold.number();
                          wait_for(20);
                          delayed.record(now() > start + 20);
                          if (hold.number() != number) FAIL("a job has changed its tool");
                      }};
    sim.run();
    CHECK(std::abs(tools.usage().broken - 0.1) < 0.006);
    CHECK(std::abs(tools.usage().busy - 0.5) < 0.015);
    CHECK(std::abs(delayed.mean() - (1 - std::exp(-20.0 / 90))) < 0.012);
    double broken = 0;
    for (int number = 1; number <= 10; ++number) broken += tools.unit(number).usage().broken / 10;
    CHECK(broken == Approx(tools.usage().broken));
}

TEST_CASE("a unit wears by its own busy time or pieces, or by the calendar, from a first due time") {
    const auto run = [](Time uptime, BreakdownOptions options) {
        Bench b;
        Resource tools{b.sim, "tools", 2};
        options.each_unit = true;
        const Breakdowns failures{tools, uptime, 1, options};
        for (const char* name : {"A", "B", "C"}) unit_job(b, name, tools, 2, 4, {.unit = 1, .pieces = 25});
        unit_job(b, "D", tools, 20, 1, {.unit = 2});
        return b.run();
    };
    CHECK(run(6, {.wear = Wear::busy}) == "A on 1 2-6, B on 1 6-11, C on 1 11-15, D on 2 20-21");
    CHECK(run(50, {.wear = Wear::count}) == "A on 1 2-6, B on 1 6-10, C on 1 11-15, D on 2 20-21");
    CHECK(run(50, {.wear = Wear::count, .first = 20}) == "A on 1 2-6, B on 1 7-11, C on 1 11-15, D on 2 20-21");
    CHECK(run(100, {.first = 3}) == "A on 1 2-7, B on 1 7-11, C on 1 11-15, D on 2 20-21");
    // Due at 4, 12 and 20, although the first waits until 6.
    CHECK(run(8, {.wear = Wear::calendar, .cut = Cut::finish, .first = 4}) ==
          "A on 1 2-6, B on 1 7-11, C on 1 11-15, D on 2 21-22");
}

TEST_CASE("a unit has one repair at a time, and its own statistics") {
    Bench b{{.until = 20}};
    Resource tools{b.sim, "tools", 2};
    const auto repair = [&](ResourceUnit& unit) { wait_for(unit.number()); };
    const Breakdowns early{tools, Time::never(), repair, {.first = 2}};
    const Breakdowns late{tools, Time::never(), 3, {.each_unit = true, .first = 2.5}};
    unit_job(b, "A", tools, 0, 5, {.unit = 2});
    b.watch("mended", [&] { return tools.unit(1).failures() == 2 && !tools.unit(1).broken(); });
    CHECK(b.run() == "mended 6, A on 2 0-10");
    CHECK(tools.unit(2).usage().broken == Approx(0.25));
    CHECK(tools.unit(2).utilisation() == Approx(0.25));
    CHECK(tools.summary()["min_unit_utilisation"] == 0);
    CHECK(tools.failures() == 4);
}

TEST_CASE("a run goes on for the repair of the one unit that a puck waits for") {
    Bench b;
    Resource tools{b.sim, "tools", 2};
    const Breakdowns failures{tools, 10, [](ResourceUnit& unit) { wait_for(5 * unit.number()); }};
    unit_job(b, "A", tools, 16, 1, {.unit = 2});
    CHECK(b.run() == "A on 2 20-21");
}

TEST_CASE("a shopper who changes lines is not lost") {
    Bench b;
    Resource left{b.sim, "left"};
    Resource right{b.sim, "right"};
    b.job("L", left, 0, 10);
    b.job("R", right, 0, 3);
    b.at(1, [&] {
        Hold till = left.try_seize_for(move_on_when([&] { return right.idle(); }));
        b.note(till ? "stays" : "moves");
    });
    b.at(1, [&] {
        const Hold till = left.try_seize_for(give_up_when([&] { return right.idle(); }, 8));
        b.note("leaves");
    });
    b.at(2, [&] {
        CHECK(left.place_in_line(this_puck()) == 0);
        std::int64_t place = 0;
        for (const Puck puck : left.in_line()) CHECK(left.place_in_line(puck) == ++place);
        CHECK(place == 2);
        const Hold till = left.try_seize_for(move_on_when([&] { return right.waiting() > 5; }, 4));
        b.note("times out");
    });
    CHECK(b.run() == "R 0-3, moves 3, leaves 3, times out 6, L 0-10");
    CHECK(left.waits().gave_up.count() == 2);
}

TEST_CASE("a condition ends the wait in any line, but not the work that follows") {
    Bench b;
    Control<bool> closed{false};
    const auto is_closed = [&] { return closed.get(); };
    Buffer<int> shelf{b.sim, "shelf"};
    Station press{b.sim, "press"};
    Resource fitter{b.sim, "fitter"};
    b.job("F", fitter, 0, 7);
    b.at(0, [&] { b.note(shelf.try_get_for(give_up_when(is_closed)) ? "item" : "no item"); });
    for (int i = 0; i < 2; ++i)
        b.at(1, [&] {
            Load load;
            const auto work = [&] { const Hold hold = fitter.try_seize_for(100); };
            b.note(press.try_process_for(give_up_when(is_closed), load, work) ? "pressed" : "not pressed");
        });
    b.at(5, [&] { closed = true; });
    CHECK(b.run() == "no item 5, not pressed 5, F 0-7, pressed 7");
}

TEST_CASE("an urgent case pushes the last waiter out of a full line") {
    Bench b;
    Resource bed{b.sim, "bed", 1, {.queue_limit = 2, .push_out = true}};
    b.job("A", bed, 0, 10);
    b.job("B", bed, 1, 1);
    b.at(2, [&] {
        const Hold hold = bed.seize_or_balk();
        b.note(hold.pushed_out() ? "C is pushed out" : "C stays");
    });
    b.job("D", bed, 3, 1);
    b.job("E", bed, 4, 1, {.priority = 1});
    CHECK(b.run() == "D balks 3, C is pushed out 4, A 0-10, E 10-11, B 11-12");
    CHECK(bed.pushed_out() == 1);
    CHECK(bed.balks() == 1);
}

TEST_CASE("the priority of a preempted puck can age") {
    Bench b;
    Resource cpu{b.sim, "cpu"};
    const Puck victim = b.job("A", cpu, 0, 4);
    b.job("B", cpu, 1, 5, {.priority = 2, .preempts = true});
    b.job("C", cpu, 2, 5, {.priority = 1});
    b.at(3, [&] { victim.set_priority(1); });
    CHECK(b.run() == "B 1-6, A 0-9, C 9-14");
}

TEST_CASE("by period, utilisation is of the time on shift, and the shares are of the largest capacity") {
    Bench b{{.unit = 1h, .until = 24}};
    const DutyRoster roster{.duties = {{0h, 6h, 1}, {6h, 12h, 4}}};
    Resource staff{b.sim, "staff", {.roster = roster}};
    Station desk{b.sim, "desk", {.setup = [](int, int) { return Time{1}; }, .roster = roster}};
    Storage yard{b.sim, "yard", 10, {.contents = 5}};
    const Tabulation of_staff{staff, RowsBy::period(12)};
    const Tabulation of_desk{desk, RowsBy::period(12)};
    const Tabulation of_yard{yard, RowsBy::period(12)};
    b.job("A", staff, 3, 12);
    b.at(0, [&] {
        Load load{{.type = 1}};
        desk.process(load, 5);
        wait_for(3);
        yard.set_capacity(40);
    });
    b.run();
    const auto figure = [](const Tabulation& table, std::size_t row, const char* metric) {
        return table.summary().rows.at(row)[metric];
    };
    CHECK(figure(of_staff, 0, "utilisation") == Approx(9.0 / 30));
    CHECK(figure(of_staff, 0, "busy_share") == Approx(9.0 / 48));
    CHECK(figure(of_staff, 0, "off_shift_share") == Approx(18.0 / 48));
    CHECK(figure(of_staff, 1, "utilisation") == Approx(1));
    CHECK(figure(of_staff, 1, "off_shift_share") == Approx(45.0 / 48));
    CHECK(figure(of_desk, 0, "utilisation") == Approx(5.0 / 30));
    CHECK(figure(of_desk, 0, "setup_share") == Approx(1.0 / 48));
    CHECK(figure(of_desk, 0, "blocked_share") == Approx(3.0 / 48));
    CHECK(figure(of_desk, 0, "starved_share") == Approx(21.0 / 48));
    CHECK(std::isnan(figure(of_desk, 1, "utilisation")));
    CHECK(figure(of_yard, 0, "utilisation") == Approx(5.0 * 12 / (9 * 10 + 3 * 40)));
    CHECK(figure(of_yard, 1, "utilisation") == Approx(5.0 / 40));
    CHECK(staff.summary()["overtime"] == 3);
}

TEST_CASE("overtime is the work of those whose duty has ended, and a late break is none") {
    const auto overtime = [](const DutyRoster& roster) {
        Bench b{{.unit = 1h, .until = 24}};
        Resource staff{b.sim, "staff", {.roster = roster}};
        b.job("A", staff, 6, 4);
        b.job("B", staff, 7, 6);
        b.run();
        return staff.overtime();
    };
    CHECK(overtime({.duties = {{0h, 8h, 2}}}) == 2 + 5);
    CHECK(overtime({.duties = {{0h, 8h, 2}, {8h, 16h, 1}}}) == 2);
    CHECK(overtime({.duties = {{0h, 8h, 2}, {8h, 16h, 3, DaySet::daily(), true}}}) == 2 + 5);
    CHECK(overtime({.duties = {{0h, 16h, 2}}, .breaks = {{8h, 9h, 2}}}) == 0);
    CHECK(overtime({.duties = {{0h, 8h, 2}}, .cut = Cut::evict}) == 0);
}

TEST_CASE("the units in use are tabulated, also when one unit of a hold fails or a batch shares a server") {
    Bench b{{.until = 10}};
    Resource crew{b.sim, "crew", 3};
    Station oven{b.sim, "oven", {.servers = 2}};
    const Tabulation of_crew{crew, RowsBy::units_in_use()};
    const Tabulation of_oven{oven, RowsBy::units_in_use()};
    b.job("A", crew, 1, 4, {.units = 2});
    b.job("B", crew, 2, 1);
    b.at(4, [&] {
        const Outage fault{crew.unit(1)};
        wait_for(3);
    });
    for (const int arrival : {0, 1, 2, 3})
        b.at(arrival, [&] {
            Load load;
            oven.process(load, 5, {.batch = {.least = 2}});
        });
    b.run();
    for (const auto& [units, share] : {std::pair{"0", 0.3}, {"1", 0.3}, {"2", 0.3}, {"3", 0.1}})
        CHECK(of_crew.figure(units, "time_share") == Approx(share));
    CHECK(of_crew.figure("0", "arrivals") == 1);
    CHECK(of_crew.figure("2", "arrivals") == 1);
    for (const auto& [units, share] : {std::pair{"0", 0.3}, {"1", 0.4}, {"2", 0.3}})
        CHECK(of_oven.figure(units, "time_share") == Approx(share));
    CHECK(of_oven.figure("1", "served") == 2);
}

TEST_CASE("an event says whether its puck was dropped") {
    struct Drops final : ElementListener {
        using ElementListener::ElementListener;
        void on_event(const ElementEvent& event) override {
            if (event.kind == ElementEvent::Kind::evict || event.kind == ElementEvent::Kind::give_up)
                log += std::string{event.word} + (event.is_dropped ? " dropped, " : ", ");
        }
        void on_record(double, Time) override {}
        void on_reset() override {}
        std::string log;
    };
    for (const Preempted outcome : {Preempted::drop, Preempted::resume}) {
        Bench b;
        Resource bed{b.sim, "bed", 1, {.queue_limit = 1, .push_out = true, .preempted = outcome}};
        Drops drops{bed};
        b.job("A", bed, 0, 10);
        b.job("B", bed, 1, 1);
        b.job("C", bed, 2, 1, {.priority = 1, .patience = 1});
        b.job("D", bed, 4, 1, {.priority = 1, .preempts = true});
        b.run();
        CHECK(drops.log ==
              std::string{"give up dropped, give up, evict"} + (outcome == Preempted::drop ? " dropped, " : ", "));
    }
}

TEST_CASE("misuse of units is named") {
    check_error("it has no unit 3", [](Simulation& sim) {
        const Hold hold = Resource{sim, "r", 2}.seize({.unit = 3});
    });
    check_error("has no data", [](Simulation& sim) { Resource{sim, "r"}.unit(1).data<int>(); });
    check_error("at most 1000000 units", [](Simulation& sim) { Resource{sim, "r", 1'000'001}.unit(1); });
    check_error("needs a queue_limit", [](Simulation& sim) { const Resource r{sim, "r", 1, {.push_out = true}}; });
    Bench b;
    b.at(0, [] { wait_for(give_up_when([] { return false; })); });
    CHECK_THROWS_WITH(b.run(), doctest::Contains("only a patience can end"));
}
