// Each misuse gives an error with the puck, the time and the model's own line.

#include <cmath>
#include <thread>

#include <pucksim/kernel/puck_set.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// `misuse` must be written on the line of this call.
void check_in_puck(const std::string& problem, const std::function<void()>& misuse, Site site = Site::here()) {
    Simulation sim{{.most_pucks = 50, .most_events_per_instant = 5000}};
    sim.spawn("culprit", [&] {
        wait_for(9);
        misuse();
    });
    const std::string message = error_of([&] { sim.run(); });
    check_contains(message, "culprit#1 at time 9 (" + site.text() + "): ", site);
    check_contains(message, problem, site);
    CHECK(sim.now() == 9);
}

void check_outside(const std::string& problem, const std::function<void()>& misuse, Site site = Site::here()) {
    const std::string message = error_of(misuse);
    check_contains(message, site.text(), site);
    check_contains(message, problem, site);
}

void nothing() {}

void forever(const std::function<void()>& action) {
    for (;;) action();
}

}  // namespace

TEST_CASE("a site is the line of the call") {
    CHECK(Site::here().text() == "misuse_test.cpp:" + std::to_string(__LINE__));
    Simulation sim;
    const std::string name = "named";
    CHECK(sim.spawn("literal", nothing).site().text() == Site::here().text());
    CHECK(sim.spawn(name, nothing).site().text() == Site::here().text());
    CHECK(sim.spawn({.name = "options"}, nothing).site().text() == Site::here().text());
    CHECK(sim.spawn({.priority = 1}, nothing).site().text() == Site::here().text());
}

TEST_CASE("the clock cannot go back or leave its range") {
    check_in_puck("negative (-4)", [] { wait_for(-4); });
    check_in_puck("negative (-4)", [] { wait_for(Time{-4}); });
    check_in_puck("negative", [] { wait_for(-1e-30); });
    check_in_puck("NaN", [] { wait_for(std::nan("")); });
    check_in_puck("NaN", [] { wait_until(std::nan("")); });
    check_in_puck("negative", [] { static_cast<void>(suspend_for(-1)); });
    check_in_puck("negative", [] { static_cast<void>(wait_until([] { return true; }, -1)); });
    check_in_puck("negative", [] { this_simulation().schedule(-1, nothing); });
    check_in_puck("that time has passed", [] { wait_until(8); });
    check_in_puck("that time has passed", [] { this_simulation().schedule_at(8, nothing); });
    check_in_puck("use suspend()", [] { wait_for(HUGE_VAL); });
    check_in_puck("Choose a longer time unit", [] { wait_for(3e9); });
    check_in_puck("Choose a longer time unit", [] { wait_for(Time::most_units - 1); });
    check_in_puck("needs the model's time unit", [] { wait_for(5min); });
}

TEST_CASE("a condition must read something, and may only read") {
    Control x{0};
    bool plain = false;
    check_in_puck("use wait_until_polled", [&] { wait_until([&] { return plain; }); });
    check_in_puck("Write reached(t)", [] { wait_until([] { return now() > 20; }); });
    check_in_puck("a write is not allowed inside a condition", [&] { wait_until([&] { return ++x > 3; }); });
    check_in_puck("a wait is not allowed", [] { wait_until([] { return wait_for(1), true; }); });
    check_in_puck("a wait is not allowed", [] { wait_until([] { return yield(), true; }); });
    check_in_puck("a spawn is not allowed", [] { wait_until([] { return spawn("child", nothing), true; }); });
    check_in_puck("a cancellation is not allowed", [] { wait_until([] { return this_puck().cancel(), true; }); });
    check_in_puck("Use finished()", [] { wait_until([] { return this_puck().state() == PuckState::ready; }); });
    CHECK(x == 0);
    // wait_until(x > 3) must not be taken for a time, so that it gets the compile error which asks for a lambda.
    static_assert(!detail::TimeLike<decltype(x > 3)>);
}

TEST_CASE("a loop that never lets the clock move is stopped, even if it catches errors") {
    const std::string stuck = "the clock has not moved for 5000 events";
    check_in_puck(stuck, [] { forever([] { yield(); }); });
    check_in_puck(stuck, [] { forever([] { wait_for(0); }); });
    check_in_puck(stuck, [] { forever([] { wait_until([] { return true; }); }); });
    check_in_puck(stuck, [] { forever([] { error_of([] { settle(); }); }); });
    check_in_puck("50 pucks are alive", [] { forever([] { spawn("child", nothing); }); });

    Simulation sim{{.most_events_per_instant = 5000}};
    std::function<void()> again;
    again = [&] { sim.schedule(0, again); };
    sim.schedule(2, again);
    const std::string message = error_of([&] { sim.run(); });
    check_contains(message, "a callback at time 2 (misuse_test.cpp:");
    check_contains(message, stuck);
}

TEST_CASE("calls on pucks and sets say what was wrong") {
    check_in_puck("it is active, not dormant", [] { this_puck().reactivate(); });
    check_in_puck("cannot join itself", [] { this_puck().join(); });
    check_in_puck("has no data of type int: call set_data", [] { this_puck().data<int>(); });
    check_in_puck("already running", [] { this_simulation().run(); });
    check_in_puck("empty function", [] { this_simulation().schedule(1, nullptr); });
    check_in_puck("from 32 KiB", [] { spawn({.stack_size = 100}, nothing); });
    check_in_puck("set 'jobs': it is empty", [] { PuckSet{this_simulation(), "jobs"}.take_first(); });
    check_in_puck("nobody has finished", [] { PuckSet{this_simulation(), "jobs"}.insert(Puck{}); });
}

TEST_CASE("only a puck can wait") {
    check_outside("there is no Simulation on this thread", [] { wait_for(1); });
    Simulation sim;
    check_outside("Put this code in a function, and spawn it", [] { wait_for(1); });
    check_outside("outside a puck", [] { this_puck(); });
    check_outside("this is a callback", [&] { sim.schedule(1, [] { suspend(); }), sim.run(); });
}

TEST_CASE("a simulation runs once, forwards, on its own thread") {
    check_outside("must end before the run does", [] { Simulation{{.warmup = 5, .until = 5}}.run(); });
    check_outside("needs the model's time unit", [] { Simulation{{.until = 8h}}.run(); });
    Simulation sim;
    std::string message;
    std::thread{[&] { message = error_of([&] { sim.run(); }); }}.join();
    check_contains(message, "must run on the thread that made it");
    sim.step_until(5);
    check_outside("the clock cannot go back", [&] { sim.step_until(4); });
    check_outside("has ended", [&] { sim.run(); });
    check_outside("has ended", [&] { sim.spawn("late", nothing); });
    check_outside("has ended", [&] { sim.schedule(1, nothing); });
}

TEST_CASE("a Control must outlive its waiters") {
    Simulation sim;
    Site waiting;
    sim.spawn("owner", [&] {
        const Control level{sim, "level", 0};
        spawn("waiter", [&] { waiting = Site::here(), wait_until([&] { return level > 0; }); });
        wait_for(2);
    });
    const std::string message = error_of([&] { sim.run(); });
    check_contains(message, "owner#1 at time 2 (misuse_test.cpp:");
    check_contains(message, "control 'level' was destroyed while waiter#2 (" + waiting.text() + ") waited");
}

TEST_CASE("an interrupt that nobody catches names its puck") {
    Simulation sim;
    const Site site = Site::here();
    const Puck sleeper = sim.spawn("sleeper", [] { wait_for(9); });
    sim.schedule(2, [&] { sleeper.interrupt("alarm"); });
    std::string message;
    try {
        sim.run();
    } catch (const Interrupt& interrupt) {
        message = interrupt.what();
    }
    check_contains(message,
                   "sleeper#1 at time 2 (" + Site{site.file, site.line + 1}.text() + "): the interrupt 'alarm'");
}

TEST_CASE("delays that rounding distorts are an error, but a rare tiny one is not") {
    const auto error_with = [](const std::function<void(int)>& wait) {
        Simulation sim{{.unit = 1h}};
        sim.spawn("hasty", [&] {
            for (int i = 0; i < 5000; ++i) wait(i);
        });
        return error_of([&] { sim.run(); });
    };
    check_contains(error_with([](int) { wait_for(4e-10); }), "Choose a shorter time unit");
    check_contains(error_with([](int) { wait_for(1500ns); }), "Choose a shorter time unit");
    CHECK(error_with([](int) { wait_for(1e-7); }) == "no error");
    CHECK(error_with([](int) { wait_for(1ms); }) == "no error");
    CHECK(error_with([](int i) { wait_for(i % 100 == 0 ? 4e-10 : 1); }) == "no error");
}
