#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_SUITE_BEGIN("preemption among several resources");

namespace {

struct Ward : Bench {
    Ward() {
        at(0, [this] {
            const Holds team = seize_all({doctor, nurse});
            wait_for(10);
            note("routine");
        });
    }
    Facility doctor{sim, "doctor"};
    Facility nurse{sim, "nurse"};
};

}  // namespace

TEST_CASE("a preemptor that waits for what its victim still holds is a deadlock, even while others run on") {
    Ward ward;
    const auto critical = [&] {
        const Hold doctor = ward.doctor.preempt();
        const Hold nurse = ward.nurse.seize();
    };
    ward.at(2, critical, 1);
    ward.at(100, [] {});
    const Result result = ward.sim.run_until(50);
    REQUIRE(result.deadlock.size() == 2);
    CHECK(result.deadlock[0].waiting_for == "facility 'doctor', which was taken from it");
    CHECK(result.deadlock[1].waiting_for == "facility 'nurse' (held by actor#1)");
}

TEST_CASE("preempt_all takes everything together, and evicts nobody until it can") {
    for (const int theatre_busy_until : {1, 5}) {
        Ward ward;
        Facility theatre{ward.sim, "theatre"};
        ward.job("surgeon", theatre, 0, theatre_busy_until, {.priority = 2});
        const auto critical = [&] {
            const Holds team = preempt_all({ward.doctor, ward.nurse, theatre});
            wait_for(3);
            ward.note("critical");
        };
        ward.at(2, critical, 1);
        CHECK(ward.run() == (theatre_busy_until == 1 ? "surgeon 0-1, critical 5, routine 13"
                                                     : "surgeon 0-5, critical 8, routine 13"));
        CHECK(ward.doctor.preemptions() == 1);
    }
}

TEST_CASE("units that a victim had beyond those needed go to the next waiter") {
    Bench b;
    Resource pool{b.sim, "pool", 3};
    b.job("big", pool, 0, 10, {.units = 3});
    b.at(
        1,
        [&] {
            const Holds held = preempt_all({pool});
            wait_for(4);
        },
        2);
    b.job("small", pool, 0.5, 2, {.units = 2, .priority = 1});
    CHECK(b.run() == "small 1-3, big 0-14");
}

TEST_CASE("a preemptor can run out of patience") {
    Bench b;
    Facility doctor{b.sim, "doctor"};
    b.job("senior", doctor, 0, 9, {.priority = 2});
    b.at(
        1, [&] { b.note(doctor.try_preempt_for(3).units() > 0 ? "served" : "left"); }, 1);
    CHECK(b.run() == "left 4, senior 0-9");
}

TEST_CASE("a cycle of shifts starts in the last shift of the cycle before") {
    Bench b;
    Resource night{b.sim, "night", 0, {.shifts = {{{6, 0}, {22, 1}}, 24}}};
    b.job("early", night, 1, 2);
    b.job("late", night, 7, 2);
    CHECK(b.run() == "early 1-3, late 22-24");
}

TEST_CASE("a deadlock is named on resources with shifts, unless a shift will bring another unit") {
    for (const int later_capacity : {1, 2}) {
        Bench b;
        Resource left{b.sim, "left", 1, {.shifts = {{{100, later_capacity}}}}};
        Facility right{b.sim, "right"};
        const auto take_both = [](Resource& first, Resource& second) {
            const Hold one = first.seize();
            wait_for(1);
            const Hold two = second.seize();
        };
        b.at(0, [&] { take_both(left, right); });
        b.at(0, [&] { take_both(right, left); });
        b.at(90, [] {});
        CHECK(b.sim.run_until(50).deadlock.size() == (later_capacity == 1 ? 2 : 0));
    }
}
