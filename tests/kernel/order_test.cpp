// The order in which pucks move: the chain, the stages of an instant, conditions and sets.

#include <algorithm>
#include <set>

#include <pucksim/kernel/puck_set.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

struct Model : TracedModel {
    void after(double delay, const std::string& name, int priority = 0) {
        sim.spawn({.name = name, .priority = priority}, [this, delay, name] {
            wait_for(delay);
            trace(name);
        });
    }
    Puck when(const std::function<bool()>& condition, const std::string& name) {
        return sim.spawn(name, [this, condition, name] {
            wait_until(condition);
            trace(name);
        });
    }
};

}  // namespace

TEST_CASE_FIXTURE(Model, "pucks run by time, then priority, then order of scheduling") {
    after(2, "late", 9);
    after(1, "a");
    after(1, "b");
    sim.spawn("urgent", [&] {
        this_puck().set_priority(1);
        wait_until(1);
        trace("urgent");
        spawn("child", trace.noting("child"));
    });
    CHECK(run() == "urgent@1 a@1 b@1 child@1 late@2");
}

TEST_CASE_FIXTURE(Model, "the caller of spawn and reactivate carries on") {
    const Puck sleeper = sim.spawn("sleeper", [&] {
        suspend();
        trace("sleeper");
    });
    sim.spawn("caller", [&] {
        sleeper.reactivate();
        spawn({.name = "child", .priority = 5}, trace.noting("child"));
        trace("caller");
    });
    CHECK(run() == "caller@0 child@0 sleeper@0");
}

TEST_CASE_FIXTURE(Model, "yield goes behind its own class, and settle behind everything") {
    sim.spawn({.name = "low", .priority = -1}, [&] {
        yield();
        trace("low");
    });
    sim.spawn("a", [&] {
        yield();
        trace("yielded");
        settle();
        trace("settled");
    });
    sim.spawn("b", trace.noting("b"));
    CHECK(run() == "b@0 yielded@0 low@0 settled@0");
}

TEST_CASE_FIXTURE(Model, "a ready puck whose priority changes goes to the back of its new class") {
    const Puck a = sim.spawn("a", trace.noting("a"));
    sim.spawn("b", trace.noting("b"));
    const Puck c = sim.spawn("c", trace.noting("c"));
    sim.spawn({.name = "d", .priority = 1}, trace.noting("d"));
    c.set_priority(1);
    a.set_priority(-1);
    CHECK(c.priority() == 1);
    CHECK(run() == "d@0 c@0 b@0 a@0");
}

TEST_CASE_FIXTURE(Model, "an instant runs early events, normal ones, polls, time-outs and settle") {
    bool flag = false;
    sim.spawn({.name = "settler", .priority = 9}, [&] {
        wait_for(5);
        settle();
        trace("settle");
    });
    sim.spawn({.name = "impatient", .priority = 8}, [&] { trace(suspend_for(5) ? "woken" : "time-out"); });
    sim.spawn({.name = "poller", .priority = 7}, [&] {
        wait_until_polled([&] { return flag; });
        trace("poll");
    });
    sim.schedule(5, [&] { flag = true; });
    after(5, "normal", -1);
    sim.schedule_at(5, trace.noting("early"), {.priority = -9, .stage = Stage::early});
    CHECK(run() == "early@5 normal@5 poll@5 time-out@5 settle@5");
}

TEST_CASE_FIXTURE(Model, "a grant beats a time-out at the same time, and the time-out wakes nobody later") {
    Control open{false};
    bool plain = false;
    std::function<bool()> wait;
    const Puck opener = sim.spawn({.name = "opener", .priority = -1}, [] { wait_for(8); });
    SUBCASE("a condition") {
        wait = [&] { return wait_until([&] { return open.get(); }, 8); };
    }
    SUBCASE("a polled condition") {
        wait = [&] { return wait_until_polled([&] { return plain; }, 8); };
    }
    SUBCASE("suspension") {
        wait = [] { return suspend_for(8); };
    }
    SUBCASE("a join") {
        wait = [&] { return opener.try_join_for(8); };
    }
    const Puck waiter = sim.spawn("waiter", [&] {
        trace(wait() ? "granted" : "timed out");
        wait_for(3);
        trace("awake");
    });
    const auto grant = [&] {
        open = plain = true;
        if (waiter.dormant()) waiter.reactivate();
    };
    sim.schedule(8, grant, {.priority = -2});
    CHECK(run() == "granted@8 awake@11");
}

TEST_CASE_FIXTURE(Model, "a wait that times out leaves no registration behind") {
    Control x{0};
    const Puck slow = sim.spawn("slow", [] { wait_for(6); });
    sim.spawn("waiter", [&] {
        CHECK_FALSE(wait_until([&] { return x > 0 || reached(7); }, 2));
        CHECK_FALSE(wait_until_polled([] { return false; }, 1));
        CHECK_FALSE(slow.try_join_for(1));
        wait_for(6);
        trace("awake");
    });
    sim.schedule(5, [&] { x = 1; });
    CHECK(run() == "awake@10");
}

TEST_CASE_FIXTURE(Model, "a condition that is already true keeps the puck's turn") {
    const Control x{7};
    sim.spawn("first", [&] {
        wait_for(2);
        wait_until([&] { return x >= 5; });
        trace("first");
    });
    after(2, "second");
    CHECK(run() == "first@2 second@2");
}

TEST_CASE_FIXTURE(Model, "one token lets one of three waiters on, and the others keep their order") {
    Control tokens{0};
    for (const char* name : {"a", "b", "c"})
        sim.spawn(name, [&, name] {
            wait_until([&] { return tokens > 0; });
            --tokens;
            trace(name);
        });
    for (const int time : {4, 5, 6}) sim.schedule(time, [&] { ++tokens; });
    CHECK(run() == "a@4 b@5 c@6");
}

TEST_CASE_FIXTURE(Model, "a condition is woken only when something that it last read changes") {
    Control a{0};
    Control b{0};
    struct Alarms : Observer {
        using Observer::Observer;
        void on_false_alarm(Puck) override { noted += '.'; }
        std::string noted;
    } alarms{sim};
    std::string& tested = alarms.noted;
    when([&] { return a > 0 && b > 1; }, "both");
    const auto write = [&](int time, Control<int>& control, int value) {
        sim.schedule(time, [&tested, &control, time, value] {
            tested += std::to_string(time);
            control = value;
        });
    };
    write(1, b, 1);  // Not read yet.
    write(2, a, 0);  // Equal.
    write(3, a, 1);
    write(4, a, 0);
    write(5, b, 2);  // No longer read.
    write(6, a, 1);
    const Result result = sim.run();
    CHECK(tested == "123.4.56");
    CHECK(trace.text == "both@6");
    CHECK(result.activations == 6 + 2);  // False alarms do not run the puck.
}

TEST_CASE_FIXTURE(Model, "a pulse is missed, unless settle lets everyone through") {
    Control open{false};
    when([&] { return open.get(); }, "through");
    sim.spawn({.name = "keeper", .priority = 1}, [&] {
        wait_for(1);
        open = true;
        open = false;
        wait_for(1);
        open = true;
        settle();
        open = false;
    });
    CHECK(run() == "through@2");
}

TEST_CASE_FIXTURE(Model, "reached wakes a puck at exactly its time") {
    Control x{0};
    when([] { return reached(7.25) || reached(9); }, "clock");
    when([&] { return reached(2) && x > 0; }, "both");
    when([&] { return x > 0 || reached(50); }, "either");
    sim.schedule(3, [&] { x = 1; });
    CHECK(run() == "either@3 both@3 clock@7.25");
    CHECK(sim.now() == 7.25);
}

TEST_CASE_FIXTURE(Model, "polling sees what a polled puck wrote just before it finished") {
    int step = 0;
    for (const int wanted : {2, 1})
        sim.spawn("poller", [&, wanted] {
            wait_until_polled([&] { return step == wanted; });
            trace(std::to_string(step++));
        });
    sim.schedule(3, [&] { step = 1; });
    CHECK(run() == "1@3 2@3");
}

TEST_CASE_FIXTURE(Model, "conditions follow other pucks, and a Control that moves") {
    std::vector<Control<int>> levels(1);
    const Puck worker = sim.spawn("worker", [] {
        wait_for(1);
        static_cast<void>(suspend_for(1));
    });
    when([&] { return worker.dormant(); }, "dormant");
    when([&] { return worker.finished(); }, "finished");
    when([&] { return levels[0] > 0; }, "level");
    sim.schedule(3, [&] { levels.resize(100); });
    sim.schedule(4, [&] { levels[0] = 1; });
    CHECK(run() == "dormant@1 finished@2 level@4");
}

TEST_CASE_FIXTURE(Model, "three waits of 0.1 tie with one of 0.3") {
    sim.spawn({.name = "steps", .priority = 1}, [&] {
        for (int i = 0; i < 3; ++i) wait_for(0.1);
        trace("steps");
    });
    after(0.3, "once");
    CHECK(run() == "steps@0.3 once@0.3");
}

TEST_CASE_FIXTURE(Model, "a timer can be cancelled until it runs") {
    const Timer cancelled = sim.schedule(1, trace.noting("cancelled"));
    CHECK(cancelled.cancel());
    const Timer kept = sim.schedule(2, [&] { sim.schedule(1, trace.noting("again")); });
    CHECK_FALSE(cancelled.cancel());
    CHECK(kept.pending());
    CHECK(run() == "again@3");
    CHECK_FALSE(kept.pending());
    CHECK_FALSE(Timer{}.cancel());
}

TEST_CASE_FIXTURE(Model, "a handle gives the state of its puck, even after the record is reused") {
    const Puck timed = sim.spawn("timed", [] {
        CHECK(this_puck().state() == PuckState::active);
        wait_for(2);
    });
    const Puck dormant = sim.spawn("dormant", [] { suspend(); });
    const Puck conditional = when([] { return reached(9); }, "conditional");
    CHECK(timed.state() == PuckState::ready);
    sim.step_until(1);
    CHECK(timed.state() == PuckState::time_delayed);
    CHECK(timed.waiting_for() == "time 2");
    CHECK(dormant.state() == PuckState::dormant);
    CHECK(to_string(conditional.state()) == "condition-delayed");
    sim.step_until(3);
    const Puck next = sim.spawn(std::string{"ne"} + "xt", [] {});
    CHECK(timed.state() == PuckState::finished);
    CHECK(next.label() == "next#4");
    CHECK((sim.pucks() == std::vector{dormant, conditional, next}));
    sim.finish();
}

TEST_CASE_FIXTURE(Model, "sets order their pucks, and lose them when they finish") {
    PuckSet fifo{sim, "fifo"};
    PuckSet lifo{sim, "lifo", SetOrder::last_in};
    PuckSet ranked{sim, "ranked"};
    std::vector<Puck> p;
    for (const double rank : {2.5, -1.0, 2.5}) {
        p.push_back(sim.spawn("job", [] { suspend(); }));
        p.back().set_data(rank);
        fifo.insert(p.back());
        lifo.insert(p.back());
        ranked.insert(p.back(), rank);
    }
    CHECK((fifo.members() == p));
    CHECK((lifo.members() == std::vector{p[2], p[1], p[0]}));
    CHECK((ranked.members() == std::vector{p[1], p[0], p[2]}));
    CHECK((lifo.find([](Puck job) { return job.data<double>() < 0; }) == p[1]));
    when([&] { return !fifo.contains(p[1]); }, "left");
    sim.schedule(1, [&] { ranked.take_first().reactivate(); });
    const Result result = sim.run_until(4);
    CHECK(trace.text == "left@1");
    CHECK(result["lifo"]["size"] == 2);
    CHECK(result["lifo"]["mean_size"] == (3 * 1 + 2 * 3) / 4.0);
}

TEST_CASE("shuffle_ties changes the order of ties alone, and repeatably") {
    const auto order_with = [](std::uint64_t shuffle) {
        Simulation sim{{.shuffle_ties = shuffle}};
        std::string order;
        for (const char name : std::string{"abcdef"}) sim.schedule(1, [&order, name] { order += name; });
        sim.schedule(1, [&] { order += '<'; }, {.priority = 1});
        sim.schedule(2, [&] { order += '>'; }, {.priority = 1});
        sim.run();
        return order;
    };
    const std::string plain = "<abcdef>";
    CHECK(order_with(0) == plain);
    std::set<char> winners;
    for (std::uint64_t shuffle = 1; shuffle <= 100; ++shuffle) {
        const std::string order = order_with(shuffle);
        CHECK(order == order_with(shuffle));
        CHECK(std::is_permutation(order.begin() + 1, order.end() - 1, plain.begin() + 1, plain.end() - 1));
        winners.insert(order[1]);
    }
    CHECK(winners.size() == 6);
}
