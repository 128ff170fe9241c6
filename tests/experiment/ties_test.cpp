#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <sstream>

#include "models.hpp"

using namespace pucksim;
using namespace pucksim::test;

namespace {

TieCheck check_of(const std::function<void(Simulation&)>& function, const std::vector<std::string>& metrics = {},
                  std::uint64_t replications = 1) {
    const Model model{"m", "", function};
    return check_ties(model, run_study(model, {.replications = replications, .until = 100, .check_repeats = false}),
                      metrics);
}

/// The time and the contenders.
std::string tie_of(const TieCheck& check) {
    REQUIRE(check.first_tie);
    std::string text = to_string(check.first_tie->time);
    for (const TieCheck::Contender& contender : check.first_tie->contenders) text += ", " + contender.name;
    return text;
}

/// Two callbacks at the same time. The one that runs later decides the result.
void contest(Simulation& sim, Time time, const std::string& output) {
    for (const double value : {1, 2}) sim.schedule_at(time, [&sim, output, value] { sim.output(output, value); });
}

}  // namespace

TEST_CASE("shuffling ties finds the results that depend on their order, and only those") {
    struct Race {
        int priority = 0;
    };
    const auto race = [](Simulation& sim, const Race& parameters) {
        Facility machine{sim, "machine"};
        const auto job = [&](double length) {
            auto hold = machine.seize();
            wait_for(length);
            if (length == 1) sim.output("short_done", now());
        };
        sim.spawn({.name = "short", .priority = parameters.priority}, job, 1);
        sim.spawn("long", job, 9);
        sim.run();
    };
    const Model model{"race", "", race, {{"priority", &Race::priority, ""}}};

    std::map<std::string, double> shuffled;
    for (const TieCheck::Change& found : check_ties(model, run_study(model, {})).changes)
        shuffled[found.metric] = found.shuffled_value;
    CHECK(shuffled.at("short_done") == 10);
    CHECK_FALSE(shuffled.contains("end_time"));
    CHECK_FALSE(shuffled.contains("machine.utilisation"));
    CHECK(check_ties(model, run_study(model, {.sweeps = {{"priority", {-1, 1}}}})).changes.empty());
    CHECK(check_ties(station_model(), run_study(station_model(), {.replications = 3, .until = 200})).changes.empty());
}

TEST_CASE("ties are checked only against replications of the same model") {
    CHECK_THROWS_AS(check_ties(station_model(), run_batches(station_model(), {.until = 10}, 2)), StudyError);
    CHECK_THROWS_AS(check_ties(station_model(), run_study(noise_model(), {})), StudyError);
}

TEST_CASE("the tie that matters is named, among many that do not") {
    const auto model = [](Simulation& sim) {
        for (int i = 0; i < 3; ++i)
            sim.spawn("ticker", [] {
                for (;;) wait_for(1);
            });
        const auto runner = [&](double start) {
            wait_for(start);
            sim.output("line", __LINE__ + 1);
            wait_until(Time{40.5});
            sim.output("last", start);
        };
        sim.spawn("hare", runner, 1.25);
        sim.spawn("tortoise", runner, 2.25);
        sim.run();
    };
    const long line = std::lround(run_study({"m", "", model}, {.until = 100}).estimate("line").mean);
    const TieCheck check = check_of(model);
    CHECK(tie_of(check) == "40.5, hare#4, tortoise#5");
    std::ostringstream text;
    text << check;
    CHECK(text.str().starts_with(fmt::format(
        "The first tie that matters is at time 40.5, in replication 1 of scenario 'base'. A result changes if\n"
        "  tortoise#5 (ties_test.cpp:{0})\ngoes ahead of\n  hare#4 (ties_test.cpp:{0})\n",
        line)));
}

TEST_CASE("outputs that change come before the metrics of elements") {
    const TieCheck check = check_of([](Simulation& sim) {
        Level level{sim, "a level", 0};
        for (const double value : {1, 2}) sim.schedule_at(1, [&, value] { level.set(value), sim.output("z", value); });
        sim.run();
    });
    REQUIRE(check.changes.size() > 1);
    CHECK(check.changes[0].metric == "z");
}

TEST_CASE("a long list of changes is cut") {
    std::ostringstream text;
    text << TieCheck{std::vector<TieCheck::Change>(100, {"base", "x", 1, 1, 2}), TieCheck::Tie{"base", 1, 0, {}}};
    CHECK(text.str().ends_with("\n... and 80 more. --metric chooses which to list.\n"));
    CHECK(std::ranges::count(text.str(), '\n') == 25);
}

TEST_CASE("the earliest of several ties is named, of those that change the chosen metrics") {
    for (int first = 1; first <= 30; ++first) {
        const auto model = [](Simulation& sim) {
            for (int time = 1; time <= 40; ++time) contest(sim, time, "at " + std::to_string(time));
            sim.run();
        };
        std::vector<std::string> metrics;
        for (int time = first; time <= 40; ++time) metrics.push_back("at " + std::to_string(time));
        CHECK(tie_of(check_of(model, metrics)) == std::to_string(first) + ", a callback, a callback");
    }
}

TEST_CASE("a tie is found in a late replication") {
    const auto model = [](Simulation& sim) {
        if (sim.options().replication > 25) contest(sim, 7, "x");
        sim.run();
    };
    const TieCheck check = check_of(model, {}, 60);
    CHECK(tie_of(check) == "7, a callback, a callback");
    CHECK(check.first_tie->replication > 25);
}

TEST_CASE("a tie between two sources names what they make") {
    const auto model = [](Simulation& sim) {
        const Source cars{sim, "car", 30, [&] { sim.output("last", 1); }, {.count = 1}};
        const Source vans{sim, "van", 30, [&] { sim.output("last", 2); }, {.count = 1}};
        sim.run();
    };
    CHECK(tie_of(check_of(model)) == "30, a new car, a new van");
}

TEST_CASE("a failure or an output that comes only with another order is a change") {
    for (const std::string metric : {"failed", "overtaken"}) {
        const TieCheck check = check_of([&](Simulation& sim) {
            bool ready = false;
            sim.schedule(3, [&] { ready = true; });
            sim.schedule(3, [&] {
                if (!ready && metric == "failed") throw std::runtime_error("too soon");
                if (!ready) sim.output(metric, 1);
            });
            sim.run();
        });
        REQUIRE(check.changes.size() == 1);
        CHECK(check.changes[0].metric == metric);
        CHECK(tie_of(check) == "3, a callback, a callback");
    }
}

TEST_CASE("no tie is blamed for a model that does not repeat itself") {
    std::atomic<int> runs = 0;
    const TieCheck check = check_of([&](Simulation& sim) {
        sim.output("runs", ++runs);
        sim.run();
    });
    CHECK(check.changes.size() == 1);
    CHECK_FALSE(check.first_tie);
}
