// Stations under shifts, breakdowns and preemption.

#include <algorithm>
#include <set>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("shifts and breakdowns stop the work, and a broken server is not blocked") {
    Bench b{{.until = 20}};
    Station mill{b.sim, "mill", {.servers = 0, .input = 0, .shifts = {.changes = {{2, 1}}}}};
    Breakdowns faults{mill, 4, 3};  // Over 4-7, 11-14 and from 18.
    send(b, "A", 0, [&](Load& load) {
        mill.process(load, 4);
        b.note("made");
        static_cast<void>(suspend_for(6));
    });
    CHECK(b.run() == "made 9, A 15");
    const StationUsage usage = mill.usage();
    CHECK(usage.off_shift == Approx(0.1));
    CHECK(usage.busy == Approx(0.2));
    CHECK(usage.blocked == Approx(0.15));
    CHECK(usage.broken == Approx(0.4));
    CHECK(usage.starved == Approx(0.15));
}

TEST_CASE("the blocked servers are the finished loads that are not preempted, whatever befalls the servers") {
    // The reference is what the resource tells an observer of each puck.
    struct Tracker : Observer {
        using Observer::Observer;
        void on_element(const ElementEvent& event) override {
            if (event.element->name() != "mill") return;
            if (event.kind == ElementEvent::Kind::seize || event.kind == ElementEvent::Kind::resume)
                with_server.insert(event.puck.id());
            if (event.kind == ElementEvent::Kind::release || event.kind == ElementEvent::Kind::evict)
                with_server.erase(event.puck.id());
        }
        std::set<std::uint64_t> with_server;
    };
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        Bench b{{.seed = seed, .warmup = 100, .until = 300, .shuffle_ties = seed % 2 * seed}};
        Tracker tracker{b.sim};
        Station mill{b.sim, "mill", {.servers = 6, .input = 1}};
        const Random real{b.sim, "whole numbers", Uniform{0, 5}};
        const auto draw = [&] { return static_cast<int>(real()); };
        std::set<std::uint64_t> finished;
        const auto keep = [&](int priority, const std::function<void()>& step) {
            b.at(
                0,
                [step] {
                    for (;;) step();
                },
                priority);
        };
        for (int i = 0; i < 9; ++i) {
            keep(i % 3, [&] {
                Load load;
                mill.process(load, 1 + draw());
                finished.insert(this_puck().id());
                static_cast<void>(suspend_for(draw()));
                finished.erase(this_puck().id());
            });
        }
        for (int i = 0; i < 2; ++i) {
            keep(1, [&] {
                wait_for(1 + draw());
                const Outage outage{mill, 1 + draw()};
                wait_for(draw());
            });
        }
        keep(2, [&] {
            wait_for(3 + draw());
            const Hold inspection = mill.preempt(2);
            wait_for(1);
        });
        double blocked_time = 0;
        b.at(0.5, [&] {
            for (;; wait_for(1)) {
                const auto blocked =
                    std::ranges::count_if(finished, [&](auto id) { return tracker.with_server.contains(id); });
                CHECK(mill.blocked() == blocked);
                if (now() > 100) blocked_time += static_cast<double>(blocked);
            }
        });
        b.run();
        CHECK(mill.preemptions() > 20);
        CHECK(mill.usage().blocked == Approx(blocked_time / 200 / 6));
    }
}

TEST_CASE("a load that waits outside keeps the shifts going") {
    Bench b;
    Station mill{b.sim, "mill", {.servers = 0, .input = 0, .shifts = {.changes = {{8, 1}, {16, 0}}, .cycle = 24}}};
    send(b, "A", 16, [&](Load& load) { mill.process(load, 1); });
    CHECK(b.run() == "A 33");
}

TEST_CASE("a set-up that is preempted counts for the server on which it ends") {
    Bench b;
    Station press{b.sim, "press", {.servers = 2, .setup = [](int, int) { return 4; }}};
    send(b, "A", 0, [&](Load& load) { press.process(load, 2); });
    // B has server 2 until 1, and server 1 from 2.
    send(b, "B", 0, [&](Load& load) { press.process(load, 1); }, {.type = 1});
    send(b, "C", 7, [&](Load& load) { press.process(load, 1); }, {.type = 1});
    b.at(1, [&] {
        const Outage outage{press, 1};
        wait_for(9);
    });
    CHECK(b.run() == "A 2, B 6, C 8");
}
