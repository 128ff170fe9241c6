// Whole runs: their endings, pauses, observers, stalls, and several simulations at once.

#include <array>
#include <memory>
#include <random>
#include <thread>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Pucks that make seeded choices among all the kernel's calls, on a grid of times that gives many ties.
class Crowd {
public:
    Crowd(std::uint64_t seed, std::uint64_t shuffle) : sim{{.until = 40, .shuffle_ties = shuffle}}, random_(seed) {
        pucks_.resize(seed % 2 == 0 ? 4 : 60);  // Either side of the size at which the future events change form.
        for (Puck& puck : pucks_) start(puck);
    }
    std::string outcome() {
        const Result result = sim.run();
        return trace_.text + " " + std::to_string(result.fingerprint);
    }

    Simulation sim;

private:
    void start(Puck& puck) {
        puck = sim.spawn({.name = "member", .priority = static_cast<int>(random_() % 2)}, [this] {
            for (;;) {
                try {
                    act();
                } catch (const Interrupt& interrupt) {
                    trace_(to_string(interrupt.remaining()));
                }
                trace_(std::to_string(this_puck().id()));
            }
        });
    }
    void act() {
        const double delay = static_cast<double>(random_() % 8) / 2;
        Puck& other = pucks_[random_() % pucks_.size()];
        switch (random_() % 12) {
            case 0: return yield();
            case 1: return settle();
            case 2: ++level_; return;
            case 3: ++plain_; return;
            case 4: return void(wait_until([this] { return level_ % 3 == 0; }, delay));
            case 5: return void(wait_until_polled([this] { return plain_ % 3 == 0; }, delay));
            case 6: return void(suspend_for(delay));
            case 7: return other.dormant() ? other.reactivate() : void(other.interrupt());
            case 8:
                sim.schedule(delay, [this, &other] {
                    other.cancel();
                    start(other);
                });
                return;
            default: return wait_for(delay);
        }
    }

    std::mt19937_64 random_;
    std::vector<Puck> pucks_;
    Control<int> level_{1};
    int plain_ = 1;
    Trace trace_;
};

struct Witness : Observer {
    using Observer::Observer;
    void on_advance(Time time) override { seen += "time " + to_string(time) + ", "; }
    void on_spawn(Puck) override { seen += "spawn, "; }
    void on_activate(Puck) override { seen += "activate, "; }
    void on_wait(Puck) override { seen += "wait, "; }
    void on_false_alarm(Puck) override { seen += "false alarm, "; }
    void on_finish(Puck) override { seen += "finish, "; }
    void on_callback(Site) override { seen += "callback, "; }
    void on_error(const std::exception_ptr&) override { seen += "error, "; }
    void on_end() override { seen += "end"; }

    std::string seen;
};

std::string names_in(const std::vector<WaitingPuck>& pucks) {
    std::string text;
    for (const WaitingPuck& waiting : pucks) text += waiting.puck + ": " + waiting.waiting_for + "; ";
    return text;
}

}  // namespace

TEST_CASE("events at exactly until are not run, and the clock ends there") {
    for (const int until : {0, 50, 60}) {
        Simulation sim{{.until = until}};
        int ran = 0;
        for (const int time : {50, 50, 50, 70}) sim.schedule(time, [&] { ++ran; });
        const Result result = until == 0 ? sim.run_until(0) : sim.run();
        CHECK(ran == (until == 60 ? 3 : 0));
        CHECK(result.ending == Ending::until);
        CHECK(result.end_time == until);
    }
}

TEST_CASE("a run ends by a time, a condition, a stop or exhaustion") {
    Simulation sim;
    int ticks = 0;
    int stop_at = 0;
    sim.spawn("ticker", [&] {
        while (ticks < 5) {
            wait_for(1);
            if (++ticks == stop_at) sim.stop();
        }
    });
    const auto check = [&](const Result& result, Ending ending, double time, int count) {
        CHECK(result.ending == ending);
        CHECK(result.end_time == time);
        CHECK(ticks == count);
    };
    SUBCASE("time") { check(sim.run_until(3), Ending::until, 3, 2); }
    SUBCASE("condition") {
        check(sim.run_until([&] { return ticks == 3; }), Ending::condition, 3, 3);
    }
    SUBCASE("exhaustion") { check(sim.run(), Ending::exhausted, 5, 5); }
    SUBCASE("exhaustion before a time") { check(sim.run_until(9), Ending::exhausted, 9, 5); }
    SUBCASE("stop") {
        stop_at = 2;
        check(sim.run(), Ending::stopped, 2, 2);
    }
    SUBCASE("steps") {
        CHECK(sim.step());
        CHECK(sim.step());
        CHECK(ticks == 1);
        CHECK(sim.step_until([&] { return ticks == 4; }));
        check(sim.finish(), Ending::stopped, 4, 4);
    }
}

TEST_CASE("legs, steps and observers leave a run as it was") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const std::uint64_t shuffle = seed % 3;
        const std::string whole = Crowd{seed, shuffle}.outcome();
        CHECK(whole.size() > 500);
        CHECK((whole != Crowd{seed, shuffle + 1}.outcome()));

        Crowd legs{seed, shuffle};
        for (int eighths = 0; eighths < 300; ++eighths) legs.sim.step_until(eighths / 8.0);
        CHECK((legs.outcome() == whole));

        Crowd steps{seed, shuffle};
        while (steps.sim.step()) continue;
        CHECK((steps.outcome() == whole));

        Crowd observed{seed, shuffle};
        const Witness witness{observed.sim};
        CHECK((observed.outcome() == whole));
    }
}

TEST_CASE("simulations side by side, nested or on other threads give what each gives alone") {
    const std::array alone{Crowd{2, 0}.outcome(), Crowd{4, 0}.outcome()};
    std::array<std::string, 2> together;
    SUBCASE("side by side") {
        Crowd a{2, 0};
        Crowd b{4, 0};
        for (int time = 1; time < 40; ++time) {
            a.sim.step_until(time);
            b.sim.step_until(time);
        }
        together = {a.outcome(), b.outcome()};
    }
    SUBCASE("nested") {
        Simulation outer;
        outer.spawn("planner", [&] {
            Crowd inner{2, 0};
            wait_for(3);
            inner.sim.step_until(20);
            CHECK(now() == 3);
            wait_for(3);
            together[0] = inner.outcome();
        });
        outer.schedule(4, [&] { together[1] = Crowd{4, 0}.outcome(); });
        CHECK(outer.run().end_time == 6);
    }
    SUBCASE("on threads") {
        const std::jthread a{[&] { together[0] = Crowd{2, 0}.outcome(); }};
        const std::jthread b{[&] { together[1] = Crowd{4, 0}.outcome(); }};
    }
    CHECK((together == alone));
}

TEST_CASE("simulations may be destroyed in any order, even by another's puck") {
    Simulation first;
    Simulation second;
    auto third = std::make_unique<Simulation>();
    third->spawn("sleeper", [] { suspend(); });
    third->step();
    SUBCASE("by a puck") {
        first.schedule(0, [&] { third.reset(); });
        first.step();
    }
    SUBCASE("by the program") {
        first.step();
        third.reset();
    }
    CHECK(&this_simulation() == &first);
}

TEST_CASE("an observer is told each step, and nothing of the final unwinding") {
    Simulation sim;
    const Witness witness{sim};
    Control x{0};
    sim.spawn("brief", [] {});
    sim.spawn("waiter", [&] { wait_until([&] { return x > 1; }); });
    sim.schedule(2, [&] { x = 1; });
    sim.schedule(3, [] { throw std::runtime_error("mishap"); });
    CHECK_THROWS_WITH(sim.run(), "mishap");
    CHECK(
        witness.seen ==
        "spawn, spawn, activate, finish, activate, wait, time 2, callback, false alarm, time 3, callback, error, end");
}

TEST_CASE("the warm-up resets statistics before anything else at its time, and levels keep their values") {
    Simulation sim{{.warmup = 10, .until = 20}};
    Control queued{sim, "queued", 9};
    sim.schedule(5, [&] { queued = 3; });
    for (const int time : {12, 14, 18}) sim.schedule(time, [&] { --queued; });
    sim.output("answer", 1);
    sim.output("answer", 2);
    detail::keep_result(sim);
    const Result result = sim.run();
    CHECK(result["queued"]["mean"] == doctest::Approx(1.4));
    CHECK(result["queued"]["max"] == 3);
    CHECK(result["queued"]["min"] == 0);
    CHECK(detail::kept_result(sim)->outputs.at(0).value == 2);
    CHECK_THROWS_WITH(result["queue"], "the result has no element 'queue'. It has: queued");
}

TEST_CASE("a stalled model says who waits for what, and an idle server is no deadlock") {
    Simulation sim;
    const Control orders{sim, "orders", 0};
    const Site site = Site::here();
    const Puck server = sim.spawn("server", [&] { wait_until([&] { return orders > 0; }); });
    sim.spawn("sleeper", [] { suspend(); });
    sim.spawn("boss", [&] { server.join(); });
    const Result result = sim.run();
    CHECK(result.stalled());
    CHECK(names_in(result.waiting) ==
          "server#1: a condition on control 'orders'; sleeper#2: reactivation; boss#3: server#1 to finish; ");
    CHECK(result.waiting.at(0).site.line == site.line + 1);
    CHECK(result.deadlock.empty());
}

TEST_CASE("a deadlock is named without its bystanders, however the run ends") {
    Simulation sim{{.until = 10}};
    std::array<Puck, 3> ring;
    Time patience = Time::never();
    sim.spawn("bystander", [&] { ring[1].join(); });
    for (std::size_t i = 0; i < ring.size(); ++i)
        ring[i] = sim.spawn("link", [&, i] { static_cast<void>(ring[(i + 1) % ring.size()].try_join_for(patience)); });
    std::string cycle = "link#2: link#3 to finish; link#3: link#4 to finish; link#4: link#2 to finish; ";
    SUBCASE("stalled") {}
    SUBCASE("while others still move") {
        sim.schedule(20, [] {});
    }
    SUBCASE("but not if a time-out will break it") { patience = 20, cycle = ""; }
    CHECK(names_in(sim.run().deadlock) == cycle);
}
