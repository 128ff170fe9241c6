#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <set>

#include "page_data.hpp"

using namespace pucksim;
using nlohmann::json;

namespace {

constexpr double length_of_run = 200;

json replay_of_run(const std::function<void(Simulation&)>& build) {
    const Model model{"flow", "", [&](Simulation& sim) { build(sim); }};
    return replay_of(model, run_study(model, {.until = length_of_run}));
}

double mean_of(const json& series) {
    const double width = series.at("width");
    double area = 0;
    double left = length_of_run;
    for (const double mean : series.at("means")) {
        area += mean * std::min(width, left);
        left -= width;
    }
    return area / length_of_run;
}

double peak_of(const json& series) { return *std::max_element(series.at("peaks").begin(), series.at("peaks").end()); }

/// Has a customer come about once in each unit of time.
void run_with(Simulation& sim, const std::function<void(Time work)>& customer) {
    const Random work{sim, "work", Exponential{.mean = 0.9}};
    Source customers{sim, "customer", Exponential{.mean = 1}, [&] { customer(work()); }};
    sim.run();
}

/// Compares the lines of the element "it", which have these prefixes, with its own report.
void check_lines(const std::vector<std::string>& prefixes, const std::function<void(Simulation&)>& build) {
    const Model model{"lines", "", [&](Simulation& sim) { build(sim); }};
    const StudyResult result = run_study(model, {.until = length_of_run});
    const Replication& report = result.scenarios.front().replications.front();
    REQUIRE(report.error == "");
    const json node = node_called(replay_of(model, result), "it");
    const bool only_counts = node.at("onlyCounts");
    std::vector<std::string> found;
    for (const json& line : node.at("history").at("lines")) {
        const std::string metric = "it." + found.emplace_back(line.at("prefix"));
        CAPTURE(metric);
        const double peak = report[metric + (only_counts ? "max_contents" : "max_queue")];
        const double mean = report[metric + (only_counts ? "mean_contents" : "mean_queue")];
        CHECK(peak > 0);
        CHECK(peak_of(line.at("length")) == peak);
        CHECK(std::abs(mean_of(line.at("length")) - mean) <= 0.0005);  // The page has three decimals.
        CHECK(line.at("waits").at("max") == report[metric + (only_counts ? "max_time" : "max_wait")]);
        if (!only_counts) CHECK(line.at("waits").at("count") == report[metric + "served"]);
    }
    CHECK(found == prefixes);
}

/// Has two lines, and names of its own for all else.
class Ferry final : public Element {
public:
    explicit Ferry(Simulation& sim) : Element(sim, "ferry", "it", Site::here()) {}

    void cross(bool by_car) {
        simulation().begin_wait(Site::here());
        Boarding wait{by_car ? cars_ : walkers_, order_};
        wait.join();
        if (!wait.block_for(2)) return;
        announce(Happened::seize, this_puck(), 1, by_car ? LineKind::entry : LineKind::main);
        wait_for(1);
        announce(Happened::release);
    }
    void sail() {
        while (!order_.empty()) static_cast<Boarding&>(order_.front()).serve();
    }

private:
    struct Boarding final : LineWait {
        using LineWait::LineWait;
    };
    void summarize(Summary& summary) const override {
        summary.add({"berths", Metric::Role::capacity}, 40);
        walkers_.summarize(summary);
        cars_.summarize(summary);
    }

    RankedList<Waiter> order_;
    WaitingLine walkers_{*this, Discipline::fifo()};
    WaitingLine cars_{*this, Discipline::fifo(), LineKind::entry};
};

}  // namespace

TEST_CASE("the replay has the line of a resource with time-outs and preemption") {
    check_lines({""}, [](Simulation& sim) {
        Facility it{sim, "it"};
        run_with(sim, [&](Time work) {
            if (work < 0.2) this_puck().set_priority(1);
            const Hold hold = work < 0.2 ? it.preempt() : it.try_seize_for(3);
            if (hold) wait_for(work);
        });
    });
}

TEST_CASE("the replay has the line of a queue whose tickets others give up") {
    check_lines({""}, [](Simulation& sim) {
        Queue it{sim, "it"};
        Buffer<Queue::Ticket> tickets{sim, "tickets"};
        sim.spawn("clerk", [&] {
            for (;; wait_for(0.8)) {
                Queue::Ticket ticket = tickets.get();
                ticket.leave(1);
                wait_for(0.1);
            }
        });
        run_with(sim, [&](Time) { tickets.put(it.join(2)); });
    });
}

TEST_CASE("the replay has both lines of a storage and of a buffer") {
    check_lines({"", "draw_"}, [](Simulation& sim) {
        Storage it{sim, "it", 2};
        run_with(sim, [&](Time work) { static_cast<void>(work < 0.6 ? it.try_enter_for(5) : it.try_draw_for(5)); });
    });
    check_lines({"get_", "put_"}, [](Simulation& sim) {
        Buffer<int> it{sim, "it", 2};
        run_with(sim, [&](Time work) { static_cast<void>(work < 0.6 ? it.try_put_for(5, 1) : !it.try_get_for(5)); });
    });
}

TEST_CASE("the replay has the line of a gate and of a rendezvous") {
    check_lines({""}, [](Simulation& sim) {
        Gate it{sim, "it"};
        run_with(sim, [&](Time work) { work<0.2 ? it.open() : work> 2 ? it.close() : it.pass(); });
    });
    check_lines({""}, [](Simulation& sim) {
        Rendezvous it{sim, "it", 3};
        run_with(sim, [&](Time work) { it.meet_within(work + 1); });
    });
}

TEST_CASE("the replay has the lines of a station and of a conveyor") {
    check_lines({"", "entry_"}, [](Simulation& sim) {
        Station it{sim, "it", {.input = 1}};
        run_with(sim, [&](Time work) {
            Load load;
            it.process(load, work);
        });
    });
    check_lines({""}, [](Simulation& sim) {
        Conveyor it{sim, "it", {.length = 3, .speed = 1, .item_length = 0.7}};
        run_with(sim, [&](Time) {
            Load load;
            it.convey(load);
        });
    });
}

TEST_CASE("an element of the user's own is replayed by its events and roles") {
    const auto harbour = [](Simulation& sim) {
        Ferry it{sim};
        Source sailings{sim, "sailing", 3, [&] { it.sail(); }};
        run_with(sim, [&](Time work) { it.cross(work > 1); });
    };
    check_lines({"", "entry_"}, harbour);
    CHECK(replay_of_run(harbour).at("changes").at(0).at(2) == 40);
}

TEST_CASE("units stay in use that a waiter has as a part, or that a holder keeps while another is broken") {
    const auto mean_use = [](const std::function<void(Simulation&)>& build) {
        return mean_of(node_called(replay_of_run(build), "it").at("history").at("use"));
    };
    CHECK(mean_use([](Simulation& sim) {
              Resource it{sim, "it", 3, {.rules = Rules::promodel()}};
              const Source jobs{sim,
                                "job",
                                0,
                                [&] {
                                    const Hold two = it.seize(2);
                                    wait_for(1000);
                                },
                                {.count = 2}};
              sim.run();
          }) == doctest::Approx(3));
    CHECK(mean_use([](Simulation& sim) {
              Resource it{sim, "it", 3, {.numbered = true}};
              sim.spawn("job", [&] {
                  const Hold all = it.seize(3);
                  wait_for(1000);
              });
              sim.spawn("fault", [&] {
                  wait_for(100);
                  const Outage fault{it.unit(2)};
                  wait_for(1000);
              });
              sim.run();
          }) == doctest::Approx(2.5));
}

TEST_CASE("a unit that is handed over stays in use, under its new holder") {
    const json replay = replay_of_run([](Simulation& sim) {
        Resource desks{sim, "desks", 2, {.numbered = true}};
        Hold shared;
        sim.spawn("day", [&] {
            const Hold own = desks.seize();
            shared = desks.seize();
            wait_for(10);
        });
        sim.spawn("night", [&] {
            wait_for(4);
            static_cast<void>(shared.work(3));
            shared.release();
        });
        sim.run();
    });
    const auto time_of = [&](std::size_t frame) { return replay["frames"].at(frame)[0].get<double>(); };
    std::set<std::array<double, 4>> stays;
    for (const json& stay : replay["stays"]) stays.insert({stay[1], stay[4], time_of(stay[5]), time_of(stay[6])});
    CHECK(stays == std::set<std::array<double, 4>>{{1, 1, 0, 10}, {1, 2, 0, 4}, {2, 2, 4, 7}});
}

TEST_CASE("the charts of a group are of all its members, even of more than the flow has boxes") {
    const Model model{"hall", "", [](Simulation& sim) {
                          std::deque<Facility> desks;
                          for (int i = 1; i <= 210; ++i) desks.emplace_back(sim, fmt::format("desk {}", i));
                          sim.group("desks", "desk *");
                          // One customer waits at each desk, from 0 to 50.
                          for (Facility& desk : desks)
                              for (int i = 0; i < 2; ++i)
                                  sim.spawn("customer", [&desk] {
                                      const Hold turn = desk.seize();
                                      wait_for(50);
                                  });
                          sim.run();
                      }};
    const json replay = replay_of(model, run_study(model, {.until = length_of_run}), {.until = 1e-3});
    const json& history = replay.at("groups").at(0).at("history");
    const json& line = history.at("lines").at(0);
    CHECK(peak_of(history.at("use")) == 210);
    CHECK(std::abs(mean_of(line.at("length")) - 210 * 50 / length_of_run) <= 0.0005);
    CHECK(line.at("waits").at("count") == 420);
    CHECK(line.at("waits").at("zeros") == 210);
    for (const json& path : replay.at("paths")) CHECK(path.at(2) == 420);
}

TEST_CASE("a few very long waits share the last bin of the histogram") {
    const json replay = replay_of_run([](Simulation& sim) {
        Gate it{sim, "it"};
        for (int i = 0; i < 200; ++i)
            sim.spawn("visitor", [&it, i] {
                wait_for(i == 0 ? 0 : 99 + i / 200.0);
                it.pass();
            });
        sim.schedule_at(100, [&] { it.open(); });
        sim.run();
    });
    const json bins = history_of(replay, "it").at("lines").at(0).at("waits").at("bins");
    CHECK(bins.back().at(0).get<double>() < 1.1);
    CHECK(bins.back().at(1) == "Infinity");
    CHECK(bins.back().at(2) == 1);
}
