// Going back in a long run, most of which a replay passes through unobserved.

#include <doctest/doctest.h>

#include <atomic>
#include <csignal>
#include <sstream>
#include <thread>

#include <pucksim/debug/debugger.hpp>
#include <pucksim/platform/ctrl_c.hpp>
#include <pucksim/platform/shared_memory.hpp>
#include <pucksim/pucksim.hpp>

#include "support/kernel.hpp"

using namespace pucksim;
using testing::check_contains;

namespace {

/// One puck, whose event N is at time N - 1. `tick` is called at each with the number of the run, and of the event.
std::string session_of(const char* commands, const std::function<void(int run, int event)>& tick) {
    int runs = 0;
    const auto model = [&](Simulation& sim) {
        ++runs;
        sim.spawn("clock", [&] {
            for (int event = 1; event <= 100'000; ++event, wait_for(1)) tick(runs, event);
        });
        sim.run();
    };
    std::istringstream in{commands};
    std::ostringstream out;
    debug(model, {}, in, out);
    return out.str();
}

}  // namespace

TEST_CASE("going back stops at the right event, and breakpoints work from there") {
    const std::string text =
        session_of("goto 90000\nback\nback 24462\nback\nbreak 70000.5\ncontinue\n", [](int, int) {});
    check_contains(text, "event 89999, time 89998: clock#1 waits for time 89999");
    check_contains(text, "event 65537, time 65536: clock#1 waits for time 65537");
    check_contains(text, "event 65536, time 65535: clock#1 waits for time 65536");
    check_contains(text, "at time 70000.5.\nevent 70001, time 70000.5");
    CHECK(text.find("not deterministic") == std::string::npos);
}

TEST_CASE("a replay that strays early in a long run is found out to the event") {
    const auto stray = [](int run, int event) {
        if (run > 1 && event == 20'000) wait_for(0.5);
    };
    check_contains(session_of("goto 90000\nback\n", stray), "by event 20001, and agreed at event 20000.");
}

TEST_CASE("a replay that fails early in a long run stops at the prompt") {
    const auto fail = [](int run, int event) {
        if (run > 1 && event == 20'000) throw std::runtime_error{"planted"};
    };
    check_contains(session_of("goto 90000\nback\n", fail), "event 20000, time 19999: the run has failed in clock#1");
}

TEST_CASE("what was set after going back holds when the real run takes over") {
    const std::string text = session_of(
        "until 10.5\nback 4\nbreak 9.5\nbreak 20.5\ncontinue\ncontinue\ndelete all\ngoto "
        "25\nback\nadvance\nadvance\nadvance\n",
        [](int, int) {});
    check_contains(text, "at time 9.5.\nevent 10, time 9.5");
    check_contains(text, "at time 20.5.\nevent 21, time 20.5");
    check_contains(text,
                   "event 24, time 24: nothing has run at this time yet\n"
                   "event 25, time 25: nothing has run at this time yet\n"
                   "event 26, time 26: nothing has run at this time yet\n");
}

TEST_CASE("Ctrl-C pauses a long replay") {
    const auto furthest = detail::make_shared_with_children<std::atomic<int>>();
    const pid_t program = getpid();
    const auto press = [&](int run, int event) {
        *furthest = event;
        if (run != 2 || event != 20'000) return;
        kill(program, SIGINT);
        while (!detail::CtrlC::is_pressed()) std::this_thread::yield();
    };
    check_contains(session_of("goto 90000\nback\n", press), "Paused.\n");
    CHECK(*furthest < 40'000);
}

TEST_CASE("stopping at a time does not change how ties are shuffled") {
    for (std::uint64_t shuffle = 1; shuffle <= 20; ++shuffle) {
        std::uint64_t fingerprint = 0;
        const auto model = [&](Simulation& sim) {
            Resource desk{sim, "desk", 1, {.shifts = {{{0, 2}, {3, 1}}, 5}}};
            const Random work{sim, "work", UniformInteger{1, 4}};
            for (int i = 0; i < 3; ++i)
                sim.spawn("clerk", [&] {
                    for (;; wait_for(1)) static_cast<void>(desk.seize().work(work()));
                });
            fingerprint = sim.run().fingerprint;
        };
        const SimulationOptions options{.until = 60, .shuffle_ties = shuffle};
        Simulation plain{options};
        model(plain);
        const std::uint64_t expected = std::exchange(fingerprint, 0);

        std::string commands = "until 0.5\n";
        for (int time = 1; time < 30; ++time) commands += "until " + std::to_string(time) + '\n';
        std::istringstream in{commands + "back 3\nbreak 40\ncontinue\ncontinue\ncontinue\n"};
        std::ostringstream out;
        REQUIRE(debug(model, options, in, out));
        CHECK(fingerprint == expected);
    }
}
