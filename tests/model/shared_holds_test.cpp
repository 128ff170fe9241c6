#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Its beds are out from 2 to 5.
struct Ward : Bench {
    Ward() {
        at(2, [this] {
            const Outage flood{beds};
            wait_for(3);
        });
    }
    void admit(const char* patient) {
        at(0, [this, patient] {
            taken.push_back(beds.seize());
            wait_for(10), note(patient);
        });
    }

    Resource beds{sim, "beds", 2};
    std::vector<Hold> taken;
};

}  // namespace

TEST_SUITE("a hold in a container") {
    TEST_CASE_FIXTURE(Ward, "may be destroyed by another puck if its preemption stopped the right one") {
        admit("A");
        at(20, [&] { taken.clear(); });
        CHECK(run() == "A 13");
    }

    TEST_CASE_FIXTURE(Ward, "stays with its puck when another swaps it") {
        admit("A"), admit("B");
        at(1, [&] {
            std::swap(taken[0], taken[1]);
            wait_for(5), note("clerk");
        });
        at(20, [&] { CHECK(beds.in_use() == 2); });
        const std::string order = run();
        CHECK((order == "clerk 6, A 13, B 13" || order == "clerk 6, B 13, A 13"));
    }

    TEST_CASE_FIXTURE(Ward, "may be kept by one puck and handed to another") {
        at(0, [&] {
            taken.push_back(beds.seize());
            const Puck child = spawn("child", [&] { wait_for(10), note("child"); });
            taken[0].hand_to(child);
            child.join();
            taken.clear();
        });
        CHECK(run() == "child 13");
    }

    TEST_CASE_FIXTURE(Ward, "is an error if it was preempted after its puck had finished") {
        at(0, [&] { taken.push_back(beds.seize()); });
        at(0, [&] { wait_for(10), taken.clear(); });
        check_contains(error_of([&] { run(); }), "call hold.hand_to(puck)");
    }
}

TEST_CASE("a hold that is put away never goes back to a puck of an earlier simulation") {
    // The rounds are alike up to the last move, and the first leaves a loan that the second must not find.
    for (const bool changes_hands : {true, false}) {
        Bench bench;
        Facility bed{bench.sim, "bed"};
        std::vector<Hold> shelf;
        shelf.reserve(2);
        Puck owner;
        bench.at(0, [&] { owner = this_puck(), shelf.push_back(bed.seize()), wait_for(2); });
        bench.at(1, [&] {
            if (changes_hands) {
                Hold borrowed = std::move(shelf[0]);
                shelf.push_back(std::move(borrowed));
            } else {
                shelf.push_back(std::move(shelf[0]));
            }
            CHECK(bed.owner() == owner);
            shelf.clear();
        });
        bench.run();
    }
}
