// Time and Control as values, among the names of POSIX and the standard library.

#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <ctime>
#include <sstream>
#include <thread>

#include "support/kernel.hpp"

using namespace std;
using namespace pucksim;
using namespace pucksim::testing;

static_assert(is_same_v<decltype(Time{} + 1), Time>);
static_assert(is_same_v<decltype(1.5 - Time{}), Time>);
static_assert(is_same_v<decltype(2 * Time{}), Time>);
static_assert(is_same_v<decltype(Time{} / 2), Time>);
static_assert(is_same_v<decltype(Time{1} / Time{2}), double>);
static_assert(is_same_v<decltype(1 / Time{}), double>);
static_assert(!is_copy_constructible_v<Control<int>>);

TEST_CASE("common fractions of the unit are exact, early and late") {
    for (const int parts : {3, 7, 10, 60, 3600, 86'400, 10'000'000}) {
        CHECK(Time{1.0 / parts}.ticks() * parts == Time{1}.ticks());
        CHECK(Time{-1.0 / parts} == -Time{1.0 / parts});
    }
    CHECK(Time{0.1} + 0.2 == 0.3);
    CHECK(Time{100'000.1} == Time{100'000} + 0.1);
    CHECK(Time{2'400'000'000}.ticks() == 2'400'000'000 * 3'780'000'000);
    CHECK(Time{2e9} + 1e-7 - 2e9 == 1e-7);
}

TEST_CASE("times compare, scale and print like numbers") {
    const Time time = 7.5;
    CHECK((time > 7 && 8U > time && time != 7.0F && time < 1e300 && time > -1e300));
    CHECK(time * 2 == 15);
    CHECK(time / 3 == 2.5);
    CHECK(time % 2 == 1.5);
    CHECK(time / Time{2.5} == 3);
    CHECK(max(time, Time{9}) == 9);
    CHECK(abs(-time) == 7.5);
    CHECK(to_string(time) + " " + to_string(Time{-0.1}) + " " + to_string(4) == "7.5 -0.1 4");
    CHECK(to_string(Time{1} / 3) == "0.3333333333");
    CHECK((ostringstream{} << time).str() == "7.5");
}

TEST_CASE("never is infinity, and other times stay within the range") {
    CHECK(Time{HUGE_VAL} == Time::never());
    CHECK(Time::never() == HUGE_VAL);
    CHECK(Time::never() > 1e12);
    CHECK(Time::never() - 5 == Time::never());
    CHECK(Time::never() * 2 == Time::never());
    CHECK(to_string(Time::never()) == "never");
    CHECK_THROWS_AS(Time{2e9} + 2e9, ModelError);
    CHECK_THROWS_AS(Time{2e9} * 2, ModelError);
    CHECK_THROWS_AS(Time::never() - Time::never(), ModelError);
    CHECK_THROWS_AS(Time{1} % 0, ModelError);
}

TEST_CASE("durations convert in the declared unit") {
    Simulation sim{{.until = 48h}};
    sim.declare_unit(1min);
    CHECK_THROWS_AS(sim.declare_unit(1s), ModelError);
    sim.spawn("guard", [] {
        wait_for(90s);
        CHECK(now() == 1.5);
        wait_until(25h);
        yield();
        CHECK(now() % 24h == 60);
        CHECK(now() / 1h == 25);
        CHECK(50h / now() == 2);
        wait_until([] { return reached(26h); });
        CHECK((now() + 30min == 26.5h && 27h > now()));
    });
    CHECK(sim.run().end_time == 48 * 60);

    const Simulation other{{.unit = 1s}};
    check_contains(error_of([] { static_cast<void>(Time{1h}); }), "ambiguous");
}

TEST_CASE("a Control of a built-in type reads and writes like one") {
    Control count{10};
    count += 5;
    count *= 2;
    count /= 3;
    CHECK(count-- == 10);
    CHECK(++count == 10);
    Control<double> level;
    level = count;
    level -= 0.5;
    CHECK(level + count == 19.5);
    CHECK((count > level && 3 < count));

    Control open{false};
    open = !open;
    CHECK((open && count));

    enum class Light { red, green };
    Control light{Light::red};
    light = Light::green;
    CHECK((light == Light::green && Light::red != light));
}

TEST_CASE("so does a Control of a string, a container or a Time") {
    Control<string> text{"a"};
    text += "b";
    CHECK((text == "ab" && "ab" == text && text < "b" && text->size() == 2));
    CHECK(text + "c" == "abc");

    Control route{vector{1, 2}};
    route.modify([](auto& stops) { stops.pop_back(); });
    CHECK((route == vector{1}));

    Control<Time> due{0.1};
    Control<Time> later;
    later = due;
    later += 0.2;
    CHECK((later == 0.3 && due < later && Time{1} > due));
    CHECK(later - due == 0.2);
    CHECK(1 + due * 2 == 1.2);
    const Control count{3};
    CHECK((ostringstream{} << text << ' ' << due << ' ' << count).str() == "ab 0.1 3");

    Simulation sim;
    sim.spawn("sleeper", [&] {
        wait_until([&] { return reached(later); });
        wait_for(due);
        wait_for(count);
    });
    CHECK(sim.run().end_time == 3.4);
}

TEST_CASE("named Controls are reported if their values have a mean") {
    Simulation sim{{.until = 4}};
    Control open{sim, "open", false};
    const Control<string> text{sim, "text"};
    const Control<Time> due{sim, "open", 2};
    sim.schedule(3, [&] { open = true; });
    const Result result = sim.run();
    CHECK(result.elements.size() == 2);
    CHECK(result["open"]["mean"] == 0.25);
    CHECK(result["open (2)"]["value"] == 2);
}
