// The text that a run prints: its log and its report.

#include <pucksim/report/text.hpp>

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <cmath>
#include <sstream>

#include <pucksim/observe/log.hpp>
#include <pucksim/text/text_table.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

std::shared_ptr<spdlog::logger> logger_into(std::ostream& out) {
    auto logger = std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_st>(out));
    logger->set_pattern("%L%v");
    logger->set_level(spdlog::level::debug);
    return logger;
}

struct Figure {
    Metric::Kind kind;
    double value;
    Metric::Shown shown = Metric::Shown::always;
};

Summary summary_of(const char* kind, const char* name, const std::vector<Figure>& figures, std::vector<Bin> bins = {}) {
    Summary summary{kind, name, {}, std::move(bins)};
    for (const Figure& figure : figures) summary.add(figure.kind, figure.value, figure.shown);
    return summary;
}

std::string text_of(const Result& result) { return (std::ostringstream{} << result).str(); }

}  // namespace

TEST_CASE("the log gives each event its time and puck") {
    Simulation sim;
    Control load{sim, "load", 0};
    Control<std::string> place{sim, "place"};
    std::ostringstream out;
    const Log log{sim, {.logger = logger_into(out)}};
    Site waiting;
    const Puck truck = sim.spawn("truck", [&] {
        load = 10;
        place = "quarry";
        waiting = Site::here(), wait_for(9);
    });
    const Site calling = (sim.schedule(2.5, [&] { truck.interrupt("stop"), truck.cancel(); }), Site::here());
    sim.run();
    CHECK(out.str() == fmt::format("D      0.0000  truck#1          is spawned\n"
                                   "D      0.0000  truck#1          control 'load': set 10\n"
                                   "D      0.0000  truck#1          control 'place': set \"quarry\"\n"
                                   "D      0.0000  truck#1          waits for time 9 ({})\n"
                                   "D      2.5000  -                callback ({})\n"
                                   "D      2.5000  truck#1          is interrupted: stop\n"
                                   "D      2.5000  truck#1          is cancelled\n"
                                   "D      2.5000  truck#1          finishes\n",
                                   waiting.text(), calling.text()));
}

TEST_CASE("a log can keep to the model's own lines, and stops when it is destroyed") {
    Simulation sim;
    const Control load{10};
    std::ostringstream out;
    sim.spawn("truck", [&] {
        log_line("too early");
        {
            const Log log{sim, {.events = false, .logger = logger_into(out)}};
            wait_for(2.5);
            log_line("has {:03} tonnes at {:.2f}", load, now());
        }
        log_line("too late");
    });
    sim.run();
    CHECK(out.str() == "I      2.5000  truck#1          has 010 tonnes at 2.50\n");
}

TEST_CASE("the report puts elements of a kind side by side, without their unused metrics") {
    using Shown = Metric::Shown;
    Result result;
    result.ending = Ending::until;
    result.end_time = 480;
    result.warmup = 60;
    result.outputs = {{"profit", 12.5}, {"ratio", std::nan("")}};
    result.elements = {
        summary_of("desk", "café", {{"use", 0.5}, {"lost", 0, Shown::unless_zero}, {"down", 0, Shown::unless_zero}}),
        summary_of("tally", "stay", {{"count", 3}, {"secret", 1, Shown::never}}, {{-HUGE_VAL, 1, 2}, {1, HUGE_VAL, 1}}),
        summary_of("desk", "b", {{"use", std::nan("")}, {"lost", 2, Shown::unless_zero}}),
    };
    CHECK(text_of(result) == R"(The run ended at time 480 (the end time).
Statistics start at time 60.

profit  12.5
ratio      -

desk      café  b
  use   0.5000  -
  lost       0  2

tally    stay
  count     3

histogram of tally 'stay'
  up to 1  2  ########################################
  above 1  1  ####################
)");
    result.end_time = 30;
    check_contains(text_of(result), "It ended inside the warm-up");
}

TEST_CASE("the report names a deadlock, and groups the pucks that wait alike") {
    Result result;
    result.waiting = {{"a#1", "the gate", {"src/one.cpp", 7}},
                      {"a#2", "the gate", {"src/two.cpp", 7}},
                      {"a#3", "the gate", {"src/one.cpp", 7}}};
    result.waiting_count = 5;
    result.deadlock = {{"b#4", "b#5 to finish", {"one.cpp", 9}}};
    CHECK(text_of(result) == R"(The run ended at time 0 (nothing more could move).

Deadlock: each of these waits for the next, and the last for the first.
  b#4 waits for b#5 to finish (one.cpp:9)
The deadlock may have formed before the end of the run.

5 pucks are still waiting:
  a#1 and 1 more wait for the gate (one.cpp:7)
  a#2 waits for the gate (two.cpp:7)
  ... and 2 more
)");
}

TEST_CASE("the report of a large model is one screen, from the longest line down") {
    Result result;
    for (int i = 0; i < 1000; ++i)
        result.elements.push_back(summary_of("desk", fmt::format("d{}", i).c_str(),
                                             {{{"mean_queue", Metric::Role::mean_queue}, i == 700 ? 9.0 : 1.0}}));
    const std::string text = text_of(result);
    CHECK(std::count(text.begin(), text.end(), '\n') < 30);
    CHECK(text.find("d700") < text.find("d0"));
    check_contains(text, "980 more are not shown. --metric 'd700.*' shows");
}

TEST_CASE("figures have about four digits, and whole numbers all of theirs") {
    std::string text;
    for (const double value : {-0.0, 1234567.0, 12345.67, 3.14159, -0.0123456, 1e-7, 1e20, HUGE_VAL})
        text += detail::readable(value) + ' ';
    CHECK(text == "0 1234567 12345.7 3.142 -0.01235 1.000e-07 1.000e+20 unlimited ");
}
