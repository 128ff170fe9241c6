#include <doctest/doctest.h>

#include <numbers>
#include <sstream>

#include <pucksim/report/csv.hpp>
#include <pucksim/report/study_text.hpp>
#include <pucksim/search/sensitivity.hpp>

#include "problems.hpp"

using namespace pucksim;
using doctest::Approx;

namespace {

struct Shop {
    std::array<int, 3> staff{2, 2, 2};
    std::vector<double> x{0, 0, 0};
    Time opens = 0;
    std::string note;
};

Model shop(double (*cost)(const Shop&, Generator&), bool has_six_staff = false) {
    const auto run = [cost](Simulation& sim, const Shop& p) {
        Generator generator{sim.options().seed, sim.options().replication, "shop"};
        sim.run();
        sim.output("cost", cost(p, generator));
    };
    const auto rule = [=](const Shop& p) { return !has_six_staff || p.staff[0] + p.staff[1] + p.staff[2] == 6; };
    return {"shop",
            "",
            run,
            {{"staff", &Shop::staff, "", between(0, 6)},
             {"x", &Shop::x, ""},
             {"opens", &Shop::opens, ""},
             {"note", &Shop::note, ""},
             {"six staff", rule}},
            {.unit = 1min}};
}

double first_of_staff(const Shop& p, Generator&) { return p.staff[0]; }

Study quick(Study study) {
    study.unit = 1min;
    study.jobs = 1;
    study.check_repeats = false;
    return study;
}

}  // namespace

TEST_CASE("a search ends near optima that are known") {
    const std::vector<problems::Problem> all = problems::all();
    const auto named = [&](const char* name) { return *std::ranges::find(all, name, &problems::Problem::name); };
    // These two are published.
    CHECK(named("line").optimum == Approx(-5.7761).epsilon(1e-5));
    CHECK(named("stock").optimum == Approx(111.1265).epsilon(1e-6));
    for (const auto& [name, budget, gap] :
         {std::tuple{"stock", 200U, 0.01}, {"shelves", 400U, 0.01}, {"queues", 700U, 0.02}, {"rates", 1000U, 0.06}}) {
        const problems::Problem problem = named(name);
        const std::string title = name;
        CAPTURE(title);
        CHECK(problem.gap(problems::solve(problem, budget, 1).value()) < gap);
    }
}

TEST_CASE("a search keeps to the rules, takes times and text, and avoids what fails") {
    const auto cost = [](const Shop& p, Generator&) {
        if (p.staff[2] == 0) throw std::runtime_error("nobody locks up");
        return std::abs(double{p.opens} - 495) / 15 - 2 * p.staff[0] - p.staff[1] + (p.note == "b" ? 0 : 1);
    };
    const SearchResult found =
        run_search(shop(cost, true),
                   {{"staff[*]=0..6", "opens=7:00..10:00:15min", "note=a,b,c"}, "cost", Best::lowest, 300}, quick({}));
    CHECK(found.best == "staff=5,0,1 opens=495 note=b");
    CHECK(found.runs() <= 300);
    CHECK(found.progress.back().leader == found.best);
    for (const ScenarioResult& tried : found.tried.scenarios) {
        const std::string& staff = tried.scenario.values.at("staff").text;
        CHECK(staff[0] + staff[2] + staff[4] == 6 + 3 * '0');
    }
    CHECK_THROWS_WITH(run_search(shop(cost, true), {{"staff[0]=3..6"}, "cost"}, quick({})),
                      doctest::Contains("six staff"));
}

TEST_CASE("a search passes over undefined values, and never offers what it has ruled out") {
    // Three runs in ten have no value, whatever the candidate, and none has one below -5.
    const Model patchy = shop([](const Shop& p, Generator& generator) {
        const bool is_undefined = generator.uniform() < 0.3 || p.x[0] < -5;
        return is_undefined ? std::nan("") : std::pow(p.x[0] - 3, 2) + generator.uniform();
    });
    for (std::uint64_t seed = 1; seed <= 6; ++seed)
        CHECK(run_search(patchy, {{"x[0]=-10..10:1"}, "cost", Best::lowest, 100}, quick({.seed = seed})).best ==
              "x=3,0,0");

    const auto fails_early = [](Simulation& sim, const Shop&) {
        if (sim.options().replication > 1000) throw std::runtime_error("not in the last selection");
        sim.run();
        sim.output("cost", 1);
    };
    const SearchResult none = run_search({"shop", "", fails_early, {{"staff", &Shop::staff, ""}}},
                                         {{"staff[0]=1..3"}, "cost", Best::lowest, 50}, quick({}));
    CHECK(!none.best);
    CHECK(search_table(none).find("every finalist failed") != std::string::npos);
}

TEST_CASE("a search shows a limit of 5% on a chance with its usual budget") {
    const auto guarded = [](Simulation& sim, const Shop& p) {
        Generator luck{sim.options().seed, sim.options().replication, "luck"};
        sim.run();
        sim.output("cost", p.staff[0]);
        sim.output("risk", luck.uniform() < 0.1 / p.staff[0] ? 1 : 0);
    };
    const SearchResult found = run_search({"shop", "", guarded, {{"staff", &Shop::staff, ""}}},
                                          {{"staff[0]=1..100"}, "cost"}, quick({.require = {{"risk", "<=", 0.05}}}));
    REQUIRE(found.best);
    const double guards = found.finalists.estimate("cost", *found.best).mean;
    CHECK((guards >= 2 && guards <= 50));
    CHECK((found.runs() > 990 && found.runs() <= 1000));
}

TEST_CASE("a fixed total moves between ranges of different widths") {
    const auto yield = [](Simulation& sim, const Shop& p) {
        sim.run();
        sim.output("yield", std::sqrt(p.x[0]) + 2 * std::sqrt(p.x[1]) + 6 * std::sqrt(p.x[2]));
    };
    const auto adds_up = [](const Shop& p) { return std::abs(p.x[0] + p.x[1] + p.x[2] - 1) < 1e-9; };
    const SearchResult found =
        run_search({"shop", "", yield, {{"x", &Shop::x, ""}, {"all is shared", adds_up}}},
                   {{"x[0]=0..0.5", "x[1]=0..0.5", "x[2]=0..1"}, "yield", Best::highest, 150}, quick({}));
    // By Cauchy and Schwarz's inequality.
    CHECK(found.finalists.estimate("yield", found.best.value()).mean > 0.9995 * std::sqrt(1 + 4 + 36));
}

TEST_CASE("a list is one parameter, and a rule thins out a sweep") {
    const Model model = shop(first_of_staff, true);
    const StudyResult result =
        run_study(model, quick({.sweeps = {parse_sweep("staff[0]=0..6"), parse_sweep("staff[1]=0..6")}}));
    CHECK(result.scenarios.size() == 5);
    CHECK(warnings(result) ==
          std::vector<std::string>{"The sweep leaves out 44 combinations that break the model's rule: six staff."});
    CHECK_THROWS_WITH(run_study(model, quick({.sweeps = {parse_sweep("x=[1],[1,2]", model)},
                                              .samples = {{{"x[*]", Uniform{0, 1}}}}})),
                      doctest::Contains("its length differs"));
    CHECK(result["staff[0]=3 staff[1]=1"].scenario.values.at("staff") == std::array{3, 1, 2});
    CHECK(run_study(model, quick({.sweeps = {parse_sweep("staff=[1,2,3],[4 1 1]", model)}}))
              .estimate("cost", "staff=4,1,1")
              .mean == 4);
    for (const auto& [name, value, cause] : {std::tuple{"staff", "1,2", "3 values"},
                                             {"staff", "1,2,7", "staff[2] is '7'"},
                                             {"staff[3]", "1", "has 3 items"},
                                             {"staff", "1,1,1", "six staff"}}) {
        const Study study = quick({.scenarios = {{"odd", {{name, value}}}}});
        const doctest::Contains message{cause};
        CHECK_THROWS_WITH(run_study(model, study), message);
    }

    std::ostringstream table;
    write_wide_csv(table, model, run_study(model, quick({.scenarios = {{"a,b", {{"note", "=1+1"}, {"x", "-1.5"}}}}})));
    CHECK(table.str() ==
          "scenario,replication,error,staff[0],staff[1],staff[2],x[0],opens,note,cost,end_time,deadlock\n"
          "\"a,b\",1,,2,2,2,-1.5,0,'=1+1,2,0,0\n");
}

TEST_CASE("a limit that the mean just breaks is seldom said to be met") {
    const auto metrics = std::make_shared<const std::vector<MetricName>>(1, MetricName{"late"});
    const auto times_met = [&](const AnyDistribution& late, double limit) {
        Generator generator{1, 1, "late"};
        int met = 0;
        for (int trial = 0; trial < 400; ++trial) {
            StudyResult result{"", {.require = {{"late", "<=", limit}}}, std::vector<ScenarioResult>(3)};
            for (ScenarioResult& scenario : result.scenarios)
                for (std::uint64_t run = 1; run <= 60; ++run)
                    scenario.replications.push_back({run, 0, metrics, {late(generator)}});
            met += std::ranges::count(check_requirements(result), LimitVerdict::met) > 0 ? 1 : 0;
        }
        return met;
    };
    // At 5%, 400 trials have more than 30 such errors once in a hundred times.
    CHECK(times_met(Normal{1, 1}, 0.999) <= 30);
    CHECK(times_met(Exponential{1}, 0.999) <= 30);
    CHECK(times_met(Bernoulli{0.05}, 0.0499) <= 30);
    CHECK(times_met(Exponential{1}, 2) == 400);
}

TEST_CASE("an event that was never seen takes enough runs, whatever the other scenarios have") {
    const auto metrics = std::make_shared<const std::vector<MetricName>>(1, MetricName{"late"});
    for (const auto& [required, always] :
         {std::pair{MetricLimit{"late", "<=", 0.01}, 0.0}, {{"late", ">=", 0.99}, 1.0}})
        for (const double other : {0.0, 0.5, 1.0}) {
            // 0.99 to the power of 368 is the first to be below 2.5%.
            StudyResult result{"", {.require = {required}}, std::vector<ScenarioResult>(2)};
            result.scenarios[1].replications = {{1, 0, metrics, {0}}, {2, 0, metrics, {other}}};
            std::vector<Replication>& runs = result.scenarios[0].replications;
            while (runs.size() < 367) runs.push_back({runs.size() + 1, 0, metrics, {always}});
            CHECK(check_requirements(result).front() == LimitVerdict::undecided);
            CHECK(detail::requirements_text(result).find("it takes 368 runs") != std::string::npos);
            runs.push_back({368, 0, metrics, {always}});
            CHECK(check_requirements(result).front() == LimitVerdict::met);
        }
}

TEST_CASE("samples have the quantiles of their distribution") {
    const Model model = shop([](const Shop& p, Generator&) { return p.x[0]; });
    for (const char* text : {"Uniform(1, 3)", "UniformInteger(1, 6)", "Bernoulli(0.3)", "Exponential(2)",
                             "Normal(5, 2)", "Weibull(1.5, 2)", "Gamma(3, 2)", "Beta(2, 5, 1, 9)", "Lognormal(3, 1)",
                             "Triangular(1, 2, 6)", "Pert(1, 2, 6)", "Erlang(3, 2)"}) {
        const AnyDistribution distribution = AnyDistribution::parse(text);
        Generator generator{1, 1, "draws"};
        std::vector<double> draws(20'000);
        for (double& draw : draws) draw = distribution(generator);
        const Estimate drawn = estimate_mean(draws);
        const Estimate sampled = run_study(model, quick({.samples = {{{"x[0]", distribution}}}})).estimate("cost");
        CAPTURE(distribution.text());
        CHECK(std::abs(sampled.mean - drawn.mean) < 0.03 * drawn.deviation);
        CHECK(std::abs(sampled.deviation / drawn.deviation - 1) < 0.06);
    }
}

TEST_CASE("the shares of the variance are those of Ishigami's function") {
    const Model model = shop([](const Shop& p, Generator&) {
        return std::sin(p.x[0]) * (1 + 0.1 * std::pow(p.x[2], 4)) + 7 * std::pow(std::sin(p.x[1]), 2);
    });
    const std::map<std::string, double> shares{{"x[0]", 0.3139}, {"x[1]", 0.4424}, {"x[2]", 0}};
    int covered = 0;
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        // The function is symmetric about 3.5.
        const Study study = quick({.seed = seed,
                                   .require = {{"cost", "<=", 3.5}},
                                   .samples = {{{"x[*]", Uniform{-std::numbers::pi, std::numbers::pi}}}}});
        const ScenarioSensitivity found = analyse_sensitivity(model, run_study(model, study), {"cost"}).front();
        const auto count = [&](const BoundedFigure& figure, double truth) {
            covered += figure.low <= truth && truth <= figure.high ? 1 : 0;
        };
        for (const InputEffect& effect : found.metrics.front().effects) count(effect.share, shares.at(effect.input));
        count(found.metrics.front().p50, 3.5);
        count(found.chances_of_failing.front(), 0.5);
        CHECK(found.metrics.front().effects.back().input == "x[2]");
    }
    CHECK(covered >= 135);  // of 150
}

TEST_CASE("each sample has random numbers of its own") {
    const Model model = shop([](const Shop& p, Generator& generator) { return p.x[0] + Normal{0, 1}(generator); });
    const Study study = quick({.samples = {{{"x[0]", Normal{0, 1}}}, 1000, 2}});
    const MetricSpread spread = analyse_sensitivity(model, run_study(model, study), {"cost"}).front().metrics.front();
    // The mean of two runs adds a half to the input's variance of 1.
    CHECK(spread.estimate.count == 1000);
    CHECK(spread.effects.front().share.value == Approx(2.0 / 3).epsilon(0.03));
    CHECK(spread.p95.value == Approx(1.645 * std::sqrt(1.5)).epsilon(0.06));
}
