#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// A tool that takes the first in line, but only while `is_open` says so.
struct Tool : Bench {
    Discipline rule() {
        return Discipline::by_choice([this](const std::vector<Puck>& line) { return is_open() ? line[0] : Puck{}; });
    }

    Control<bool> qualified{false};
    Timer opening = sim.schedule(30, [this] { qualified = true; });
    std::function<bool()> is_open = [this] { return qualified.get(); };
    Facility tool{sim, "tool", {.discipline = rule()}};
};

}  // namespace

TEST_SUITE("a choice") {
    TEST_CASE("is asked at an idle resource, and again when what it read changes, under every preset") {
        for (const Rules rules :
             {Rules::arena(), Rules::simio(), Rules::extendsim(), Rules::promodel(), Rules::slx()}) {
            Tool shop;
            Resource pair{shop.sim, "pair", 2, {.discipline = shop.rule(), .rules = rules}};
            shop.job("A", pair, 1, 5);
            shop.job("B", pair, 2, 5, {.units = 2});
            CHECK(shop.run() == "A 30-35, B 35-40");
        }
    }

    TEST_CASE_FIXTURE(Tool, "that turns a waiter down at a release is asked again") {
        qualified = true;
        job("A", tool, 0, 10);
        job("B", tool, 1, 10);
        sim.schedule(5, [&] { qualified = false; });
        CHECK(run() == "A 0-10, B 30-40");
    }

    TEST_CASE_FIXTURE(Tool, "decides try_seize, seize_any, seize_all and preempt") {
        Facility crew{sim, "crew"};
        at(1, [&] {
            const Hold hold = tool.try_seize();
            note(hold ? "got" : "refused");
        });
        at(2, [&] {
            const Holds both = seize_all({crew, tool});
            note("both"), wait_for(4);
        });
        at(3, [&] {
            const Hold any = seize_any({tool});
            note("any"), wait_for(10);
        });
        sim.schedule(35, [&] { qualified = false; });
        sim.schedule(40, [&] { qualified = true; });
        job("urgent", tool, 36, 1, {.priority = 1, .preempts = true});
        CHECK(run() == "refused 1, both 30, any 34, urgent 40-41");
    }

    TEST_CASE("is shown those who wait for several among the others, in order of arrival") {
        Bench bench;
        Facility tool{bench.sim, "tool", {.discipline = Discipline::by_choice([](auto& line) { return line.back(); })}};
        Facility crew{bench.sim, "crew"};
        bench.job("A", tool, 0, 10);
        bench.job("B", tool, 1, 1);
        for (const int arrival : {2, 3})
            bench.at(arrival, [&, arrival] {
                const Holds both = seize_all({crew, tool});
                bench.note("joint" + std::to_string(arrival)), wait_for(1);
            });
        CHECK(bench.run() == "A 0-10, joint3 10, joint2 11, B 12-13");
    }

    TEST_CASE_FIXTURE(Tool, "decides who enters a storage") {
        Storage room{sim, "room", 5, {.discipline = rule()}};
        at(1, [&] { room.enter(), note("in"); });
        CHECK(run() == "in 30");
    }

    TEST_CASE_FIXTURE(Tool, "may wait for a time") {
        opening.cancel();
        is_open = [] { return now() >= 0 && reached(12); };
        job("A", tool, 1, 5);
        job("B", tool, 2, 5, {.patience = 1});
        CHECK(run() == "B leaves 3, A 12-17");
    }

    TEST_CASE_FIXTURE(Tool, "that waits for a time keeps no run going for nobody") {
        opening.cancel();
        is_open = [] { return reached(12); };
        job("B", tool, 2, 5, {.patience = 1});
        run();
        CHECK(result.end_time == 3);
    }

    TEST_CASE("that depends on what cannot be followed is an error") {
        for (const bool by_clock : {false, true}) {
            Tool shop;
            bool plain = false;
            shop.is_open = [&] { return by_clock ? now() >= 20 : plain; };
            shop.sim.schedule(20, [&] { plain = true; });
            shop.job("A", shop.tool, 1, 5);
            check_contains(error_of([&] { shop.run(); }), "at time 20");
        }
    }
}
