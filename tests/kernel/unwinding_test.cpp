// Interrupts, cancellation, scopes and exceptions.

#include <array>
#include <memory>

#include <pucksim/kernel/puck_set.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

struct Unwinding : TracedModel {
    /// Notes "done", or the cause and the remainder of the interrupt.
    void attempt(const std::function<void()>& wait) {
        try {
            wait();
            trace("done");
        } catch (const Interrupt& interrupt) {
            trace(interrupt.cause() + '/' + to_string(interrupt.remaining()));
        }
    }
    /// The body of a puck that waits for ever, and notes when it is unwound.
    auto idler(const char* name) {
        return [this, name] {
            const OnExit note{trace.noting(name)};
            suspend();
        };
    }
};

}  // namespace

TEST_CASE_FIXTURE(Unwinding, "two interrupts at once come out of two waits, in order") {
    const Puck p = sim.spawn("p", [&] {
        for (const int length : {20, 3, 3}) attempt([=] { wait_for(length); });
    });
    sim.schedule(7, [&] {
        p.interrupt("a");
        p.interrupt("b");
    });
    CHECK(run() == "a/13@7 b/3@7 done@10");
}

TEST_CASE_FIXTURE(Unwinding, "an interrupt as a wait expires comes out of that wait") {
    const Puck p = sim.spawn("p", [&] { attempt([] { wait_for(5); }); });
    sim.schedule(5, [&] { p.interrupt("q"); }, {.priority = 1});
    CHECK(run() == "q/0@5");
}

TEST_CASE_FIXTURE(Unwinding, "an interrupt before the start waits for the first wait, and one after the end fails") {
    const Puck p = sim.spawn("p", [&] {
        attempt([] { wait_for(4); });
        attempt([] { static_cast<void>(wait_until([] { return true; }, Time::never())); });
    });
    CHECK(p.interrupt("early"));
    CHECK(p.interrupt("again"));
    sim.schedule(1, [&] { trace(p.interrupt() ? "there" : "nobody"); });
    CHECK(run() == "early/4@0 again/0@0 nobody@1");
}

TEST_CASE_FIXTURE(Unwinding, "an interrupt ends every kind of wait, exactly once") {
    Control x{0};
    const Puck other = sim.spawn("other", [] { wait_for(6); });
    std::function<void()> wait;
    std::string left = "0";
    SUBCASE("suspend") {
        wait = [] { suspend(); };
    }
    SUBCASE("join") {
        wait = [&] { other.join(); };
    }
    SUBCASE("condition") {
        wait = [&] { wait_until([&] { return x > 0 || reached(7); }); };
    }
    SUBCASE("polled") {
        wait = [&] { wait_until_polled([&] { return x > 0; }); };
    }
    SUBCASE("absolute time") {
        wait = [] { wait_until(5); }, left = "3";
    }
    SUBCASE("patience") {
        wait = [] { static_cast<void>(suspend_for(5)); }, left = "3";
    }
    const Puck p = sim.spawn("p", [&] {
        attempt(wait);
        attempt([] { wait_for(10); });
    });
    sim.schedule(2, [&] { p.interrupt("i"); });
    sim.schedule(4, [&] { x = 1; });
    CHECK(run() == "i/" + left + "@2 done@12");
}

TEST_CASE_FIXTURE(Unwinding, "pucks that wait inside catch blocks keep their own exceptions") {
    for (const int delay : {1, 2, 3})
        sim.spawn("handler", [&, delay] {
            CHECK_FALSE(std::current_exception());
            try {
                try {
                    throw std::runtime_error(std::to_string(delay));
                } catch (const std::exception&) {
                    wait_for(delay);
                    throw;
                }
            } catch (const std::exception& error) {
                wait_for(5);
                trace(error.what());
            }
        });
    CHECK(run() == "1@6 2@7 3@8");
}

TEST_CASE_FIXTURE(Unwinding, "a destructor may wait while an exception is in flight, and an interrupt comes after") {
    const Puck p = sim.spawn("p", [&] {
        attempt([] {
            const OnExit slow{[] { wait_for(4); }};
            wait_for(10);
        });
        attempt([] { wait_for(1); });
    });
    sim.schedule(1, [&] { p.interrupt("a"); });
    sim.schedule(2, [&] {
        CHECK(std::uncaught_exceptions() == 0);
        p.interrupt("b");
    });
    CHECK(run() == "a/9@5 b/1@5");
}

TEST_CASE_FIXTURE(Unwinding, "cancel unwinds its target before it returns, whoever calls it") {
    const Puck target = sim.spawn("target", idler("unwound"));
    sim.spawn("joiner", [&] {
        target.join();
        trace("joined");
    });
    const auto cancel = [&] {
        target.cancel();
        target.cancel();
        trace("returned");
    };
    sim.step_until(1);
    SUBCASE("a puck") { sim.spawn("canceller", cancel); }
    SUBCASE("a callback") { sim.schedule(0, cancel); }
    SUBCASE("the program") { cancel(); }
    CHECK(run() == "unwound@1 returned@1 joined@1");
}

TEST_CASE_FIXTURE(Unwinding, "a puck cancelled before its start never runs, and its arguments are destroyed") {
    const auto shared = std::make_shared<int>();
    const auto body = [&](const std::shared_ptr<int>&, const std::array<char, 1000>&) { trace("ran"); };
    const Puck p = sim.spawn("p", body, shared, std::array<char, 1000>{});
    CHECK(shared.use_count() == 2);
    p.cancel();
    CHECK(shared.use_count() == 1);
    CHECK(run().empty());
}

TEST_CASE_FIXTURE(Unwinding, "a cancellation that is swallowed comes out of the next wait") {
    sim.spawn("p", [&] {
        try {
            this_puck().cancel();
        } catch (const std::exception&) {
            trace("an ordinary handler");
        } catch (...) {
            trace("swallowed");
        }
        wait_for(1);
        trace("survived");
    });
    CHECK(run() == "swallowed@0");
}

TEST_CASE_FIXTURE(Unwinding, "the waits of a cancelled puck's destructors return at once") {
    const Control never{false};
    const Puck p = sim.spawn("p", [&] {
        Scope children;
        children.spawn("child", idler("child"));
        const OnExit waits{[&] {
            wait_for(5);
            wait_until(9);
            settle();
            suspend();
            wait_until([&] { return never.get(); });
            children.join();
            trace("waited");
        }};
        suspend();
    });
    sim.schedule(1, [&] { p.cancel(); });
    CHECK(run() == "waited@1 child@1");
}

TEST_CASE_FIXTURE(Unwinding, "a scope cancels its children and theirs, newest first, and join waits for all") {
    sim.spawn("parent", [&] {
        Scope scope;
        for (const int delay : {2, 1}) scope.spawn("worker", [=] { wait_for(delay); });
        scope.join();
        scope.spawn("a", idler("a"));
        scope.spawn({.name = "b"}, [&] {
            const OnExit note{trace.noting("b")};
            Scope inner;
            inner.spawn("c", idler("c"));
            suspend();
        });
        wait_for(1);
    });
    sim.schedule(9, [] {});
    CHECK(run() == "c@3 b@3 a@3");
}

TEST_CASE_FIXTURE(Unwinding, "a child that cancels its parent is still unwound before the parent's locals") {
    Puck parent;
    const auto cancel_parent = [&] { parent.cancel(); };
    std::function<void()> child;
    SUBCASE("from its body") { child = cancel_parent; }
    SUBCASE("from a destructor, when the scope cancels it") {
        child = [&] {
            const OnExit guard{cancel_parent};
            suspend();
        };
    }
    SUBCASE("from a destructor, after cancelling itself") {
        child = [&] {
            const OnExit guard{cancel_parent};
            this_puck().cancel();
        };
    }
    parent = sim.spawn("parent", [&] {
        const OnExit locals{trace.noting("locals")};
        Scope scope;
        scope.spawn("child", [&] {
            const OnExit note{trace.noting("child")};
            child();
        });
        wait_for(0);
    });
    CHECK(run() == "child@0 locals@0");
}

TEST_CASE_FIXTURE(Unwinding, "pucks that cancel each other as they unwind each finish once") {
    std::array<Puck, 3> ring;
    for (std::size_t i = 0; i < ring.size(); ++i)
        ring[i] = sim.spawn("link", [&, i] {
            const OnExit note{trace.noting(std::to_string(i))};
            const OnExit next{[&] { ring[(i + 1) % ring.size()].cancel(); }};
            suspend();
        });
    SUBCASE("during the run") {
        sim.schedule(0, [&] { ring[2].cancel(); });
    }
    SUBCASE("at its end") {}
    CHECK(run() == "1@0 0@0 2@0");
}

TEST_CASE_FIXTURE(Unwinding, "run unwinds every puck, newest first, and what that writes wakes nobody") {
    Control level{sim, "level", 1};
    sim.spawn("old", [&] {
        const OnExit note{trace.noting("old")};
        wait_until([&] { return level > 1; });
        trace("woken");
    });
    sim.spawn("new", [&] {
        const OnExit meddle{[&] {
            level = 9;
            spawn("late", trace.noting("late"));
            sim.schedule(0, trace.noting("callback"));
        }};
        idler("new")();
    });
    CHECK(sim.run_until(4)["level"]["max"] == 1);
    CHECK(trace.text == "new@4 old@4");
    CHECK(sim.pucks().empty());
    CHECK(sim.elements().front()->summary()["max"] == 1);
}

TEST_CASE_FIXTURE(Unwinding, "a destructor can drain a set as the run ends") {
    PuckSet guests{sim, "guests"};
    guests.insert(sim.spawn("guest", idler("guest")));
    sim.spawn("host", [&] {
        const OnExit send_home{[&] {
            while (!guests.empty()) guests.take_first().reactivate();
        }};
        suspend();
    });
    CHECK(sim.run()["guests"]["size"] == 1);
    CHECK(trace.text == "guest@0");
}

TEST_CASE_FIXTURE(Unwinding, "an exception comes out of run with its type, after the unwinding") {
    struct Mishap {};
    sim.spawn("bystander", idler("bystander"));
    SUBCASE("from a puck, though it takes a Control from under a waiter") {
        sim.spawn("thrower", [] {
            const Control local{0};
            spawn("waiter", [&] { wait_until([&] { return local > 0; }); });
            wait_for(2);
            throw Mishap{};
        });
    }
    SUBCASE("from a callback") {
        sim.schedule(2, [] { throw Mishap{}; });
    }
    SUBCASE("from a condition that is tested again") {
        sim.spawn("waiter", [] { wait_until([] { return reached(2) ? throw Mishap{} : false; }); });
    }
    sim.schedule(3, trace.noting("too late"));
    CHECK_THROWS_AS(sim.run(), Mishap);
    CHECK(trace.text == "bystander@2");
}

TEST_CASE("a paused model that goes out of scope unwinds its pucks while their Control still has its value") {
    const std::string long_text(100, 'x');
    std::string seen;
    {
        Simulation sim;
        Control<std::string> text{long_text};
        sim.spawn("waiter", [&] {
            const OnExit look{[&] {
                seen = text;
                text = long_text + long_text;
            }};
            wait_until([&] { return text->empty(); });
        });
        sim.step();
    }
    CHECK(seen == long_text);
}

TEST_CASE("a scope, a Control and an element may outlive the simulation") {
    Scope scope;
    auto sim = std::make_unique<Simulation>();
    Control level{*sim, "level", 0};
    scope.spawn("waiter", [&] {
        const OnExit count{[&] { ++level; }};
        wait_until([&] { return level > 5; });
    });
    sim->step();
    sim.reset();
    CHECK(++level == 2);
}
