#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

struct Ward : Bench {
    using Bench::Bench;

    void tick_until(int end) {
        sim.spawn("clock", [end] {
            while (now() < end) wait_for(1);
        });
    }
    std::string error() {
        return error_of([this] { run(); });
    }

    Control<int> beds{1};
    bool cleaned = false;
};

}  // namespace

TEST_SUITE("a condition that a plain variable makes true") {
    TEST_CASE_FIXTURE(Ward, "is an error before a Control wakes it late") {
        watch("patient", [&] { return beds > 0 && cleaned; });
        sim.schedule(10, [&] { cleaned = true; });
        sim.schedule(50, [&] { ++beds; });
        const std::string message = error();
        check_contains(message, "actor#1 at time 10");
        check_contains(message, "plain variable");
    }

    TEST_CASE("is found late in a long run, in any replication") {
        for (const std::uint64_t replication : {1U, 2U}) {
            Ward ward{{.replication = replication}};
            ward.tick_until(100'000);
            ward.watch("patient", [&] { return ward.beds > 0 && ward.cleaned; });
            ward.sim.schedule(90'000, [&] { ward.cleaned = true; });
            ward.sim.schedule(92'000, [&] { ++ward.beds; });
            check_contains(ward.error(), "plain variable");
        }
    }

    TEST_CASE("is found at the end, however the run ends") {
        for (const bool stops : {false, true}) {
            Ward ward{{.replication = 2, .until = 50'002}};
            ward.tick_until(60'000);
            ward.watch("patient", [&] { return ward.beds > 0 && ward.cleaned; });
            ward.sim.schedule(50'000, [&] { ward.cleaned = true; });
            if (stops) ward.sim.schedule(50'001, [&] { ward.sim.stop(); });
            check_contains(ward.error(), "plain variable");
        }
    }

    TEST_CASE_FIXTURE(Ward, "is found when all that it read was the clock") {
        watch("patient", [&] { return reached(5) && cleaned; });
        sim.schedule(10, [&] { cleaned = true; });
        check_contains(error(), "at time 10");
    }

    TEST_CASE_FIXTURE(Ward, "is found beside a level with a rate") {
        const RateLevel tank{sim, "tank", {.rate = 1}};
        watch("valve", [&] { return tank >= 5 && cleaned; });
        sim.schedule(10, [&] { cleaned = true; });
        check_contains(error(), "at time 10");
    }

    TEST_CASE_FIXTURE(Ward, "is no fault if a Control changes in the same instant") {
        watch("patient", [&] { return beds > 0 && cleaned; });
        sim.schedule(10, [&] { cleaned = true; });
        sim.schedule(10, [&] { ++beds; }, {.priority = -1});
        CHECK(run() == "patient 10");
    }
}

TEST_CASE("a mean that time alone moves wakes nobody, and is no fault") {
    Ward ward;
    Facility desk{ward.sim, "desk"};
    ward.tick_until(30);
    ward.job("A", desk, 10, 15);
    ward.watch("busy", [&] { return desk.utilisation() > 0.5; });
    CHECK(ward.run() == "A 10-25, busy 25");
}

TEST_CASE("audits test a sleeping condition for fewer than 1 in 100 events of a long run") {
    Ward ward{{.replication = 2}};
    int tests = 0;
    ward.tick_until(100'000);
    ward.watch("never", [&] { return ++tests, ward.beds == 0; });
    ward.run();
    CHECK(tests > 100);
    CHECK(tests < 1000);
}

TEST_CASE("a condition follows a puck's priority and data") {
    Bench bench;
    const Puck lot = bench.at(0, [] { this_puck().set_data(0), wait_for(20); });
    bench.watch("urgent", [lot] { return lot.priority() > 0; });
    bench.watch("ready", [lot] { return lot.data<int>() > 0; });
    bench.sim.schedule(3, [lot] { lot.set_priority(1); });
    bench.sim.schedule(5, [lot] { lot.set_data(1); });
    CHECK(bench.run() == "urgent 3, ready 5");
}
