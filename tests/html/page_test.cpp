#include <doctest/doctest.h>

#include <deque>
#include <map>

#include "page_data.hpp"

using namespace pucksim;

TEST_CASE("a peak that lasts no time survives the reduction of a long series") {
    const Model model{"rush", "", [](Simulation& sim) {
                          Facility desk{sim, "desk"};
                          const auto call = [&] {
                              auto turn = desk.seize();
                              yield();
                          };
                          sim.schedule_at(123'456.7, [&] {
                              for (int i = 0; i < 8; ++i) sim.spawn("caller", call);
                          });
                          sim.run();
                      }};
    const auto queue =
        history_of(replay_of(model, run_study(model, {.until = 1e6})), "desk").at("lines").at(0).at("length");
    const std::vector<double> peaks = queue.at("peaks");
    CHECK(peaks.size() <= 1024);
    CHECK(peaks.at(static_cast<std::size_t>(123'456.7 / queue.at("width").get<double>())) == 7);
    CHECK(std::count(peaks.begin(), peaks.end(), 0) == std::ssize(peaks) - 1);
}

TEST_CASE("elements that share a name, or are gone before the end, keep their own records") {
    const Model model{"twins", "", [](Simulation& sim) {
                          Facility first{sim, "desk"};
                          Facility second{sim, "desk"};
                          sim.spawn("clerk", [&] {
                              for (const char* name : {"monday", "tuesday"}) {
                                  Facility day{sim, name};
                                  auto all_day = day.seize();
                                  auto seat = second.seize();
                                  wait_for(1);
                              }
                          });
                          sim.run();
                      }};
    const auto replay = replay_of(model, run_study(model, {}));
    CHECK(history_of(replay, "desk").at("lines").empty());
    CHECK(history_of(replay, "desk (2)")["lines"][0]["waits"]["count"] == 2);
    CHECK(history_of(replay, "monday")["lines"][0]["waits"]["count"] == 1);
    CHECK(history_of(replay, "tuesday")["lines"][0]["waits"]["count"] == 1);
}

TEST_CASE("only a run that the study has, and that repeats, is replayed") {
    int delay = 1;
    const Model model{"drift", "", [&](Simulation& sim) {
                          sim.spawn("sleeper", [&] { wait_for(delay); });
                          sim.run();
                      }};
    const StudyResult result = run_study(model, {.replications = 2});
    CHECK(replay_of(model, result, {.replication = 2}).at("replication") == 2);
    CHECK_THROWS_AS(replay_of(model, result, {.replication = 3}), StudyError);
    CHECK_THROWS_AS(replay_of(model, result, {.scenario = "other"}), StudyError);
    delay = 2;
    CHECK(replay_of(model, result).is_null());
}

TEST_CASE("a preempted puck stays at its resource, and frees nothing if it then leaves") {
    const Model model{"ward", "", [](Simulation& sim) {
                          Facility bed{sim, "bed"};
                          Control<bool> discharged{sim, "discharged", false};
                          sim.schedule_at(5, [&] { discharged = true; });
                          sim.spawn("patient", [&] {
                              auto stay = bed.seize();
                              wait_until([&] { return bool{discharged}; });
                          });
                          sim.spawn("emergency", [&] {
                              wait_for(2);
                              sim.active_puck().set_priority(1);
                              auto stay = bed.preempt();
                              wait_for(8);
                          });
                          sim.run();
                      }};
    const auto replay = replay_of(model, run_study(model, {}));
    const auto time_of = [&](const nlohmann::json& frame) { return replay["frames"].at(frame.get<std::size_t>())[0]; };
    std::vector<double> preempted;
    for (const auto& stay : replay["stays"])
        if (stay[2] == 2)
            preempted.insert(preempted.end(), {time_of(stay[5]).get<double>(), time_of(stay[6]).get<double>()});
    CHECK(preempted == std::vector<double>{2, 5});
    for (const auto& change : replay["changes"])
        if (time_of(change[1]) > 2 && time_of(change[1]) < 10) CHECK(change[4] == 1);
    for (const auto& path : replay["paths"]) CHECK(path[0] != path[1]);
}

TEST_CASE("no more units are down than there are, and none after a repair on a smaller shift") {
    const Model model{"crew", "", [](Simulation& sim) {
                          Resource crew{sim, "crew", 3};
                          sim.spawn("storm", [&] {
                              const Outage outage{crew};
                              wait_for(1);
                              crew.set_capacity(1);
                              wait_for(1);
                          });
                          sim.run();
                      }};
    const auto changes = replay_of(model, run_study(model, {})).at("changes");
    std::vector<double> down;
    for (const auto& change : changes) down.push_back(change[3]);
    CHECK(down == std::vector<double>{0, 3, 1, 0});
}

TEST_CASE("the busiest element is kept whole when there are too many metrics") {
    const Model model{"hall", "", [](Simulation& sim) {
                          std::deque<Facility> desks;
                          for (int i = 1; i <= 1200; ++i) desks.emplace_back(sim, "desk " + std::to_string(i));
                          sim.spawn("clerk", [&] {
                              auto seat = desks.back().seize();
                              wait_for(1);
                          });
                          sim.run();
                      }};
    const auto metrics = data_of(model, run_study(model, {}))["study"]["metrics"];
    std::map<std::string, int> counts;
    for (const auto& metric : metrics) {
        const std::string name = metric["name"];
        if (name.starts_with("desk")) ++counts[name.substr(0, name.find('.'))];
    }
    CHECK(counts.size() < 1200);
    REQUIRE(counts.contains("desk 1200"));
    CHECK(std::all_of(counts.begin(), counts.end(),
                      [&](const auto& one) { return one.second == counts.at("desk 1200"); }));
}

TEST_CASE("folders are numbered, even those that do not exist, and other slashes stay") {
    const Model model{"reader", "in km/h, 1/2 and/or I/O",
                      [](Simulation&) { throw std::runtime_error{"cannot read '/no/Ann Lee/a.csv'"}; }};
    const auto study = data_of(model, run_study(model, {.replications = 44}),
                               {.command = "reader ~/ann/a --b=acme/b.csv acme/c.csv ../d/e --shard 1/2"})["study"];
    CHECK(study["about"] == "in km/h, 1/2 and/or I/O");
    CHECK(study["command"] == "reader FOLDER2/a --b=FOLDER3/b.csv FOLDER3/c.csv FOLDER4/e --shard 1/2");
    CHECK(study["failures"].size() == 44);
    CHECK(study["failures"][43][2].get<std::string>().ends_with("'FOLDER1/a.csv'"));
}

TEST_CASE("a long text is cut between characters") {
    const Model model{"poet", "", [](Simulation& sim) {
                          sim.spawn("poet", [] { log_line("{}éé", std::string(239, 'a')); });
                          sim.run();
                      }};
    const std::vector<std::string> texts = replay_of(model, run_study(model, {})).at("texts");
    CHECK(std::count(texts.begin(), texts.end(), std::string(239, 'a') + "é…") == 1);
}

TEST_CASE("the frames follow each change of an element's state") {
    const Model model{"crew", "", [](Simulation& sim) {
                          Resource crew{sim, "crew", 3};
                          sim.spawn("job", [&] {
                              auto one = crew.seize();
                              wait_for(1);
                              crew.set_capacity(2);
                              wait_for(1);
                              auto other = crew.seize();
                              wait_for(1);
                          });
                          sim.run();
                      }};
    const auto replay = replay_of(model, run_study(model, {}));
    const auto part = [&](const char* table, const nlohmann::json& place) {
        return replay[table][place.get<std::size_t>()];
    };
    std::vector<std::string> states;
    for (const auto& frame : replay["frames"])
        states.push_back(part("texts", part("tuples", part("tuples", frame[3])[1])[1]));
    states.erase(std::unique(states.begin(), states.end()), states.end());
    std::vector<std::string> expected;
    for (const auto& [capacity, in_use] : {std::pair{3, 0}, {3, 1}, {2, 1}, {2, 2}, {2, 0}})
        expected.push_back(fmt::format("capacity {}, in_use {}, still_waiting 0", capacity, in_use));
    CHECK(states == expected);
}

TEST_CASE("a deadlock is replayed with those who wait in it") {
    const Model model{"diners", "", [](Simulation& sim) {
                          Facility fork{sim, "fork"};
                          Facility knife{sim, "knife"};
                          const auto dine = [](Facility& first, Facility& second) {
                              auto one = first.seize();
                              wait_for(1);
                              auto other = second.seize();
                          };
                          sim.spawn("left", [&] { dine(fork, knife); });
                          sim.spawn("right", [&] { dine(knife, fork); });
                          sim.run();
                      }};
    const auto replay = replay_of(model, run_study(model, {}));
    CHECK(history_of(replay, "knife")["stillWaiting"]["oldest"][0]["puck"] == "left#1");
    CHECK(history_of(replay, "fork")["stillWaiting"]["oldest"][0]["puck"] == "right#2");
}
