#include <doctest/doctest.h>
#include <fmt/format.h>

#include <sstream>

#include <pucksim/pucksim.hpp>

using namespace pucksim;

TEST_CASE("a description follows the puck's locals, and a later one hides it") {
    Simulation sim;
    const Puck lot = sim.spawn("lot", [] {
        int step = 1;
        const PuckDescription about{[&] { return fmt::format("step {} at {}", step, double{now()}); }};
        wait_for(2), ++step, wait_for(2);
        {
            const PuckDescription rework{"in\nrework"};
            wait_for(2);
        }
        suspend();
    });
    CHECK(lot.description().empty());
    for (const auto& [time, words] : {std::pair{1, "step 1 at 1"}, {3, "step 2 at 3"}, {5, "in\\nrework"}}) {
        sim.step_until(time);
        CHECK(lot.description() == words);
    }
    std::ostringstream report;
    report << sim.run();
    CHECK(report.str().find("lot#1 (step 2 at 6) waits for reactivation") != std::string::npos);
    CHECK(lot.description().empty());
}

TEST_CASE("a description may outlive its simulation") {
    std::optional<PuckDescription> about;
    Simulation sim{{.until = 1}};
    const Puck lot = sim.spawn("lot", [&] { about.emplace("kept"), suspend(); });
    sim.step();
    CHECK(lot.description() == "kept");
    sim.run();
}

TEST_CASE("an error has the description, which cannot change the model") {
    Simulation sim;
    Control stock{1};
    sim.spawn("lot", [&] {
        {
            const PuckDescription meddling{[&] { return std::to_string(--stock); }};
            CHECK(this_puck().description().find("a write is not allowed") != std::string::npos);
        }
        const PuckDescription about{"due on day 40"};
        wait_for(-1);
    });
    CHECK_THROWS_WITH(sim.run(), doctest::Contains{"lot#1 (due on day 40) at time 0"});
    CHECK(stock == 1);
}
