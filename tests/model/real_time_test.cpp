// These check only that nothing is early, which holds however slow the machine is.

#include <future>
#include <thread>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

std::string run_shop(const std::function<Result(Simulation&)>& run) {
    Bench bench{{.unit = 1s}};
    Facility till{bench.sim, "till", {.shifts = {.changes = {{0, 1}, {3, 0}}, .cycle = 5}}};
    bool is_open = true;
    for (const char* name : {"A", "B", "C"}) bench.job(name, till, 1, 2);
    bench.at(4, [&] { is_open = false; });
    bench.at(0, [&] { wait_until_polled([&] { return !is_open; }), bench.note("closed"); });
    const Result result = run(bench.sim);
    return bench.log + ", end " + to_string(result.end_time) + ' ' + std::to_string(result.fingerprint);
}

}  // namespace

TEST_CASE("the time of the next event is public") {
    Bench bench;
    const Facility till{bench.sim, "till", {.shifts = {.changes = {{0, 1}, {3, 0}}, .cycle = 500}}};
    for (int i = 40; i > 0; --i) bench.at(2.5 * i, [] {});
    CHECK(bench.sim.next_event_time() == 0);
    for (const auto& [pause, next] : {std::pair{1.0, 2.5}, {2.5, 2.5}, {2.75, 3}, {99, 100}}) {
        bench.sim.step_until(pause);
        CHECK(bench.sim.next_event_time() == next);
    }
    bench.sim.step();
    CHECK(bench.sim.next_event_time() == Time::never());
}

TEST_CASE("a run in real time is the same run, and never early") {
    const auto began = std::chrono::steady_clock::now();
    const std::string paced = run_shop([](Simulation& sim) {
        return RealTime{sim, {.speed = 200, .tolerance = 1h}}.run();
    });
    CHECK(std::chrono::steady_clock::now() - began >= 45ms);
    CHECK(paced.starts_with("A 1-3, closed 4, B 5-7, C 7-9, end 9"));
    CHECK(paced == run_shop([](Simulation& sim) { return sim.run(); }));
}

TEST_CASE("a run in real time says when it falls behind") {
    Bench bench{{.unit = 1ms}};
    bench.at(0, [] {
        std::this_thread::sleep_for(30ms);
        for (int i = 0; i < 5; ++i) wait_for(1);
    });
    int warnings = 0;
    RealTime pace{bench.sim, {.tolerance = 10ms, .on_behind = [&](auto) { ++warnings; }}};
    pace.run();
    CHECK(warnings == 1);
    CHECK(pace.worst_lag() >= 29ms);
}

TEST_CASE("another thread can post to a run in real time") {
    Bench bench{{.unit = 1s, .until = 1e6}};
    RealTime pace{bench.sim, {.tolerance = 1h}};
    Control orders{0};
    bench.at(0, [&] { wait_until([&] { return orders == 100; }), bench.sim.stop(); });
    auto poster = std::async(std::launch::async, [&] {
        for (int i = 0; i < 100; ++i) pace.post([&] { ++orders; });
    });
    CHECK(pace.run().ending == Ending::stopped);
    CHECK(orders == 100);
    CHECK(!pace.post([] {}));
}

TEST_CASE("a run in real time needs a unit and a speed") {
    Simulation plain;
    check_contains(error_of([&] { RealTime{plain}; }), "needs the model's time unit");
    plain.declare_unit(1s);
    check_contains(error_of([&] { RealTime(plain, {.speed = 0}); }), "must be above 0");
}
