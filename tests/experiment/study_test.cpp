#include <doctest/doctest.h>

#include <sstream>

#include "models.hpp"

using namespace pucksim;
using namespace pucksim::test;
using detail::parse_time;

namespace {

std::string texts_of(const Sweep& sweep) {
    std::string all;
    for (const Value& value : sweep.values) all += value.text + ";";
    return all;
}

std::string refusal(const Study& study) {
    try {
        run_study(station_model(), study);
    } catch (const StudyError& error) {
        return error.what();
    }
    return "it ran";
}

Study with(const std::string& name, const Value& value) {
    return {.until = 1, .scenarios = {{"base", {{name, value}}}}};
}

std::string csv_of(const StudyResult& result) {
    std::ostringstream out;
    write_csv(out, result);
    return out.str();
}

}  // namespace

TEST_CASE("sweeps are lists and ranges") {
    CHECK(texts_of(parse_sweep("x=1, 2,5")) == "1;2;5;");
    CHECK(texts_of(parse_sweep("x=1..3,8")) == "1;2;3;8;");
    CHECK(texts_of(parse_sweep("x=0.1..0.5:0.1")) == "0.1;0.2;0.3;0.4;0.5;");
    CHECK(texts_of(parse_sweep("x=-0.3..0.3:0.3")) == "-0.3;0;0.3;");
    CHECK(texts_of(parse_sweep("fleet=../a.csv,b.csv")) == "../a.csv;b.csv;");
    for (const char* bad :
         {"x", "x=", "x=1,,2", "x=3..1", "x=1..2:0", "x=0.5..2", "x=1..", "x=1...5", "x=1..1e9", "x=1..inf"})
        CHECK_THROWS_AS(parse_sweep(bad), StudyError);
}

TEST_CASE("times are numbers, or have a unit if the study does") {
    CHECK(parse_time("480", {}) == 480);
    CHECK(parse_time("1e3", {}) == 1000);
    CHECK(parse_time("8h", 1min) == 480);
    CHECK(parse_time("90 S", 1min) == 1.5);
    CHECK(parse_time("2d", 1h) == 48);
    CHECK(parse_time("1h30min", 1min) == 90);
    CHECK(parse_time("1d 2h 30min", 1h) == 26.5);
    CHECK(parse_time("1e3s", 1s) == 1000);
    CHECK(parse_time("1:30", 1s) == 5400);
    CHECK(parse_time("36:00", 1h) == 36);
    CHECK_THROWS_AS(parse_time("8:00", {}), StudyError);
    for (const char* bad : {"1h30", "30min1h", "1h1h", "1h-5min", "1:3", "1:60", ":30", "-1:30", "1:30h", "inf", "",
                            "h", "-1", "8 hoots", "8m", "1e30", "nan", "1,5"})
        CHECK_THROWS_AS(parse_time(bad, 1min), StudyError);
    CHECK_THROWS_WITH(parse_time("8h", {}),
                      "the time '8h' has a unit, but the model declares none. Give a plain number");
}

TEST_CASE("a bad value is refused by name before anything runs") {
    CHECK(refusal(with("servers", 9)) == "servers is '9', but must be a whole number from 1 to 8");
    CHECK(refusal(with("servers", 1.5)) == "servers is '1.5', but must be a whole number from 1 to 8");
    CHECK(refusal(with("servers", "1.000")) == "servers is '1.000', but must be a whole number from 1 to 8");
    CHECK(refusal(with("load", 0)) == "load is '0', but must be a number above 0");
    CHECK(refusal(with("load", "inf")) == "load is 'inf', but must be a number above 0");
    CHECK(refusal(with("fails", "perhaps")) == "fails is 'perhaps', but must be true or false");
    CHECK(refusal(with("server", 2)) == "there is no parameter 'server'. Did you mean 'servers'?");
    CHECK(refusal({.sweeps = {{"servers", {1, 0}}}}) == "servers is '0', but must be a whole number from 1 to 8");
    CHECK(refusal({.sweeps = {{"servers", {1, 1}}}}) == "the scenario 'servers=1' comes twice");
    CHECK(refusal({.sweeps = {{"load", {1}}, {"LOAD", {2}}}}) ==
          "load is swept, so it cannot be given a value or another sweep as well");
    CHECK(refusal({.warmup = 5, .until = 5}) ==
          "the warm-up must end before the run does, but --warmup is 5 and --until is 5");
    CHECK(refusal({.replications = 200'000'000}) == "the study has more than 100,000,000 runs");
    CHECK(refusal(with("SERVERS", " 2.0")) == "it ran");
}

TEST_CASE("a parameter's declaration is checked too") {
    const Model twice{"m", "", station, {{"a-b", &Service::load, ""}, {"A_B", &Service::servers, ""}}};
    CHECK_THROWS_WITH(run_study(twice, {}), "the parameter 'A_B' is declared twice");
    const Model bad_default{"m", "", station, {{"load", &Service::load, "", at_least(1)}}};
    CHECK_THROWS_WITH(run_study(bad_default, {}), "the default of load is '0.5', but must be a number of at least 1");
    const Model unbounded{"m", "", station, {{"servers", &Service::servers, ""}}};
    CHECK_THROWS_WITH(run_study(unbounded, with("servers", "3000000000")),
                      "servers is '3000000000', but the model can hold only from -2147483648 to 2147483647");
}

TEST_CASE("scenarios and sweeps make a grid, and each run gets its values") {
    const Model echo{"echo",
                     "",
                     [](Simulation& sim, const Service& p) {
                         sim.output("code", 100 * p.servers + p.load + static_cast<double>(p.note.size()) * 1000);
                         sim.run();
                     },
                     {{"servers", &Service::servers, ""}, {"load", &Service::load, ""}, {"note", &Service::note, ""}}};
    const StudyResult result = run_study(echo, {.scenarios = {{"a", {{"note", "x"}}}, {"b", {{"note", "xy"}}}},
                                                .sweeps = {{"servers", {1, 2}}, {"load", {0.25, 7}}}});
    REQUIRE(result.scenarios.size() == 8);
    CHECK(result.scenarios[1].scenario.name == "a servers=1 load=7");
    CHECK(result.estimate("code", "a servers=1 load=7").mean == 1107);
    CHECK(result.estimate("code", "b servers=2 load=0.25").mean == 2200.25);
    CHECK_THROWS_WITH(result.estimate("cod"), "there is no metric 'cod'. Did you mean 'code'?");
}

TEST_CASE("results do not depend on the threads, and any replication or shard can be run alone") {
    Study study{.replications = 40, .until = 100, .sweeps = {{"servers", {1, 2}}}, .jobs = 1};
    const StudyResult whole = run_study(station_model(), study);
    for (const unsigned jobs : {2U, 7U}) {
        study.jobs = jobs;
        CHECK(csv_of(run_study(station_model(), study)) == csv_of(whole));
    }

    std::size_t runs = 0;
    for (const std::uint64_t index : {1U, 2U, 3U}) {
        study.shard = {index, 3};
        for (const ScenarioResult& part : run_study(station_model(), study).scenarios) {
            for (const Replication& run : part.replications) {
                ++runs;
                CHECK(run.fingerprint == whole[part.scenario.name].replications[run.number - 1].fingerprint);
            }
        }
    }
    CHECK(runs == 80);

    study.shard = {};
    study.only_replication = 37;
    const Replication alone = run_study(station_model(), study).scenarios[1].replications.at(0);
    CHECK(alone.fingerprint == whole.scenarios[1].replications[36].fingerprint);
    CHECK(alone.fingerprint != whole.scenarios[1].replications[35].fingerprint);
    CHECK(alone.fingerprint != whole.scenarios[0].replications[36].fingerprint);
}

TEST_CASE("a replication that throws is kept, and the others finish") {
    Study study = with("fails", true);
    study.replications = 7;
    const StudyResult result = run_study(station_model(), study);
    CHECK(result.failures() == 2);
    CHECK(result.scenarios[0].replications[5].error == "planted");
    CHECK(result.estimate("customer.arrivals").count == 5);
    CHECK(csv_of(result).find("\nbase,3,failed,1\nbase,4,") != std::string::npos);
    CHECK(warnings(result).at(0) == "2 runs failed. The figures leave them out, and so may be biased.");

    const auto error_of = [](void (*function)(Simulation&)) {
        return run_study({"m", "", function}, {}).scenarios[0].replications[0].error;
    };
    CHECK(error_of([](Simulation&) { throw 7; }) == "an exception of type int");
    CHECK(error_of([](Simulation&) {}) == "the model function returned without a finished run. It must call run()");
}

TEST_CASE("a metric that only some replications have is undefined in the others") {
    const Model varying{"m", "", [](Simulation& sim) {
                            const auto number = static_cast<double>(sim.options().replication);
                            if (sim.options().replication % 2 == 0) sim.output("even", number);
                            sim.output("all", number);
                            sim.run();
                        }};
    const StudyResult result = run_study(varying, {.replications = 5, .jobs = 1});
    CHECK(result.estimate("all").mean == 3);
    CHECK(result.estimate("even").count == 2);
    CHECK(result.estimate("even").mean == 3);
    CHECK(std::isnan(result.scenarios[0].replications[2]["even"]));
}

TEST_CASE("the CSV has full precision, and no name in it can be a formula") {
    const Model model{"m", "", [](Simulation& sim) {
                          sim.output("=1+1", 0.1 + 0.2);
                          sim.output("a,\"b\";@c", std::nan(""));
                          sim.run();
                      }};
    CHECK(csv_of(run_study(model, {.scenarios = {{"-2"}}})) ==
          "scenario,replication,metric,value\n"
          "'-2,1,'=1+1,0.30000000000000004\n"
          "'-2,1,\"a,\"\"b\"\";'@c\",\n"
          "'-2,1,end_time,0\n"
          "'-2,1,deadlock,0\n");
}

TEST_CASE("a deadlock in any replication is a warning") {
    const Model model{"m", "", [](Simulation& sim) {
                          Facility left{sim, "left"};
                          Facility right{sim, "right"};
                          const auto grab = [](Facility& first, Facility& second) {
                              auto one = first.seize();
                              wait_for(1);
                              auto two = second.seize();
                          };
                          sim.spawn("a", grab, std::ref(left), std::ref(right));
                          if (sim.options().replication == 3) sim.spawn("b", grab, std::ref(right), std::ref(left));
                          sim.run();
                      }};
    CHECK(warnings(run_study(model, {.replications = 4})) ==
          std::vector<std::string>{"1 run ended with a deadlock. Replication 3 is the first."});
}

TEST_CASE("the values of a range are the numbers that a person would write") {
    const Sweep wide = parse_sweep("x=-100..100:0.1");
    CHECK(wide.values.at(1000).text == "0");
    CHECK(wide.values.at(1001).text == "0.1");
    CHECK(texts_of(parse_sweep("x=123456789012345..123456789012346")) == "123456789012345;123456789012346;");
}

TEST_CASE("a field gets the value that was given, or the value is refused") {
    struct Fields {
        std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
        std::int64_t offset = 0;
        float share = 1;
        int scale = 1;
    };
    Fields seen;
    const auto look = [&](Simulation& sim, const Fields& fields) {
        seen = fields;
        sim.run();
    };
    const Model model{"fields",
                      "",
                      look,
                      {{"limit", &Fields::limit, ""},
                       {"offset", &Fields::offset, ""},
                       {"share", &Fields::share, ""},
                       {"scale", &Fields::scale, "", {{"m", 1}, {"M", 2}}}}};
    run_study(model, with("scale", "m"));
    CHECK(seen.limit == 18446744073709551615U);
    CHECK(seen.scale == 1);
    CHECK_THROWS_AS(run_study(model, with("offset", "9223372036854775808")), StudyError);
    CHECK_THROWS_AS(run_study(model, with("share", "1e300")), StudyError);
}

TEST_CASE("runs with the same metrics share their names, though others come between") {
    const auto now_and_then = [](Simulation& sim) {
        if (sim.options().replication % 2 == 0) sim.output("even", 7);
        sim.output("always", 1);
        sim.run();
    };
    const StudyResult result = run_study({"uneven", "", now_and_then}, {.replications = 6, .jobs = 1});
    const std::vector<Replication>& runs = result.scenarios.front().replications;
    CHECK(runs[0].metrics == runs[4].metrics);
    CHECK(runs[1].metrics == runs[5].metrics);
    CHECK(result.estimate("even").count == 3);
    CHECK(result.estimate("even").mean == 7);
    CHECK(result.estimate("always").mean == 1);
}

TEST_CASE("scenarios that give their outputs in different orders keep them apart") {
    const auto turning = [](Simulation& sim, const Noise& parameters) {
        if (parameters.mean == 2) sim.output("other", 9);
        sim.output("x", parameters.mean);
        sim.output("other", 9);
        sim.run();
    };
    const Model model{"m", "", turning, {{"mean", &Noise::mean, ""}}};
    const StudyResult result = run_study(model, {.replications = 2, .sweeps = {{"mean", {0, 1, 2, 3}}}});
    CHECK(could_be_best(result, "x", Best::highest) == std::vector<std::string>{"mean=3"});
}

TEST_CASE("a scenario whose runs all failed cannot be the best") {
    const auto fragile = [](Simulation& sim, const Noise& parameters) {
        if (parameters.mean < 0) throw std::runtime_error("no mean below 0");
        noise(sim, parameters);
    };
    const Model model{"m", "", fragile, {{"mean", &Noise::mean, ""}}};
    const StudyResult result = run_study(model, {.replications = 3, .sweeps = {{"mean", {-1, 5}}}});
    CHECK(could_be_best(result, "x", Best::lowest) == std::vector<std::string>{"mean=5"});
}

TEST_CASE("the best of many scenarios is found") {
    const StudyResult result = run_study(noise_model(), {.replications = 3, .sweeps = {parse_sweep("mean=1..300")}});
    CHECK(could_be_best(result, "x", Best::highest) == std::vector<std::string>{"mean=300"});
}

TEST_CASE("a precision that is reached because nothing has varied yet comes with a warning") {
    const StudyResult result = run_study(station_model(), {.until = 5, .precision = {{"deadlock", 0.001}}});
    CHECK(warnings(result).at(0).starts_with("deadlock was the same in all 30 runs"));
}
