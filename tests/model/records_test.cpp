#include <sstream>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;
using namespace std::chrono;

namespace {

std::string records_of(const SimulationOptions& options, const std::function<void(Bench&)>& model) {
    std::ostringstream out;
    {
        Bench bench{options};
        const RecordWriter writer{bench.sim, out};
        model(bench);
    }
    return out.str();
}

const std::string stays_header =
    "finished,puck,id,element,line,outcome,arrived,served,left,wait,stay,preempted,amount,unit\n";

}  // namespace

TEST_CASE("a row is written when it is done, or at the end as unfinished, and not in the warm-up") {
    const std::string csv = records_of({.unit = 1h, .warmup = 2, .until = 30}, [](Bench& b) {
        const SimulationCalendar calendar{b.sim, {2027y / 2 / 28, 8h}};
        RecordTable table{b.sim, "visits", {{"who", ColumnType::text}, {"came", ColumnType::time}, "stay"}};
        const auto visit = [&](const char* who, Time length) {
            RecordRow row{table, {who, now()}};
            wait_for(length);
            row.set("stay", length);
        };
        b.at(0, [&] { visit("early", 1); });
        b.at(1, [&] { visit("slow, \"very\"", 50); });
        b.at(1, [&] { visit("quick", 2.5); });
        b.at(20, [&] { table.add({"-whole", {}, 90min}); });
        b.run();
    });
    CHECK(csv ==
          "finished,who,came,came_date,stay\n"
          "1,quick,1,2027-02-28 09:00:00,2.5\n"
          "1,'-whole,,,1.5\n"
          "0,\"slow, \"\"very\"\"\",1,2027-02-28 09:00:00,\n");
}

TEST_CASE("with no table, each stay at an element has a row with its outcome") {
    const std::string csv = records_of({.until = 20}, [](Bench& b) {
        Facility desk{b.sim, "desk"};
        b.job("A", desk, 0, 5);
        b.job("B", desk, 1, 2, {.patience = 1});
        b.job("C", desk, 3, 1, {.priority = 1, .preempts = true});
        b.job("D", desk, 5, 50);
        b.job("E", desk, 7, 1);
        b.run();
    });
    CHECK(csv == stays_header +
                     "1,actor,2,desk,main,gave_up,1,,2,1,,,1,\n"
                     "1,actor,3,desk,main,served,3,3,4,0,1,0,1,\n"
                     "1,actor,1,desk,main,served,0,0,6,0,6,1,1,\n"
                     "0,actor,4,desk,main,inside,5,6,,1,14,0,1,\n"
                     "0,actor,5,desk,main,waiting,7,,,13,,,1,\n");
}

TEST_CASE("slips with records are errors that name the remedy") {
    check_error("it has 2 columns, but was given 1 cells", [](Simulation& sim) {
        RecordTable{sim, "t", {"a", "b"}}.add({1});
    });
    check_error("the name of its column 'Scenario' is taken", [](Simulation& sim) {
        const RecordTable table{sim, "t", {RecordColumn{"Scenario"}}};
    });
    const auto slip = [](const char* column, const RecordCell& cell) {
        return error_of([&] {
            records_of({}, [&](Bench& b) {
                RecordTable table{b.sim, "t", {"wait", "stay"}};
                RecordRow{table}.set(column, cell);
            });
        });
    };
    check_contains(slip("wiat", 1), "Did you mean 'wait'?");
    check_contains(slip("wait", "long"), "Declare it as {\"wait\", ColumnType::text}");
    check_error("Did you mean 'wait'?", [](Simulation& sim) {
        RecordTable unwritten{sim, "t", {"wait", "stay"}};
        RecordRow{unwritten}.set("wiat", 1);
    });
}

TEST_CASE("each of a puck's holds and tickets has its own stay, in whatever order they end") {
    const std::string csv = records_of({}, [](Bench& b) {
        Resource crew{b.sim, "crew", 3};
        Queue yard{b.sim, "yard"};
        b.at(0, [&] {
            std::vector<Hold> holds;
            std::vector<Queue::Ticket> tickets;
            for (int i = 0; i < 3; ++i, wait_for(1)) {
                holds.push_back(crew.seize());
                tickets.push_back(yard.join());
            }
            for (const std::size_t i : {1U, 2U, 0U}) {
                wait_for(10);
                holds[i].release();
                tickets[i].leave();
            }
        });
        b.run();
    });
    CHECK(csv == stays_header +
                     "1,actor,1,crew,main,served,1,1,13,0,12,0,1,\n"
                     "1,actor,1,yard,main,served,1,13,13,12,,,1,\n"
                     "1,actor,1,crew,main,served,2,2,23,0,21,0,1,\n"
                     "1,actor,1,yard,main,served,2,23,23,21,,,1,\n"
                     "1,actor,1,crew,main,served,0,0,33,0,33,0,1,\n"
                     "1,actor,1,yard,main,served,0,33,33,33,,,1,\n");
}

TEST_CASE("tickets of different sizes that a puck takes at one time have their own stays") {
    const std::string csv = records_of({}, [](Bench& b) {
        Queue yard{b.sim, "yard"};
        b.at(0, [&] {
            const Queue::Ticket small = yard.join(1);
            Queue::Ticket large = yard.join(3);
            wait_for(5);
            large.leave();
            wait_for(5);
        });
        b.run();
    });
    CHECK(csv == stays_header +
                     "1,actor,1,yard,main,served,0,5,5,5,,,3,\n"
                     "1,actor,1,yard,main,served,0,10,10,10,,,1,\n");
}
