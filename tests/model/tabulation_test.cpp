#include <sstream>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;
using namespace std::chrono;

TEST_CASE("observations count in the hour in which they are made, or in which they began") {
    Bench b{{.unit = 1h, .until = 48}};
    Tally stay{b.sim, "stay", {.threshold = 150min}};
    Counter calls{b.sim, "calls"};
    const Tabulation stays{stay, RowsBy::hour_of_day()};
    const Tabulation rates{calls, RowsBy::hour_of_day()};
    b.at(9.5, [&] { stay.record(1), calls += 3; });
    b.at(36.5, [&] { stay.record_since(33.5); });
    b.run();
    CHECK(stays.figure("09", "count") == 2);
    CHECK(stays.figure("09", "mean") == 2);
    CHECK(stays.figure("09", "share_above") == 0.5);
    CHECK(stays.figure("12", "count") == 0);
    CHECK(rates.figure("09", "rate") == 1.5);
}

TEST_CASE("a level is weighted by time in each period, from the end of the warm-up") {
    Bench b{{.warmup = 5, .until = 30}};
    Level stock{b.sim, "stock", 2, {.threshold = 5}};
    const Tabulation periods{stock, RowsBy::period(10)};
    b.at(8, [&] { stock.set(7); });
    b.at(24, [&] { stock.set(0); });
    b.run();
    CHECK(periods.figure("0", "mean") == Approx((3 * 2 + 2 * 7) / 5.0));
    CHECK(periods.figure("10", "mean") == 7);
    CHECK(periods.figure("20", "share_above") == Approx(0.4));
    CHECK(stock.share_above() == Approx(16.0 / 25));
}

TEST_CASE("waits by class are those of Cobham's formula, and units in use those of Erlang's") {
    Simulation sim{{.until = 100'000}};
    Facility desk{sim, "desk"};
    Resource lines{sim, "lines", 3};
    const Tabulation classes{desk, RowsBy::puck_name(), {.threshold = 0}};
    const Tabulation use{lines, RowsBy::units_in_use()};
    const Random work{sim, "work", Exponential{.mean = 1}};
    const auto visit = [&] {
        const Hold turn = desk.seize();
        wait_for(work());
    };
    const Source urgent{sim, "urgent", Exponential{.mean = 5}, visit, {.priority = 1}};
    const Source other{sim, "other", Exponential{.mean = 2.5}, visit};
    const Source calls{sim, "call", Exponential{.mean = 0.5}, [&] {
                           if (const Hold line = lines.try_seize()) wait_for(1);
                       }};
    sim.run();
    CHECK(classes.figure("urgent", "mean_wait") == Approx(0.6 / 0.8).epsilon(0.04));
    CHECK(classes.figure("other", "mean_wait") == Approx(0.6 / 0.8 / 0.4).epsilon(0.06));
    CHECK(classes.figure("other", "share_above") == Approx(0.6).epsilon(0.01));
    CHECK(classes.figure("urgent", "mean_in_use") == Approx(0.2).epsilon(0.01));
    CHECK(classes.figure("urgent", "mean_queue") + classes.figure("other", "mean_queue") ==
          Approx(desk.queue_lengths().mean()));
    for (const auto& [row, weight] : {std::pair{"0", 3.0}, {"1", 6.0}, {"2", 6.0}, {"3", 4.0}})
        CHECK(use.figure(row, "time_share") == Approx(weight / 19).epsilon(0.01));
}

TEST_CASE("utilisation by hour is of those on duty, and tabulating changes no event") {
    const auto run = [](bool tabulates) {
        Bench b{{.unit = 1h, .until = 24}};
        Resource nurses{b.sim, "nurses", {.roster = {.duties = {{8h, 10h, 1}, {9h, 12h, 3}}}}};
        std::optional<Tabulation> hours;
        if (tabulates) hours.emplace(nurses, RowsBy::hour_of_day());
        b.job("A", nurses, 7, 1.5);
        b.job("B", nurses, 11.5, 1);
        b.run();
        if (hours) {
            CHECK(hours->figure("07", "mean_wait") == 1);
            CHECK(hours->figure("08", "utilisation") == Approx(1));
            CHECK(hours->figure("09", "utilisation") == Approx(0.5 / 4));
            CHECK(hours->figure("11", "utilisation") == Approx(0.5 / 3));
            CHECK(hours->figure("12", "utilisation") == Approx(1));
        }
        return b.result.fingerprint;
    };
    CHECK(run(true) == run(false));
}

TEST_CASE("a wait is above the threshold also if it was given up, or has not ended") {
    Bench b{{.until = 20}};
    Facility desk{b.sim, "desk"};
    const Tabulation waits{desk, RowsBy::key("k", [] { return ""; }), {.threshold = 5}};
    b.job("served", desk, 0, 100);
    b.job("leaves soon", desk, 1, 1, {.patience = 2});
    b.job("leaves late", desk, 1, 1, {.patience = 6});
    b.job("waits long", desk, 2, 1);
    b.job("may yet be in time", desk, 19, 1);
    b.run();
    CHECK(waits.figure("\"\"", "share_above") == 0.5);
    CHECK(b.result["desk_by_k"]["share_above"] == 0.5);
}

TEST_CASE("batches give a table by the hour only if they last whole days") {
    const auto model = [](Simulation& sim) {
        Counter calls{sim, "calls"};
        const Tabulation hours{calls, RowsBy::hour_of_day()};
        const Tabulation weeks{calls, RowsBy::period(168h)};
        const Source callers{sim, "caller", 1, [&] { ++calls; }, {.first = 0.5}};
        sim.run();
    };
    const auto rows_in = [&](int batches) {
        return std::ranges::count_if(run_batches({"m", "", model}, {.unit = 1h, .until = 240}, batches).metrics(),
                                     [](const MetricName& metric) { return metric.row_size > 0; });
    };
    CHECK(rows_in(5) == 2 * 24);
    CHECK(rows_in(7) == 0);
}

TEST_CASE("a row that a run lacks counts as 0 in a total, and not at all in a mean") {
    const auto model = [](Simulation& sim) {
        Tally size{sim, "size", Bins{.low = 0, .width = 5, .count = 2}};
        const auto is_first = [&] { return sim.options().replication == 1; };
        const Tabulation kinds{size, RowsBy::key("first", is_first) & RowsBy::key("k", [] { return 'x'; })};
        sim.schedule(1, [&] { size.record(is_first() ? 8 : 2); });
        sim.run();
    };
    const StudyResult result = run_study({"m", "", model}, {.replications = 4});
    CHECK(result.estimate("size_by_first_and_k[true/x].count").mean == 0.25);
    CHECK(result.estimate("size_by_first_and_k[true/x].mean").mean == 8);
    std::vector<double> weights;
    for (const Bin& bin : result.scenarios.front().histogram("size")) weights.push_back(bin.weight);
    CHECK(weights == std::vector<double>{0, 3, 1, 0});
}

TEST_CASE("a group has the totals of its members, which the report leaves out with those that are hidden") {
    Bench b{{.until = 10}};
    Resource big{b.sim, "lathe A", 3};
    Resource small{b.sim, "lathe B", 1};
    const Counter dummy{b.sim, "dummy 1"};
    b.sim.group("lathes", "lathe *");
    const Tabulation table{big, RowsBy::puck_name()};
    b.sim.hide("dummy ?");
    b.job("A", big, 0, 10);
    b.job("B", small, 0, 6);
    b.job("C", small, 0, 2);
    b.run();
    CHECK(b.result["lathes"]["utilisation"] == Approx(18.0 / 40));
    CHECK(b.result["lathes"]["max_utilisation"] == Approx(0.8));
    CHECK(b.result["lathes"]["mean_wait"] == Approx(2));
    const std::string text = (std::ostringstream{} << b.result).str();
    check_contains(text, "lathes");
    CHECK(b.result["lathes"]["members"] == 2);
    CHECK(text.find("lathe B") == std::string::npos);
    CHECK(text.find("dummy") == std::string::npos);
    check_contains(element_tables(b.result, "lathe ?"), "lathe A");
}

TEST_CASE("slips with tabulations are errors that name the remedy") {
    check_error("Make it right after its element", [](Simulation& sim) {
        Facility desk{sim, "desk"};
        const Hold turn = desk.seize();
        const Tabulation late{desk, RowsBy::puck_name()};
    });
    check_error("more than 10000 rows", [](Simulation& sim) {
        Counter calls{sim, "calls"};
        const Tabulation each{calls, RowsBy::key("n", [&] { return calls.count(); })};
        for (int i = 0; i <= 10'000; ++i) ++calls;
    });
    check_error("it has no row '8'. Its rows go from '00' to '23'", [](Simulation&) {
        Simulation hourly{{.unit = 1h}};
        Counter calls{hourly, "calls"};
        Tabulation{calls, RowsBy::hour_of_day()}.figure("8", "count");
    });
    check_error("unit", [](Simulation& sim) {
        Counter calls{sim, "calls"};
        const Tabulation hours{calls, RowsBy::hour_of_day()};
    });
}

TEST_CASE("an item that goes back because its getter was interrupted is not counted as a put") {
    Simulation sim{{.until = 5}};
    Buffer<int> shelf{sim, "shelf", 1};
    const Tabulation table{shelf, RowsBy::period(10)};
    const Puck getter = sim.spawn("getter", [&] { CHECK_THROWS_AS(shelf.get(), Interrupt); });
    sim.spawn("putter", [&] {
        shelf.put(1);
        getter.interrupt();
    });
    sim.run();
    CHECK(table.figure("0", "put_served") == 1);
}

TEST_CASE("a putter that is interrupted after it was given room, and puts again, is served twice") {
    Simulation sim{{.until = 5}};
    Buffer<int> shelf{sim, "shelf", 1};
    const Tabulation table{shelf, RowsBy::period(10)};
    const Puck putter = sim.spawn("putter", [&] {
        shelf.put(1);
        CHECK_THROWS_AS(shelf.put(2), Interrupt);
        shelf.put(2);
    });
    sim.spawn("getter", [&] {
        shelf.get();
        putter.interrupt();
    });
    sim.run();
    CHECK(shelf.waits_to_put().served.count() == 3);
    CHECK(table.figure("0", "put_served") == 3);
}
