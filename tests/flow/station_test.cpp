#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Three loads at 0 need 1 at the first station and 4 at the second.
struct Tandem : Bench {
    Tandem(int output, int input, bool pull = false)
        : first(sim, "first", {.output = output}), second(sim, "second", {.input = input}) {
        for (const std::string name : {"A", "B", "C"}) {
            send(*this, name, 0, [name, pull, this](Load& load) {
                first.process(load, 1, {.pull = pull ? &second : nullptr});
                note(name + " made");
                second.process(load, 4);
            });
        }
    }

    Station first;
    Station second;
};

/// At each station a load is worked on, and then wants the other.
void cross(Bench& b, Station& left, Station& right, Time work) {
    for (auto [from, to] : {std::pair{&left, &right}, {&right, &left}}) {
        send(b, "A", 0, [from = from, to = to, work](Load& load) {
            from->process(load, work);
            to->process(load, 1);
        });
    }
}

}  // namespace

TEST_CASE("a finished load blocks its server until the next station has room") {
    Tandem line{0, 0};
    CHECK(line.run() == "A made 1, B made 2, A 5, C made 6, B 9, C 13");
    CHECK(line.result["first"]["busy_share"] == Approx(3.0 / 13));
    CHECK(line.result["first"]["blocked_share"] == Approx(6.0 / 13));
    CHECK(line.result["first"]["starved_share"] == Approx(4.0 / 13));
    CHECK(line.result["second"]["starved_share"] == Approx(1.0 / 13));
    CHECK(line.result["second"]["entry_mean_wait"] == Approx(2));
}

TEST_CASE("a place in either buffer frees the server") {
    for (const int output : {0, 1}) {
        Tandem line{output, 1 - output};
        CHECK(line.run() == "A made 1, B made 2, C made 3, A 5, B 9, C 13");
        CHECK(line.first.usage().blocked == Approx(2.0 / 13));
    }
}

TEST_CASE("pulled work starts only when there is room downstream") {
    Tandem line{0, 0, true};
    CHECK(line.run() == "A made 1, A 5, B made 6, B 10, C made 11, C 15");
    CHECK(line.first.usage().blocked == Approx(8.0 / 15));
}

TEST_CASE("room that is kept for a pulled load goes to nobody else") {
    Bench b;
    Station first{b.sim, "first"};
    Station second{b.sim, "second", {.input = 0}};
    send(b, "pulled", 0, [&](Load& load) {
        first.process(load, 3, {.pull = &second});
        second.process(load, 1);
    });
    send(b, "other", 1, [&](Load& load) { second.process(load, 1); });
    CHECK(b.run() == "pulled 4, other 5");
}

TEST_CASE("each server is set up when the type changes") {
    Bench b;
    Station press{b.sim, "press", {.servers = 2, .setup = [](int from, int to) { return 10 * from + to; }}};
    const auto stamp = [&](Load& load) { press.process(load, 1); };
    send(b, "A", 0, stamp, {.type = 1});
    send(b, "B", 0, stamp, {.type = 3});
    send(b, "C", 0, stamp, {.type = 1});
    send(b, "D", 0, stamp, {.type = 2});
    CHECK(b.run() == "A 2, C 3, B 4, D 16");
    CHECK(b.result["press"]["setups"] == 3);
    CHECK(b.result["press"]["setup_share"] == Approx(16.0 / 32));
    CHECK(press.utilisation() == Approx(4.0 / 32));
}

TEST_CASE("a load whose type is changed needs the set-up of its new type") {
    Bench b;
    Station press{b.sim, "press", {.setup = [](int from, int to) { return 10 * from + to; }}};
    const auto stamp_thrice = [&](Load& load) {
        for (const int type : {2, 2, 3}) {
            load.set_type(type);
            CHECK(load.type() == type);
            press.process(load, 1);
            b.note("stamped");
        }
    };
    send(b, "A", 0, stamp_thrice, {.type = 1});
    CHECK(b.run() == "stamped 3, stamped 4, stamped 28, A 28");
}

TEST_CASE("work may be a function, a load may come round again, and patience covers both lines") {
    Bench b;
    Station bench{b.sim, "bench", {.input = 1}};
    send(b, "A", 0, [&](Load& load) {
        bench.process(load, [] { wait_for(5); });
        bench.process(load, 1);
    });
    send(b, "B", 1, [&](Load& load) { CHECK_FALSE(bench.try_process_for(2, load, 1)); });
    send(b, "C", 2, [&](Load& load) { CHECK_FALSE(bench.try_process_for(2, load, 1)); });
    CHECK(b.run() == "B 3, C 4, A 6");
}

TEST_CASE("warm-up resets a station, and the end freezes it") {
    Bench b{{.warmup = 4, .until = 10}};
    Station oven{b.sim, "oven", {.input = 1}};
    for (int i = 0; i < 7; ++i) send(b, "A", 0, [&](Load& load) { oven.process(load, 3); });
    b.run();
    CHECK(oven.completed() == 2);
    CHECK(oven.contents() == 2);
    CHECK(oven.waiting_to_enter() == 2);
    CHECK(oven.summary()["entry_still_waiting"] == 2);
    CHECK(oven.summary()["mean_contents"] == Approx(2));
}

TEST_CASE("stations that block each other are a deadlock") {
    Bench b;
    Station left{b.sim, "left", {.input = 0}};
    Station right{b.sim, "right", {.input = 0}};
    cross(b, left, right, 1);
    b.run();
    REQUIRE(b.result.deadlock.size() == 2);
    CHECK(b.result.deadlock[0].waiting_for == "room at station 'right'");
}

TEST_CASE("two equal exponential machines with b places between them give (b + 2)/(b + 3) of one's rate") {
    for (const int places : {0, 1, 4}) {
        Simulation sim{{.until = 20'000}};
        Station first{sim, "first", {.output = places / 2}};
        Station second{sim, "second", {.input = places - places / 2}};
        const Random work{sim, "work", Exponential{.mean = 1}};
        for (int i = 0; i < places + 3; ++i) {
            sim.spawn("part", [&] {
                for (;;) {
                    Load load;
                    first.process(load, work());
                    second.process(load, work());
                }
            });
        }
        sim.run();
        const double rate = (places + 2.0) / (places + 3.0);
        CHECK(std::abs(static_cast<double>(second.completed()) / 20'000 - rate) < 0.02);
        CHECK(std::abs(first.usage().blocked - (1 - rate)) < 0.02);
        CHECK(std::abs(second.usage().starved - (1 - rate)) < 0.02);
        CHECK(first.usage().starved == Approx(0));
    }
}

TEST_CASE("blocking is no deadlock if a load in the buffer will give up") {
    for (const bool gives_up : {true, false}) {
        Bench b{{.until = 5}};
        Station left{b.sim, "left", {.input = 1}};
        Station right{b.sim, "right", {.input = 0}};
        cross(b, left, right, 2);
        send(b, "B", 1,
             [&](Load& load) { static_cast<void>(left.try_process_for(gives_up ? Time{9} : Time::never(), load, 1)); });
        b.at(20, [] {});
        b.run();
        CHECK(b.result.deadlock.size() == (gives_up ? 0 : 2));
    }
}

TEST_CASE("stations on shifts that block each other end a run with no limit, as a deadlock") {
    for (const Cut cut : {Cut::finish, Cut::evict}) {
        Bench b;
        const Shifts days{.changes = {{0, 1}, {8, 0}}, .cycle = 24, .cut = cut};
        Station left{b.sim, "left", {.input = 0, .shifts = days}};
        Station right{b.sim, "right", {.input = 0, .shifts = days}};
        cross(b, left, right, 1);
        b.run();
        CHECK(b.result.deadlock.size() == 2);
    }
}

TEST_CASE("misuse of stations") {
    check_error("a buffer cannot have -1 places", [](Simulation& sim) { Station s{sim, "s", {.input = -1}}; });
    check_error("cannot drop a load", [](Simulation& sim) { Station s{sim, "s", {.preempted = Preempted::drop}}; });
    check_error("cannot pull from itself", [](Simulation& sim) {
        Station s{sim, "s"};
        Load load;
        s.process(load, 1, {.pull = &s});
    });
    check_error("negative", [](Simulation& sim) {
        Station s{sim, "s", {.setup = [](int, int) { return -1; }}};
        Load load{{.type = 1}};
        s.process(load, 1);
    });
    check_error("its size must be above 0", [](Simulation&) { Load load{{.size = 0}}; });
    check_error("its length must be above 0", [](Simulation&) { Load load{{.length = -1}}; });
}

TEST_CASE("each load of a batch stays until it leaves the server, and the server is counted once") {
    Bench b{{.until = 20}};
    Station oven{b.sim, "oven"};
    const Tabulation stays{oven, RowsBy::puck_name()};
    for (const auto& [name, cooling] : {std::pair{"leader", 2}, {"quick", 1}, {"slow", 5}})
        b.sim.spawn(std::string{name}, [&, cooling = cooling] {
            Load cake;
            oven.process(cake, 10, {.batch = {.least = 3}});
            wait_for(cooling);
        });
    b.run();
    for (const auto& [name, time, holding] : {std::tuple{"leader", 12, 12}, {"quick", 11, 0}, {"slow", 15, 3}}) {
        CHECK((stays.figure(name, "arrivals") == 1 && stays.figure(name, "mean_time") == time));
        CHECK(stays.figure(name, "mean_in_use") == Approx(holding / 20.0));
    }
}
