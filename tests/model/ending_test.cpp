#include <deque>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

ResourceOptions days(Cut cut = Cut::finish) { return {.shifts = {{{8, 1}, {16, 0}}, 24, cut}}; }

/// Machines that fail all the time, and that no job needs.
struct Plant : Bench {
    void add_machines(int count, bool with_repair_function) {
        for (int i = 0; i < count; ++i) {
            Facility& machine = machines.emplace_back(sim, "machine " + std::to_string(i));
            if (with_repair_function)
                wear.emplace_back(machine, Exponential{.mean = 1}, [this] {
                    const Hold hold = fitters.seize();
                    spawn("apprentice", [] { wait_for(0.5); }).join();
                });
            else
                wear.emplace_back(machine, Exponential{.mean = 1}, 0.1);
        }
    }
    double end() { return run(), result.end_time; }

    Resource fitters{sim, "fitters", 5};
    std::deque<Facility> machines;
    std::deque<Breakdowns> wear;
};

}  // namespace

TEST_SUITE("a run with no until") {
    TEST_CASE("waits for a shift, however many machines fail meanwhile, and ends with the job") {
        for (const bool with_repair_function : {false, true}) {
            Plant plant;
            plant.add_machines(200, with_repair_function);
            Resource packer{plant.sim, "packer", 0, {.shifts = {{{64, 1}}}}};
            plant.job("A", packer, 0, 1);
            CHECK(plant.end() == 65);
            CHECK(plant.log == "A 64-65");
            CHECK(!plant.result.stalled());
        }
    }

    TEST_CASE_FIXTURE(Plant, "waits for a repair that waits for a fitter's shift") {
        add_machines(20, true);
        Facility lathe{sim, "lathe"};
        Resource fitter{sim, "fitter", 0, days()};
        const Breakdowns jam{lathe, [left = 1]() mutable { return left-- > 0 ? Time{2} : Time::never(); },
                             [&] {
                                 const Hold hold = fitter.seize();
                                 wait_for(3);
                             }};
        job("A", lathe, 0, 5);
        CHECK(end() == 14);
    }

    TEST_CASE_FIXTURE(Plant, "waits for a repair that holds what a job needs, or that sets a variable") {
        Facility lathe{sim, "lathe"};
        Control down{false};
        const Breakdowns jam{lathe, 2, [&] {
                                 down = true;
                                 Hold all = fitters.seize(5);
                                 wait_for(3), all.release(), wait_for(4);
                                 down = false;
                             }};
        at(3, [&] {
            const Hold hold = fitters.seize();
            note("fitter");
            wait_until([&] { return !down; });
        });
        CHECK(end() == 9);
        CHECK(log == "fitter 5");
    }

    TEST_CASE_FIXTURE(Plant, "is not prolonged by repairs while a server is idle") {
        add_machines(20, true);
        Buffer<int> orders{sim, "orders"};
        at(10, [&] { orders.get(); });
        CHECK(end() == 10);
    }

    TEST_CASE_FIXTURE(Plant, "ends at a time-out that is cancelled, not at its time") {
        add_machines(20, true);
        const Puck sleeper = at(0, [] { static_cast<void>(suspend_for(100)); });
        at(7, [sleeper] { sleeper.reactivate(); });
        CHECK(end() == 7);
    }

    TEST_CASE_FIXTURE(Plant, "ends at a deadlock that no shift can undo") {
        Resource drill{sim, "drill", 0, days()};
        Resource saw{sim, "saw", 0, days()};
        for (const auto& pair : {std::pair{&drill, &saw}, std::pair{&saw, &drill}})
            at(0, [pair] {
                const Hold first = pair.first->seize();
                wait_for(3);
                const Hold second = pair.second->seize();
            });
        CHECK(end() == 11);
        CHECK(result.deadlock.size() == 2);
    }

    TEST_CASE("waits for two timetables only if they meet") {
        for (const int cycle : {24, 25}) {
            Plant plant;
            Resource day{plant.sim, "day", 0, days()};
            Resource night{plant.sim, "night", 0, {.shifts = {{{0, 1}, {5, 0}}, cycle}}};
            plant.at(1, [&] { const Holds both = seize_all({day, night}); });
            // The fifth night is from 100 to 105, and the fifth day begins at 104.
            CHECK(plant.end() == (cycle == 24 ? 1 : 104));
        }
    }

    TEST_CASE("goes on for a condition only if shifts or failures can make it true") {
        const auto end_with = [](const std::function<bool(Resource&, Resource&)>& condition) {
            Plant plant;
            Resource desk{plant.sim, "desk", 0, days()};
            Facility lathe{plant.sim, "lathe"};
            const Breakdowns jam{lathe, 5, 1};
            plant.at(1, [&] { wait_until([&] { return condition(desk, lathe); }); });
            return plant.end();
        };
        const Control orders{0};
        CHECK(end_with([](Resource& desk, Resource&) { return desk.capacity() > 0; }) == 8);
        CHECK(end_with([](Resource& desk, Resource& lathe) { return desk.free() + lathe.broken() == 2; }) == 11);
        CHECK(end_with([](Resource&, Resource& lathe) { return lathe.failures() == 3; }) == 17);
        CHECK(end_with([](Resource& desk, Resource&) { return desk.capacity() > 1; }) == 1);
        CHECK(end_with(
                  [&](Resource& desk, Resource& lathe) { return desk.free() > 0 && lathe.idle() && orders > 0; }) == 1);
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a holder that waits to be evicted") {
        Resource desk{sim, "desk", 0, days(Cut::evict)};
        at(0, [&] {
            const Hold hold = desk.seize();
            wait_until([&] { return hold.preempted(); });
        });
        CHECK(end() == 16);
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a waiter that will pass an evicted holder") {
        Resource crew{sim, "crew", 2, {.rules = Rules::automod(), .shifts = {{{6, 1}, {7, 2}}, 10, Cut::evict}}};
        at(0, [&] {
            const Hold hold = crew.seize(2);
            suspend();
        });
        job("A", crew, 1, 0.5);
        CHECK(run() == "A 6-6.5");
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a repair that holds up another machine") {
        Facility lathe{sim, "lathe"};
        const Breakdowns jam{lathe, 1000, 1};
        Facility power{sim, "power"};
        const Breakdowns cut{power, 6, [&] {
                                 const Outage dark{lathe};
                                 wait_for(3);
                             }};
        job("A", lathe, 0, 10);
        CHECK(run() == "A 0-13");
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a repair whose hook frees another machine") {
        Facility lathe{sim, "lathe"};
        Facility power{
            sim,
            "power",
            {.on_failure = [&] { lathe.set_capacity(0, Cut::evict); }, .on_repair = [&] { lathe.set_capacity(1); }}};
        const Breakdowns cut{power, 6, 3};
        job("A", lathe, 0, 10);
        CHECK(run() == "A 0-13");
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a failure that frees a unit by evicting a hold of two") {
        Resource cranes{sim, "cranes", 2};
        const Breakdowns jam{cranes, 7, 3, {.units = 1}};
        at(0, [&] {
            const Hold both = cranes.seize(2);
            suspend();
        });
        at(1, [&] { wait_until([&] { return cranes.free() > 0; }), note("free"); });
        CHECK(run() == "free 7");
    }

    TEST_CASE_FIXTURE(Plant, "goes on for a repair after which a dropped hold leaves the machine free") {
        Facility lathe{sim, "lathe", {.preempted = Preempted::drop}};
        const Breakdowns jam{lathe, 7, 3};
        at(0, [&] {
            const Hold hold = lathe.seize();
            suspend();
        });
        at(1, [&] { wait_until([&] { return lathe.free() > 0; }), note("free"); });
        CHECK(run() == "free 10");
    }

    TEST_CASE("ends with the repair that was under way, wherever it is paused") {
        for (const int pause : {1, 13, 20}) {
            Bench bench;
            Facility lathe{bench.sim, "lathe"};
            Facility drill{bench.sim, "drill"};
            const Breakdowns early{lathe, 5, [] { wait_for(20); }};
            const Breakdowns late{drill, 12, [] { wait_for(100); }};
            bench.at(10, [] { suspend(); });
            bench.sim.step_until(pause);
            CHECK(bench.sim.run().end_time == 25);
        }
    }

    TEST_CASE("may leave its breakdowns behind") {
        auto bench = std::make_unique<Bench>();
        Facility lathe{bench->sim, "lathe"};
        const Breakdowns blunt{lathe, 100, 1, {.wear = Wear::busy}};
        const Breakdowns worn{lathe, 200, 1, {.wear = Wear::busy}};
        bench->job("A", lathe, 0, 10);
        CHECK(bench->run() == "A 0-10");
        bench.reset();
    }

    TEST_CASE_FIXTURE(Plant, "is an error if a wait that cannot be judged lasts for ever") {
        Facility lathe{sim, "lathe"};
        const Breakdowns jam{lathe, 5, 1};
        watch("never", [&] { return lathe.failures() < 0; });
        check_contains(error_of([&] { run(); }), "end the run with .until");
    }

    TEST_CASE("is not prolonged by its warm-up") {
        Bench bench{{.warmup = 10}};
        bench.at(4, [] {});
        bench.run();
        CHECK(bench.result.end_time == 4);
    }
}
