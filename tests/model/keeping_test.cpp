#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

struct Clinic : Bench {
    explicit Clinic(Rules rules = {})
        : doctor(sim, "doctor", {.rules = rules}), nurse(sim, "nurse", {.rules = rules}) {}

    void urgent_case(Time arrival, int priority = 9, Time patience = Time::never()) {
        const auto body = [this, patience] {
            const Holds both = try_seize_all_for(patience, {doctor, nurse});
            note(both ? "urgent" : "urgent leaves");
        };
        at(arrival, body, priority);
    }
    /// The doctor comes free at 10, 20 and so on, and the nurse at 15, 25 and so on.
    void routine_work(const std::function<void(double)>& work = [](double length) { wait_for(length); }) {
        for (int i = 0; i < 20; ++i)
            for (Facility* staff : {&nurse, &doctor})
                at(0, [this, staff, work, length = i == 0 && staff == &nurse ? 15 : 10] {
                    const Hold bed = beds.seize();
                    const Hold hold = staff->seize();
                    work(length);
                });
    }

    Resource beds{sim, "beds", 100};
    Facility doctor;
    Facility nurse;
};

}  // namespace

TEST_SUITE("units are kept for an urgent seize_all") {
    TEST_CASE("under every preset, also from those who hold something else") {
        for (const Rules rules :
             {Rules::arena(), Rules::simio(), Rules::extendsim(), Rules::promodel(), Rules::slx()}) {
            Clinic clinic{rules};
            clinic.routine_work();
            clinic.urgent_case(1);
            CHECK(clinic.run() == "urgent 15");
        }
    }

    TEST_CASE_FIXTURE(Clinic, "while the holders wait for what is on its way") {
        routine_work([](double length) { spawn("helper", [length] { wait_for(length); }).join(); });
        urgent_case(1);
        CHECK(run() == "urgent 15");
    }

    TEST_CASE_FIXTURE(Clinic, "but not from its equals") {
        job("A", doctor, 0, 10);
        urgent_case(1, 0);
        job("B", nurse, 2, 3);
        CHECK(run() == "B 2-5, A 0-10, urgent 10");
    }

    TEST_CASE_FIXTURE(Clinic, "until it gives up") {
        job("A", doctor, 0, 10);
        urgent_case(1, 9, 4);
        job("B", nurse, 2, 3);
        CHECK(run() == "urgent leaves 5, B 5-8, A 0-10");
    }

    TEST_CASE_FIXTURE(Clinic, "but not while what it lacks is off shift") {
        doctor.set_available(false);
        sim.schedule(50, [&] { doctor.set_available(true); });
        urgent_case(1);
        job("B", nurse, 2, 3);
        CHECK(run() == "B 2-5, urgent 50");
    }

    TEST_CASE_FIXTURE(Clinic, "but not from the holder of what it lacks") {
        at(0, [&] {
            const Hold first = doctor.seize();
            wait_for(4);
            const Hold second = nurse.try_seize();
            wait_for(second ? 3 : 0);
        });
        urgent_case(1);
        CHECK(run() == "urgent 7");
    }

    TEST_CASE_FIXTURE(Clinic, "but not for a holder that only has a time-out") {
        Buffer<int> results{sim, "results"};
        at(0, [&] {
            const Hold hold = doctor.seize();
            CHECK(results.try_get_for(50).has_value());
        });
        urgent_case(1);
        at(2, [&] {
            const Hold hold = nurse.seize();
            wait_for(3), results.put(1);
        });
        CHECK(run() == "urgent 5");
    }

    TEST_CASE_FIXTURE(Clinic, "but not from a puck that is in that holder's way, however many others move") {
        Resource rooms{sim, "rooms", 2};
        at(0, [&] {
            const Hold room = rooms.seize();
            wait_for(100);
        });
        at(0, [&] {
            const Hold room = rooms.seize();
            wait_for(2);
            const Hold hold = nurse.seize();
            wait_for(1);
        });
        at(0, [&] {
            const Hold hold = doctor.seize();
            const Hold room = rooms.seize();
            wait_for(1);
        });
        urgent_case(1);
        CHECK(run() == "urgent 4");
    }

    TEST_CASE_FIXTURE(Clinic, "but not for a holder that polls") {
        bool tested = false;
        at(0, [&] {
            const Hold hold = doctor.seize();
            wait_until_polled([&] { return tested; });
        });
        urgent_case(1);
        at(2, [&] {
            const Hold hold = nurse.seize();
            note("test"), wait_for(3);
            tested = true;
        });
        CHECK(run() == "test 2, urgent 5");
    }

    TEST_CASE_FIXTURE(Clinic, "and given up as soon as that holder waits for what may depend on them") {
        Control tested{false};
        at(0, [&] {
            const Hold hold = doctor.seize();
            wait_for(4);
            wait_until([&] { return tested.get(); });
        });
        urgent_case(1);
        at(2, [&] {
            const Hold hold = nurse.seize();
            note("test"), wait_for(3);
            tested = true;
        });
        at(1000, [] {});
        CHECK(run() == "test 4, urgent 7");
    }
}
