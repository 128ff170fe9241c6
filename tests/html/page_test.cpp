#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include <pucksim/html/page.hpp>
#include <pucksim/pucksim.hpp>

using namespace pucksim;

namespace {

nlohmann::json replay_of(const Model& model, const StudyResult& result, const HtmlOptions& options = {}) {
    std::ostringstream out;
    write_html(out, model, result, options);
    const std::string page = out.str();
    const std::size_t start = page.find('>', page.find("id=\"data\"")) + 1;
    return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start)).at("replay");
}

nlohmann::json node_called(const nlohmann::json& replay, const std::string& name) {
    for (const nlohmann::json& node : replay.at("nodes"))
        if (node.at("name") == name) return node;
    return {};
}

}  // namespace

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
    const auto queue = node_called(replay_of(model, run_study(model, {.until = 1e6})), "desk").at("queue");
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
    CHECK(node_called(replay, "desk")["waits"]["count"] == 0);
    CHECK(node_called(replay, "desk (2)")["waits"]["count"] == 2);
    CHECK(node_called(replay, "monday")["waits"]["count"] == 1);
    CHECK(node_called(replay, "tuesday")["waits"]["count"] == 1);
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
