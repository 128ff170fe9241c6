// The check that a model repeats itself, in run_study.

#include <doctest/doctest.h>

#include <atomic>
#include <future>
#include <mutex>
#include <random>
#include <thread>

#include <pucksim/experiment/diagnostics.hpp>
#include <pucksim/platform/sandbox.hpp>

#include "models.hpp"

using namespace pucksim;

namespace {

Model giving(const std::function<double()>& value) {
    return {"m", "", [value](Simulation& sim) {
                sim.output("x", value());
                sim.run();
            }};
}

}  // namespace

TEST_CASE("a model with a memory fails its study" * doctest::skip(!detail::sandbox::is_complete())) {
    std::atomic<int> never_cleared = 0;
    const auto from_this_thread = [] {
        thread_local std::mt19937 generator;
        return static_cast<double>(generator());
    };
    for (const Model& model : {giving([&] { return ++never_cleared; }), giving(from_this_thread)}) {
        for (const Study& study : {Study{}, Study{.replications = 2, .jobs = 2}, Study{.replications = 40, .jobs = 1}})
            CHECK_THROWS_WITH_AS(run_study(model, study), doctest::Contains("x was"), NotRepeatable);
        CHECK(run_study(model, {.replications = 3, .check_repeats = false}).estimate("x").count == 3);
    }
}

TEST_CASE("threads that share a variable fail their study" * doctest::skip(!detail::sandbox::is_complete())) {
    std::atomic<int> shared = 0;
    std::atomic<int> begun = 0;
    const Model model = giving([&] {
        shared = 0;
        // The two real runs are made to overlap.
        for (++begun; begun < 2;) std::this_thread::yield();
        return ++shared;
    });
    CHECK_THROWS_WITH_AS(run_study(model, {.replications = 2, .jobs = 2}), doctest::Contains("threads share"),
                         NotRepeatable);
}

TEST_CASE("the check doubles nothing that the model or a hook does in memory") {
    std::mutex mutex;
    std::vector<std::uint64_t> seen;
    std::atomic<int> attached = 0;
    std::atomic<int> results = 0;
    const Model model{"m", "", [&](Simulation& sim) {
                          sim.run();
                          const std::lock_guard lock{mutex};
                          seen.push_back(sim.options().replication);
                      }};
    const auto attach = [&](Simulation& sim) {
        ++attached;
        sim.output("from the hook", 1);
        return nullptr;
    };
    run_study(model, {.replications = 4, .jobs = 2},
              {.attach = attach, .on_result = [&](const Result&) { ++results; }});
    std::sort(seen.begin(), seen.end());
    CHECK(seen == std::vector<std::uint64_t>{1, 2, 3, 4});
    CHECK(attached == 4);
    CHECK(results == 4);
}

TEST_CASE("runs come back whole, however many and however large") {
    const Model model{"m", "", [](Simulation& sim) {
                          const std::uint64_t number = sim.options().replication;
                          for (std::uint64_t i = 0; i < (number == 7 ? 40'000 : 1); ++i)
                              sim.output("x" + std::to_string(i), static_cast<double>(number + i));
                          sim.run();
                      }};
    const StudyResult result = run_study(model, {.replications = 5000, .jobs = 3, .check_repeats = false});
    CHECK(result.scenarios[0].replications[6]["x39999"] == 40'006);
    CHECK(result.estimate("x0").mean == doctest::Approx(2500.5));
    CHECK(result.estimate("x0").count == 5000);
}

TEST_CASE("a repeat that waits for a thread of the program is given up" *
          doctest::skip(!detail::sandbox::is_complete())) {
    std::promise<void> asked;
    std::promise<double> answer;
    const auto server = std::async(std::launch::async, [&] {
        asked.get_future().wait();
        answer.set_value(1);
    });
    const std::shared_future<double> result = answer.get_future();
    bool asks = false;
    const Model model = giving([&] { return asks ? result.get() : 1; });
    const StudyResult study = run_study(model, {.check_repeats = false});
    asks = true;
    CHECK_THROWS_WITH_AS(check_ties(model, study), doctest::Contains("waited for a thread"), StudyError);
    asked.set_value();
}
