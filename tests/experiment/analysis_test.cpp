#include <doctest/doctest.h>

#include "models.hpp"

using namespace pucksim;
using namespace pucksim::test;
using detail::parse_precision;
using doctest::Approx;

TEST_CASE("an interval is Student's") {
    // The tables give t = 2.776 for 4 degrees of freedom at 95%, and 4.604 at 99%.
    const std::vector<double> values{1, 2, std::nan(""), 3, 4, 5};
    const Estimate estimate = estimate_mean(values);
    CHECK(estimate.count == 5);
    CHECK(estimate.mean == 3);
    CHECK(estimate.half_width == Approx(2.776 * std::sqrt(0.5)).epsilon(2e-4));
    CHECK(estimate_mean(values, 0.99).half_width == Approx(4.604 * std::sqrt(0.5)).epsilon(2e-4));
    CHECK(std::isnan(estimate_mean(std::vector{1.0}).half_width));
    CHECK(std::isnan(estimate_mean({}).mean));
}

TEST_CASE("skewness is the third standard moment") {
    // The skewness of a coin with p = 1/4 is (1 - 2p) / sqrt(p (1 - p)).
    CHECK(skewness(std::vector<double>{0, 0, std::nan(""), 0, 1}) == Approx(0.5 / std::sqrt(3.0 / 16)));
    CHECK(skewness(std::vector{2.0, 2.0}) == 0);
}

TEST_CASE("95% intervals cover a known mean about 95% of the time" * doctest::test_suite("coverage")) {
    // Out of 1,000 trials, the count is binomial with a deviation of 6.9.
    int covered = 0;
    for (std::uint64_t seed = 1; seed <= 1000; ++seed)
        covered +=
            run_study(noise_model(), {.seed = seed, .replications = 5, .jobs = 1}).estimate("x").covers(0) ? 1 : 0;
    CHECK(covered >= 929);
    CHECK(covered <= 971);
}

TEST_CASE("intervals from replications cover the mean queue of M/M/1" * doctest::test_suite("coverage")) {
    // At a load of 0.5 the mean queue of M/M/1 is 0.25 / 0.5. Out of 100 trials, the count has a deviation of 2.2.
    int covered = 0;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        const Study many{.seed = seed, .replications = 10, .warmup = 30, .until = 630, .jobs = 1};
        covered += run_study(station_model(), many).estimate("servers.mean_queue").covers(0.5) ? 1 : 0;
    }
    CHECK(covered >= 87);
}

TEST_CASE("batches divide a run without changing it") {
    const Study study{.warmup = 50, .until = 1050};
    const Replication whole = run_study(station_model(), study).scenarios[0].replications[0];
    const StudyResult batches = run_batches(station_model(), study, 8);
    CHECK(batches.scenarios[0].replications.back().fingerprint == whole.fingerprint);
    CHECK(batches.estimate("servers.mean_queue").count == 8);
    CHECK(batches.estimate("servers.mean_queue").mean == Approx(whole["servers.mean_queue"]));
    CHECK(8 * batches.estimate("customer.arrivals").mean == Approx(whole["customer.arrivals"]));
    CHECK_THROWS_AS(run_batches(station_model(), {}, 8), StudyError);
}

TEST_CASE("an interval that batches cannot give is withheld with the reason, and rules no scenario out") {
    const Study study{.until = 20'000, .sweeps = {{"load", {0.3, 0.6, 1.2}}}};
    const StudyResult result = run_batches(station_model(), study, 10);
    const char* queue = "servers.mean_queue";
    const Estimate overloaded = result.estimate(queue, "load=1.2");
    CHECK(std::isnan(overloaded.half_width));
    CHECK(overloaded.withheld.starts_with("it was still rising"));
    CHECK(result.difference(queue, "load=0.3", "load=1.2").withheld == overloaded.withheld);
    CHECK(result.difference(queue, "load=0.6", "load=0.3").covers(0.36 / 0.4 - 0.09 / 0.7));
    CHECK(could_be_best(result, queue, Best::lowest) == std::vector<std::string>{"load=0.3", "load=1.2"});

    const std::string reason = "The interval of servers.mean_queue in scenario 'load=1.2' is withheld: it was still";
    CHECK(study_table(result, {queue}).find(reason) != std::string::npos);
    CHECK(detail::ranking_text(result, queue, Best::lowest).find(reason) != std::string::npos);
    CHECK(run_batches(station_model(), study, 4).estimate(queue).withheld.starts_with("fewer than 5 batches"));
}

TEST_CASE("common random numbers cancel in a paired difference") {
    const StudyResult result = run_study(noise_model(), {.replications = 20, .sweeps = {{"mean", {0, 0.01}}}});
    const Estimate difference = result.difference("x", "mean=0.01", "mean=0");
    CHECK(result.estimate("x").half_width > 0.2);
    CHECK(difference.mean == Approx(0.01));
    CHECK(difference.half_width < 1e-12);
}

TEST_CASE("the best scenario is kept as often as promised, however many are compared" *
          doctest::test_suite("coverage")) {
    // Near ties are the worst case. Uncorrected comparisons would lose the best of ten about a quarter of the time.
    int kept = 0;
    for (std::uint64_t seed = 1; seed <= 300; ++seed) {
        const Study study{.seed = seed,
                          .replications = 6,
                          .scenarios = {{"base", {{"own-noise", 1}}}},
                          .sweeps = {parse_sweep("mean=0..0.009:0.001")},
                          .jobs = 1};
        kept += could_be_best(run_study(noise_model(), study), "x", Best::lowest).front() == "mean=0" ? 1 : 0;
    }
    CHECK(kept >= 276);

    // Scenarios that are far behind are ruled out, and two that are level are nearly always both kept.
    int both_kept = 0;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        const Study study{.seed = seed,
                          .replications = 30,
                          .scenarios = {{"base", {{"own-noise", 1}}}},
                          .sweeps = {{"mean", {0, 5, 10, 10.001}}},
                          .jobs = 1};
        const StudyResult apart = run_study(noise_model(), study);
        CHECK(could_be_best(apart, "x", Best::lowest) == std::vector<std::string>{"mean=0"});
        both_kept +=
            could_be_best(apart, "x", Best::highest) == std::vector<std::string>{"mean=10", "mean=10.001"} ? 1 : 0;
    }
    CHECK(both_kept >= 91);
}

TEST_CASE("replications are added until the precision is reached") {
    // With a deviation of 1, a half-width of 0.05 needs (1.96 / 0.05)^2 = 1,537 runs.
    Study study{.precision = {parse_precision("x=0.05")}, .jobs = 1};
    const StudyResult result = run_study(noise_model(), study);
    CHECK(result.precise_enough());
    CHECK(result.estimate("x").half_width <= 0.05);
    CHECK(static_cast<double>(result.study.replications) == Approx(1537).epsilon(0.2));
    study.jobs = 3;
    CHECK(run_study(noise_model(), study).fingerprint() == result.fingerprint());

    study = {.scenarios = {{"base", {{"mean", 10}}}}, .precision = {parse_precision("x=1%")}};
    CHECK(static_cast<double>(run_study(noise_model(), study).study.replications) == Approx(384).epsilon(0.3));
    study.most_replications = 50;
    CHECK(warnings(run_study(noise_model(), study)).at(0) == "The precision was not reached in 50 replications.");
}

TEST_CASE("a precision is not sought in a scenario that lacks the metric") {
    const auto sometimes = [](Simulation& sim, const Noise& parameters) {
        parameters.mean > 0 ? noise(sim, parameters) : void(sim.run());
    };
    const Model model{"m", "", sometimes, {{"mean", &Noise::mean, ""}}};
    const StudyResult result = run_study(model, {.sweeps = {{"mean", {0, 1}}}, .precision = {{"x", 5}}});
    CHECK(result.study.replications == 30);
    CHECK(warnings(result) ==
          std::vector<std::string>{"No run in scenario 'mean=0' has x, so its precision was not sought there."});
}

TEST_CASE("MSER-5 cuts off a transient, and tells a series that keeps rising or falling") {
    Generator noise{1, 1, "mser"};
    std::vector<double> transient;
    std::vector<double> rising;
    for (int i = 0; i < 500; ++i) {
        transient.push_back((i < 60 ? 0 : 10) + noise.uniform());
        rising.push_back(i + noise.uniform());
    }
    CHECK(mser5(transient).settles);
    CHECK(mser5(transient).count >= 60);
    CHECK(mser5(transient).count <= 120);
    CHECK_FALSE(mser5(rising).settles);
    const std::vector<double> falling(rising.rbegin(), rising.rend());
    CHECK_FALSE(mser5(falling).settles);
}

TEST_CASE("a study warns of pucks that are never served, but not of an idle server") {
    const Model shop{"m", "", [](Simulation& sim) {
                         Resource till{sim, "till", 1, {.shifts = {.changes = {{5, 0}}}}};
                         Buffer<int> orders{sim, "orders"};
                         sim.spawn("packer", [&] { static_cast<void>(orders.get()); });
                         sim.spawn("shopper", [&] {
                             wait_for(2.0 * static_cast<double>(sim.options().replication));
                             const Hold turn = till.seize();
                         });
                         sim.run();
                     }};
    CHECK(warnings(run_study(shop, {.replications = 2})).empty());
    CHECK(warnings(run_study(shop, {.replications = 4})).at(0).starts_with("2 runs ended with pucks that could never"));
}

namespace {

/// 200 jobs of length 1 are waiting at the start, so the queue is gone at 200. From then on, one puck repeats `step`.
Model backlog_then(const std::function<void(Facility&)>& step) {
    return {"m", "", [step](Simulation& sim) {
                Facility server{sim, "server"};
                for (int i = 0; i < 200; ++i)
                    sim.spawn("job", [&] {
                        auto hold = server.seize();
                        wait_for(1);
                    });
                sim.spawn("later", [&] {
                    for (wait_for(200); step; wait_for(5)) step(server);
                });
                sim.run();
            }};
}

}  // namespace

TEST_CASE("a terminating model is advised to have no warm-up") {
    for (const auto& [model, until] :
         {std::pair{backlog_then({}), 1000.0}, {backlog_then({}), 250.0}, {backlog_then([](Facility&) {}), 1000.0}}) {
        const WarmupAdvice advice = suggest_warmup(model, {.until = until});
        CHECK(advice.warmup == 0);
        CHECK((std::ostringstream{} << advice).str() ==
              "Scenario 'base' is terminating: nothing changes after time 200. It has no steady state, so use no "
              "warm-up.\n");
    }
}

TEST_CASE("a warm-up is suggested, and an overloaded queue is said never to settle") {
    const Model backlog = backlog_then([](Facility& server) {
        auto hold = server.seize();
        wait_for(5);
    });
    CHECK(suggest_warmup(backlog, {.until = 1000}).warmup == 200);

    const Study study{.replications = 5, .until = 2000, .sweeps = {{"load", {0.7, 1.2}}}};
    for (const WarmupAdvice::Series& series : suggest_warmup(station_model(), study).series)
        CHECK(series.settles == !(series.scenario == "load=1.2" && series.metric == "servers.mean_queue"));
    const std::vector<std::string> found = warnings(run_study(station_model(), study));
    REQUIRE(found.size() == 1);
    CHECK(found[0].starts_with("The line for 'servers' was still growing at the end in scenario 'load=1.2'"));
}
