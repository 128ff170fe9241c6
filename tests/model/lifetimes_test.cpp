#include <memory>
#include <optional>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// A small factory that uses every element. Every wait that needs another puck has a limit, so it always drains.
struct Factory {
    using Part = std::shared_ptr<int>;

    Factory(Simulation& simulation, Rules rules)
        : sim(simulation),
          lathe(sim, "lathe", 2,
                {.rules = rules, .numbered = true, .shifts = {.changes = {{4, 1}, {6, 2}}, .cut = Cut::evict}}),
          crane(sim, "crane", {.rules = rules}) {
        for (int i = 0; i < 2; ++i) sim.spawn("packer", [this] { survive(&Factory::pack); });
        sim.spawn({.priority = 1}, [this] { survive(&Factory::supervise); });
    }

    void survive(void (Factory::*role)()) {
        try {
            (this->*role)();
        } catch (const Interrupt&) {
            ++interrupted;
        }
    }
    void make() {
        auto ticket = queue.join();
        if (!gate.try_pass_for(3) || !floor.try_enter_for(4)) return;
        const OnExit leave{[this] { floor.leave(); }};
        ticket.leave();
        {
            const Holds holds = seize_all({lathe, crane});
            wait_for(1);
        }
        if (Hold hold = try_seize_any_for(2, {crane, {lathe, 2}}); !hold.work(2)) return;
        if (belt.try_put_for(2, part)) ++made;
        if (kits.try_put_for(1, 0, part)) ++made;
        static_cast<void>(pairs.meet_within(2));
    }
    void pack() {
        for (int i = 0; i < 2; ++i) {
            packed += static_cast<int>(belt.get_batch_for(7, 2).size());
            if (kits.try_get_for(1, 0)) ++packed;
            if (oil.try_draw_for(1, 0.5)) oil_used += 0.5;
            if (!list.try_wait_for(1) && !bell.try_wait_for(1)) static_cast<void>(done.try_wait_for(1));
        }
    }
    void supervise() {
        wait_for(2);
        gate.open();
        wait_for(1);
        static_cast<void>(lathe.preempt(2).work(2));
        for (int i = 0; i < 4; ++i) {
            wait_for(2);
            oil.enter(0.25);
            oil_used -= 0.25;
            list.order(1);
            bell.notify_one();
        }
        done.fire();
    }

    void check_that_nothing_is_left_or_lost() const {
        CHECK(lathe.in_use() + crane.in_use() + fitter.in_use() == 0);
        CHECK(lathe.waiting() + crane.waiting() + floor.waiting() + oil.waiting_to_draw() + belt.waiting() +
                  belt.waiting_to_put() + kits.waiting() + list.waiting() + bell.waiting() + done.waiting() +
                  gate.waiting() + pairs.waiting() + queue.contents() ==
              0);
        CHECK(floor.empty());
        CHECK(oil.contents() == -oil_used);
        CHECK(made == packed + belt.size() + kits.size());
        CHECK(part.use_count() == 1 + belt.size() + kits.size());
        CHECK(belt.full() == (belt.size() == belt.capacity()));
    }

    Simulation& sim;
    Part part = std::make_shared<int>();
    int made = 0;
    int packed = 0;
    int interrupted = 0;
    double oil_used = 0;
    Resource lathe;
    Facility crane;
    Facility fitter{sim, "fitter"};
    Breakdowns wear{crane, 3, [this] { survive(&Factory::repair); }, {.wear = Wear::busy}};
    Storage floor{sim, "floor", 3};
    Storage oil{sim, "oil"};
    Queue queue{sim, "queue"};
    Buffer<Part> belt{sim, "belt", 2};
    KeyedBuffer<int, Part> kits{sim, "kits", 1};
    OrderList list{sim, "list"};
    Signal bell{sim, "bell"};
    Latch done{sim, "done"};
    Gate gate{sim, "gate"};
    Rendezvous<> pairs{sim, "pairs"};
    Source orders{sim, "order", 1, [this] { survive(&Factory::make); }, {.first = 0, .count = 5}};

    void repair() { static_cast<void>(fitter.seize().work(1)); }
};

/// Steps a factory through `events` events, which reaches every point within every instant. False if it has fewer.
bool step_through(Simulation& sim, int events) {
    for (int i = 0; i < events; ++i)
        if (!sim.step()) return false;
    return true;
}

void sweep(void (*disturb)(Puck)) {
    for (const Rules rules : {Rules::arena(), Rules::promodel(), Rules::slx()}) {
        int runs = 0;
        for (int events = 0;; ++events) {
            bool more_events = true;
            for (std::size_t victim = 0;; ++victim, ++runs) {
                Simulation sim;
                Factory factory{sim, rules};
                more_events = step_through(sim, events);
                const std::vector<Puck> pucks = sim.pucks();
                if (victim >= pucks.size()) break;
                INFO("puck ", pucks[victim].id(), " after ", events, " events");
                disturb(pucks[victim]);
                CHECK(sim.run().waiting_count == 0);
                factory.check_that_nothing_is_left_or_lost();
            }
            if (!more_events) break;
        }
        CHECK(runs > 200);
    }
}

struct Lifetime {
    std::string label;
    std::shared_ptr<Element> (*make)(Simulation&);
    void (*wait)(Element&);
};

template <class Kind, auto... arguments>
std::shared_ptr<Element> make(Simulation& sim) {
    return std::make_shared<Kind>(sim, "e", arguments...);
}

const Lifetime lifetimes[] = {
    {"resource 'e'", make<Resource, 0>, [](Element& e) { static_cast<Resource&>(e).seize().release(); }},
    {"resource 'e'", make<Resource, 0>, [](Element& e) { seize_all({static_cast<Resource&>(e)}).release(); }},
    {"resource 'e'", make<Resource, 0>, [](Element& e) { seize_any({static_cast<Resource&>(e)}).release(); }},
    {"storage 'e'", make<Storage, 0>, [](Element& e) { static_cast<Storage&>(e).enter(); }},
    {"storage 'e'", make<Storage>, [](Element& e) { static_cast<Storage&>(e).draw(); }},
    {"buffer 'e'", make<Buffer<int>, 1>,
     [](Element& e) {
         for (int i = 0; i < 2; ++i) static_cast<Buffer<int>&>(e).put(i);
     }},
    {"buffer 'e'", make<KeyedBuffer<int, int>>,
     [](Element& e) {
         static_cast<KeyedBuffer<int, int>&>(e).put(1, 1);
         static_cast<KeyedBuffer<int, int>&>(e).get_batch(1, 2);
     }},
    {"gate 'e'", make<Gate>, [](Element& e) { static_cast<Gate&>(e).pass(); }},
    {"rendezvous 'e'", make<Rendezvous<>>, [](Element& e) { static_cast<Rendezvous<>&>(e).meet(); }},
};

}  // namespace

TEST_SUITE_BEGIN("lifetimes");

TEST_CASE("cancelling any puck after any event loses nothing") {
    sweep([](Puck puck) { puck.cancel(); });
}

TEST_CASE("interrupting any puck after any event loses nothing") {
    sweep([](Puck puck) { puck.interrupt(); });
}

TEST_CASE("a run can end after any event, and its statistics stay as they were") {
    for (int events = 0;; ++events) {
        std::weak_ptr<int> part;
        {
            Simulation sim;
            Factory factory{sim, Rules::arena()};
            part = factory.part;
            if (!step_through(sim, events)) break;
            const Result result = sim.finish();
            for (const Element* element : sim.elements()) {
                for (const Metric& metric : element->summary().metrics) {
                    const double before = result[element->name()][metric.name];
                    if (metric.name == "owner" || std::isnan(before)) continue;
                    INFO(element->name(), " ", metric.name, " after ", events, " events");
                    CHECK((metric.value == before || metric.value == Approx(before)));
                }
            }
        }
        CHECK(part.expired());
    }
}

TEST_CASE("destroying an element under a waiter is an error that names both") {
    for (const Lifetime& lifetime : lifetimes) {
        Bench b;
        std::shared_ptr<Element> element = lifetime.make(b.sim);
        b.at(0, [&] { lifetime.wait(*element); });
        b.at(1, [&] { element.reset(); });
        const std::string problem = lifetime.label + " was destroyed while actor#1";
        CHECK_THROWS_WITH_AS(b.run(), doctest::Contains(problem.c_str()), ModelError);
    }
}

TEST_CASE("a stepped run unwinds its waiters when an element goes out of scope") {
    for (const Lifetime& lifetime : lifetimes) {
        Bench b;
        std::shared_ptr<Element> element = lifetime.make(b.sim);
        const Puck waiter = b.at(0, [&] { lifetime.wait(*element); });
        b.sim.step_until(1);
        element.reset();
        CHECK(waiter.finished());
    }
}

TEST_CASE("a wait made while the run is unwound changes no statistic, and an element may outlive the simulation") {
    std::shared_ptr<Element> element;
    for (const Lifetime& lifetime : lifetimes) {
        Bench b;
        element = lifetime.make(b.sim);
        b.at(0, [&] {
            const OnExit late{[&] { lifetime.wait(*element); }};
            suspend();
        });
        b.run();
        for (const Metric& metric : element->summary().metrics) {
            INFO(lifetime.label, " ", metric.name);
            if (!std::isnan(metric.value)) CHECK(metric.value == b.result["e"][metric.name]);
        }
    }
    CHECK_THROWS_WITH_AS(element->summary(), doctest::Contains("has outlived its Simulation"), ModelError);
}

TEST_CASE_FIXTURE(Bench, "holds, tickets, outages and breakdowns may outlive their element") {
    std::optional<Resource> r{std::in_place, sim, "r", 30};
    std::optional<Queue> queue{std::in_place, sim, "queue"};
    Resource other{sim, "other", 30};
    const Breakdowns wear{*r, 5, 1};
    at(0, [&] {
        // Mixed priorities, so that the resource has to index its holders.
        std::vector<Hold> holds(30);
        for (std::size_t i = 0; i < holds.size(); ++i) {
            this_puck().set_priority(static_cast<int>(i * 7 % 30));
            holds[i] = r->seize();
        }
        const auto ticket = queue->join();
        const Outage outage{*r, 1};
        r.reset();
        queue.reset();
        wait_for(9);
        for (Hold& hold : holds) {
            CHECK_FALSE(hold);
            hold = other.seize();
        }
        note("done");
    });
    CHECK(run() == "done 9");
    CHECK(other.idle());
}

TEST_CASE_FIXTURE(Bench, "an element may go as soon as it has served its waiters") {
    at(0, [&] {
        Latch latch{sim, "latch"};
        Storage tank{sim, "tank"};
        Resource r{sim, "r", 0};
        const Source source{sim,
                            "child",
                            0,
                            [&, name = std::string(40, 'x')](std::int64_t index) {
                                if (index == 0) latch.wait();
                                if (index == 1) tank.draw();
                                if (index == 2) r.seize().release();
                                note(name.substr(39));
                            },
                            {.count = 3}};
        wait_for(1);
        latch.fire();
        tank.enter();
        r.set_capacity(1);
    });
    CHECK(run() == "x 1, x 1, x 1");
}

TEST_CASE_FIXTURE(Bench, "breakdowns that are destroyed during a repair give the machine back") {
    Facility machine{sim, "machine"};
    job("part", machine, 0, 3);
    at(0, [&] {
        const Breakdowns wear{machine, 1, [] { suspend(); }};
        wait_for(5);
    });
    CHECK(run() == "part 0-7");
}

TEST_SUITE_END();

TEST_CASE("a source or breakdowns that are gone before the run begins are an error") {
    Simulation sourceless;
    static_cast<void>(Source{sourceless, "customer", 1, [] {}});
    CHECK_THROWS_WITH(sourceless.run(), doctest::Contains("was destroyed before the run began"));

    Simulation unbroken;
    Facility lathe{unbroken, "lathe"};
    static_cast<void>(Breakdowns{lathe, 5, 1});
    CHECK_THROWS_WITH(unbroken.run(), doctest::Contains("the Breakdowns of facility 'lathe'"));
}

TEST_CASE("a hold and its resource can be destroyed after their simulation") {
    std::optional<Resource> pool;
    Hold kept;
    {
        Simulation sim;
        pool.emplace(sim, "pool", 2);
        sim.spawn("keeper", [&] { kept = pool->seize(); });
        sim.run();
    }
    CHECK(kept.units() == 1);
    kept.release();
    CHECK_FALSE(kept);
}

TEST_CASE("an element that goes before the run begins stops it, since a puck may refer to it") {
    Simulation sim;
    bool ran = false;
    {
        Facility lathe{sim, "lathe"};
        sim.spawn("operator", [&] { ran = true, static_cast<void>(lathe.seize()); });
    }
    const std::string message = error_of([&] { sim.run(); });
    check_contains(message, "facility 'lathe' (lifetimes_test.cpp:");
    check_contains(message, "was destroyed before the run began");
    CHECK_FALSE(ran);
}
