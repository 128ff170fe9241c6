// GPSS's storages and queues, and the elements that only measure.

#include <sstream>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

std::vector<double> weights(const std::vector<Bin>& bins) {
    std::vector<double> result;
    result.reserve(bins.size());
    for (const Bin& bin : bins) result.push_back(bin.weight);
    return result;
}

/// The row of GPSS's tables that starts with `name`, with single spaces.
std::string gpss_row(const Result& result, const std::string& name) {
    std::istringstream lines{gpss_tables(result)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words{line};
        std::string row;
        for (std::string word; words >> word;) row += (row.empty() ? "" : " ") + word;
        if (row.starts_with(name + ' ')) return row;
    }
    return {};
}

}  // namespace

TEST_SUITE_BEGIN("storages, queues and measures");

TEST_CASE("a storage has GPSS's attributes") {
    Bench b{{.until = 20}};
    Storage s{b.sim, "s", 4};
    b.at(0, [&] { s.enter(3); });
    b.at(5, [&] { s.set_available(false); });
    b.at(6, [&] {
        CHECK_FALSE(s.try_enter());
        s.enter(2);
        b.note("entered");
        CHECK((s.full() && s.room() == 0 && s.available()));
    });
    b.at(7, [&] { s.leave(); });
    b.at(10, [&] { s.set_available(true); });
    b.at(15, [&] { s.leave(4); });
    b.at(17, [&] { s.set_available(false); });
    b.watch("closed", [&] { return !s.available(); });
    b.watch("waiting", [&] { return s.waiting() == 1; });
    b.watch("empty", [&] { return s.empty(); });
    CHECK(b.run() == "closed 5, waiting 6, entered 10, empty 15");

    // The contents are 3 over 0-7, 2 over 7-10 and 4 over 10-15.
    CHECK(s.mean_contents() == Approx(47.0 / 20));
    CHECK(s.max_contents() == 4);
    CHECK(s.entries() == 5);
    CHECK(s.mean_time() == Approx(47.0 / 5));
    CHECK(s.utilisation() == Approx(47.0 / 80));
    CHECK(s.utilisation_while_available() == Approx(35.0 / 48));
    CHECK(s.utilisation_while_unavailable() == Approx(12.0 / 32));
    CHECK(s.unavailable_periods() == 2);
    CHECK(s.unavailable_time() == 8);
    CHECK(s.mean_unavailable_time() == 4);
    CHECK(s.waits().served.sum() == 4);
    CHECK(gpss_row(b.result, "s") == "s 0.588 0.729 0.375 5 9.400 UNAVL 60.0 4 2.350 0 4");
}

TEST_CASE("a storage is unlimited until it has a capacity, and warm-up keeps its contents") {
    Bench b{{.warmup = 4, .until = 14}};
    Storage s{b.sim, "s"};
    b.at(0, [&] {
        s.enter(1e15);
        CHECK(s.room() == Storage::unlimited);
        s.leave(1e15 - 6);
        wait_for(1);
        CHECK(std::isnan(s.utilisation()));
        s.set_capacity(5);
        CHECK_FALSE(s.try_enter_for(1));
        s.enter(4);
        b.note("entered");
    });
    b.sim.schedule(9, [&] { s.set_capacity(10); });
    CHECK(b.run() == "entered 9");
    CHECK(s.entries() == 10);
    CHECK(s.max_contents() == 10);
    CHECK(s.utilisation() == Approx(80.0 / 75));
}

TEST_CASE("a tank adds fractions exactly, and draws by its rules") {
    const auto play = [](Rules rules) {
        Bench b;
        Storage tank{b.sim, "tank", 1, {.contents = 0.1, .rules = rules}};
        const Source drips{b.sim, "drip", 1, [&] { tank.enter(0.1); }, {.count = 9}};
        for (const double amount : {0.7, 0.3})
            b.at(0, [&, amount] {
                tank.draw(amount);
                b.note(to_string(Time{amount}));
            });
        b.run();
        CHECK(tank.empty());
        CHECK(tank.waits_to_draw().served.count() == 2);
        return b.log;
    };
    CHECK(play({}) == "0.7 6, 0.3 9");
    CHECK(play(Rules::gpssh()) == "0.3 2, 0.7 9");
}

TEST_CASE_FIXTURE(Bench, "a storage can be drained while those who waited come in") {
    Storage s{sim, "s", 1, {.contents = 1}};
    at(0, [&] { s.enter(); });
    const Puck cancelled = at(0, [&] { s.enter(); });
    at(1, [&] {
        for (; !s.empty(); note("left")) s.leave();
        cancelled.cancel();
    });
    CHECK(run() == "left 1, left 1, left 1");
    CHECK(s.empty());
    CHECK(s.entries() == 3);
}

TEST_CASE_FIXTURE(Bench, "a callback has no key, and stands behind a storage's waiters") {
    Storage s{sim, "s", 2, {.contents = 1, .discipline = Discipline::by_key([](Puck p) { return p.data<double>(); })}};
    at(0, [&] { s.enter(2); }).set_data(1.0);
    sim.schedule(1, [&] { note(s.try_enter() ? "entered" : "refused"); });
    CHECK(run() == "refused 1");
    CHECK(result.waiting.at(0).waiting_for == "room for 2 in storage 's'");
}

TEST_CASE("a queue has GPSS's attributes, in units") {
    Bench b{{.until = 10}};
    Queue q{b.sim, "q", Bins{.low = 0, .width = 2, .count = 2}};
    Queue all{b.sim, "all"};
    b.at(0, [&] { q.join(2).leave(); });
    b.at(1, [&] {
        const auto outer = all.join();
        auto ticket = q.join(3);
        wait_for(2);
        ticket.leave(1);
        const auto moved = std::move(ticket);
        wait_for(3);
    });
    b.at(4, [&] {
        const auto ticket = q.join();
        suspend();
    });
    b.watch("one left", [&] { return q.contents() == 1; });
    CHECK(b.run() == "one left 6");
    CHECK(q.entries() == 6);
    CHECK(q.zero_entries() == 2);
    CHECK(q.max_contents() == 3);
    CHECK(q.mean_contents() == Approx(1.8));
    CHECK(q.mean_time() == Approx(3));
    CHECK(q.mean_nonzero_time() == Approx(4.5));
    CHECK(q.waits().still_waiting.sum() == 6);
    CHECK(weights(q.histogram()) == std::vector<double>{2, 1, 0, 2});
    CHECK(all.mean_time() == 5);
    CHECK(gpss_row(b.result, "q") == "q 3 1.800 6 2 33.3 3.000 4.500 1");
}

TEST_CASE("GPSS's facility table has the owner and the time unavailable") {
    Bench b{{.warmup = 2, .until = 12}};
    Facility joe{b.sim, "Joe"};
    b.job("A", joe, 0, 6);
    b.job("B", joe, 1, 9);
    b.at(5, [&] { joe.set_available(false); });
    b.at(9, [&] { joe.set_available(true); });
    b.run();
    CHECK(gpss_row(b.result, "RELATIVE") == "RELATIVE CLOCK: 10.0000 ABSOLUTE CLOCK: 12.0000");
    CHECK(gpss_row(b.result, "Joe") == "Joe 0.700 1.000 0.250 2 3.500 AVAIL 60.0 2");
    CHECK(gpss_row(b.result, "QUEUE").empty());
}

TEST_CASE("counters, tallies and levels wake conditions, forget the warm-up and freeze at the end") {
    Bench b{{.warmup = 2, .until = 6}};
    const Bins bins{.low = 0, .width = 2, .count = 2};
    Counter count{b.sim, "count"};
    Tally tally{b.sim, "tally", bins};
    Level level{b.sim, "level", 1, bins};
    const auto change = [&] {
        ++count;
        tally.record(now());
        level += 1;
    };
    for (const int time : {1, 3, 5}) b.at(time, change);
    b.at(0, [&] {
        const OnExit late{change};
        suspend();
    });
    b.watch("count", [&] { return count.count() == 2; });
    b.watch("tally", [&] { return tally.mean() == 3; });
    b.watch("level", [&] { return level.value() == 2; });
    CHECK(b.run() == "level 1, tally 3, count 5");
    CHECK(count.rate() == 0.5);
    CHECK(tally.count() == 2);
    CHECK(tally.statistics().variance() == 2);
    CHECK(weights(tally.histogram()) == std::vector<double>{0, 0, 1, 1});
    CHECK(level.mean() == 3);
    CHECK(weights(level.histogram()) == std::vector<double>{0, 1, 3, 0});
    CHECK(b.result["level"]["min"] == 2);
    CHECK(b.result["tally"]["max"] == 5);
}

TEST_CASE("misuse of a storage, a queue or a measure says what is wrong") {
    check_error("its capacity must be from 0", [](Simulation& sim) { const Storage s{sim, "s", -1}; });
    check_error("above its capacity", [](Simulation& sim) { const Storage s{sim, "s", 1, {.contents = 2}}; });
    check_error("only for a Resource", [](Simulation& sim) {
        const Storage s{sim, "s", 1, {.rules = Rules::promodel()}};
    });
    check_error("an amount must be from 0", [](Simulation& sim) { Storage{sim, "s"}.enter(-1); });
    check_error("never holds more than 3", [](Simulation& sim) { Storage{sim, "s", 1, {.max_capacity = 3}}.draw(4); });
    check_error("2 cannot leave, as it holds only 1", [](Simulation& sim) {
        Storage{sim, "s", 5, {.contents = 1}}.leave(2);
    });
    check_error("at least 1 unit must join", [](Simulation& sim) { Queue{sim, "q"}.join(0).leave(); });
    check_error("2 units cannot leave", [](Simulation& sim) { Queue{sim, "q"}.join().leave(2); });
    check_error("NaN or infinite", [](Simulation& sim) { Tally{sim, "t"}.record(std::nan("")); });
    check_error("NaN or infinite", [](Simulation& sim) { Level{sim, "l"}.set(Storage::unlimited); });
}

TEST_SUITE_END();
