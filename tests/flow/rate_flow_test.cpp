#include <deque>
#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("a pump delivers what the tank had, and no more") {
    Bench b{{.until = 100}};
    RateLevel tank{b.sim, "tank", {.value = 100}};
    RateLevel middle{b.sim, "middle"};
    RateLevel pond{b.sim, "pond"};
    const RateFlow pump{b.sim, "pump", tank, middle, 7};
    const RateFlow valve{b.sim, "valve", middle, pond, 11};
    b.watch("dry", [&] { return valve.rate() == 0; });
    CHECK(b.run() == "dry " + to_string(100.0 / 7));
    CHECK((pond.value() == 100 && pump.moved() == 100 && valve.moved() == 100));
    CHECK((b.result["middle"]["max"] == 0 && tank.shortfall() == 0));
    CHECK(b.result["pump"]["utilisation"] == Approx(1.0 / 7));
    CHECK(b.result["pump"]["throttled_share"] == Approx(6.0 / 7));
}

TEST_CASE("every last drop arrives, though the tank runs dry between two ticks") {
    for (const double rate : {13.0, 7.123456789123, 1e6 / 17}) {
        Bench b{{.until = 20}};
        RateLevel tank{b.sim, "tank", {.value = 100}};
        RateLevel middle{b.sim, "middle"};
        RateLevel pond{b.sim, "pond", {.high = 100}};
        const RateFlow pump{b.sim, "pump", tank, middle, rate};
        const RateFlow wide{b.sim, "wide", middle, pond, 1e9};
        const RateFlow narrow{b.sim, "narrow", middle, pond, 3e8};
        b.run();
        CHECK((tank.empty() && middle.empty() && pond.full() && pond.spilled() == 0));
    }
}

TEST_CASE("flows keep a run going only for a puck that waits for them") {
    for (const bool waits : {false, true}) {
        Bench b;
        RateLevel well{b.sim, "well", {.value = 1e12}};
        RateLevel town{b.sim, "town"};
        const RateFlow supply{b.sim, "supply", well, town, 1000};
        RateLevel tank{b.sim, "tank", {.value = 1000}};
        RateLevel ditch{b.sim, "ditch"};
        RateLevel pond{b.sim, "pond", {.rate = -2}};
        const RateFlow pump{b.sim, "pump", tank, ditch, 5};
        const RateFlow valve{b.sim, "valve", ditch, pond, 4};
        b.at(100, [] {});
        // The tank is empty at 200, and the ditch at 250, when the pond has 500.
        if (waits) b.at(1, [&] { wait_until([&] { return valve.rate() == 0 && pond <= 400; }), b.note("ebb"); });
        CHECK(b.run() == (waits ? "ebb 300" : ""));
        CHECK(supply.moved() == (waits ? 300'000 : 100'000));
    }
}

TEST_CASE("flows share in proportion, and what one cannot use goes to the others") {
    Bench b{{.warmup = 4, .until = 20}};
    RateLevel spring{b.sim, "spring", {.rate = 6}};
    RateLevel small{b.sim, "small", {.rate = -1, .high = 10}};
    RateLevel large{b.sim, "large"};
    const RateFlow left{b.sim, "left", spring, small, 10};
    RateFlow right{b.sim, "right", spring, large, 20};
    CHECK((left.rate() == 2 && right.rate() == 4 && small.net_rate() == 1));
    b.watch("more", [&] { return right.rate() == 5; });
    b.sim.schedule(15, [&] { right.set_max_rate(3); });
    CHECK(b.run() == "more 10");
    CHECK((right.moved() == 6 * 4 + 5 * 5 + 5 * 3 && spring.value() == 10));
}

TEST_CASE("a delivery to an empty level, or a withdrawal from a full one, starts its flows again") {
    Bench b{{.until = 30}};
    RateLevel tank{b.sim, "tank"};
    RateLevel ditch{b.sim, "ditch"};
    RateLevel silo{b.sim, "silo", {.high = 20}};
    const RateFlow pump{b.sim, "pump", tank, ditch, 5};
    const RateFlow valve{b.sim, "valve", ditch, silo, 10};
    b.sim.schedule(2, [&] { tank.add(30); });
    b.sim.schedule(10, [&] { silo.set(16); });
    b.watch("full", [&] { return silo.full(); });
    b.watch("dry", [&] { return pump.rate() == 0 && ditch > 0; });
    CHECK(b.run() == "full 6, dry 8");
    CHECK((tank.value() == 0 && ditch.value() == 6 && silo.value() == 20 && valve.moved() == 24));
}

TEST_CASE("a level that fills by itself blocks a flow that had nothing to move when it was joined") {
    Bench b{{.until = 10}};
    RateLevel ditch{b.sim, "ditch"};
    RateLevel butt{b.sim, "butt", {.rate = 13, .high = 20}};
    const RateFlow pump{b.sim, "pump", ditch, butt, 5};
    b.sim.schedule(4, [&] { ditch.set_rate(1); });
    b.run();
    CHECK((pump.moved() == 0 && ditch.value() == 6 && butt.spilled() == 110));
}

TEST_CASE("a chain fills from its far end, in whichever order it was built") {
    for (const bool is_built_backwards : {false, true}) {
        constexpr std::size_t count = 50;
        Bench b;
        std::deque<RateLevel> tanks;
        std::deque<RateFlow> pumps;
        while (tanks.size() < count)
            tanks.emplace_back(b.sim, "tank", RateLevelOptions{.rate = tanks.empty() ? 1.0 : 0.0, .high = 2});
        for (std::size_t i = 1; i < count; ++i) {
            const std::size_t to = is_built_backwards ? count - i : i;
            pumps.emplace_back(b.sim, "pump", tanks[to - 1], tanks[to], 7);
        }
        b.watch("all", [&] { return tanks[0].full(); });
        b.watch("half", [&] { return tanks[count / 2].full(); });
        CHECK(b.run() == "half 50, all 100");
    }
}

TEST_CASE("a run does not go on for levels that a shut flow has cut off from the waiting puck") {
    Bench b;
    RateLevel spring{b.sim, "spring", {.value = 10}};
    RateLevel ditch{b.sim, "ditch"};
    RateLevel pond{b.sim, "pond", {.rate = 1, .high = 1000}};
    const RateFlow pump{b.sim, "pump", spring, ditch, 1};
    RateFlow valve{b.sim, "valve", ditch, pond, 2};
    b.watch("never", [&] { return spring > 10; });
    b.at(0, [&] { wait_until([&] { return pond >= 50; }), valve.set_max_rate(0); });
    CHECK(b.run().empty());
    CHECK(b.sim.now() == 40);
}

TEST_CASE("a loop carries nothing until something enters it, however little") {
    Bench b;
    RateLevel one{b.sim, "one"};
    RateLevel other{b.sim, "other"};
    RateLevel pond{b.sim, "pond"};
    const RateFlow there{b.sim, "there", one, other, 1000};
    const RateFlow back{b.sim, "back", other, one, 999};
    CHECK(there.rate() == 0);
    one.set_rate(1e-6);
    CHECK(back.rate() == 999);
    {
        // A thousandth of what goes round leaves, so a thousand times the inflow goes round.
        const RateFlow leak{b.sim, "leak", other, pond, 1};
        CHECK(there.rate() == Approx(1e-3).scale(0));
        CHECK(leak.rate() == one.rate());
    }
    CHECK(pond.net_rate() == 0);
}

TEST_CASE("what a bound cuts off is spilled or short") {
    Bench b{{.until = 10}};
    RateLevel butt{b.sim, "butt", {.rate = 13, .high = 20}};
    b.sim.schedule(5, [&] { butt.set_rate(-11); });
    b.sim.schedule(8, [&] { butt.add(23); });
    b.run();
    CHECK(b.result["butt"]["spilled"] == 5 * 13 - 20 + 3);
    CHECK(b.result["butt"]["shortfall"] == 3 * 11 - 20 + 2);
}

namespace {

struct Tank {
    double value;
    double rate;
    double high;
    double spilled = 0;
    double shortfall = 0;
};
struct Pump {
    std::size_t from;
    std::size_t to;
    double most;
    double moved = 0;
};

/// Chatter would show as many of these.
struct Instants : Observer {
    using Observer::Observer;
    void on_advance(Time) override { ++count; }
    int count = 0;
};

/// No rates are solved for. Each pump only slows down over the last `band` of its source's contents and of its
/// destination's room, and the levels find their own balance.
void take_small_step(std::vector<Tank>& tanks, std::vector<Pump>& pumps, double step, double band) {
    std::vector<double> gains(tanks.size());
    for (Pump& pump : pumps) {
        const double room = std::min(tanks[pump.from].value, tanks[pump.to].high - tanks[pump.to].value);
        const double amount = step * pump.most * std::min(1.0, room / band);
        pump.moved += amount;
        gains[pump.from] -= amount;
        gains[pump.to] += amount;
    }
    for (std::size_t i = 0; i < tanks.size(); ++i) {
        Tank& tank = tanks[i];
        const double value = tank.value + gains[i] + step * tank.rate;
        tank.spilled += std::max(0.0, value - tank.high);
        tank.shortfall += std::max(0.0, -value);
        tank.value = std::clamp(value, 0.0, tank.high);
    }
}

}  // namespace

TEST_CASE("random chains, forks, joins and loops conserve material, and agree with small steps") {
    constexpr int steps_per_unit = 1500;
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const auto up_to = [&](double most) { return most * static_cast<double>(1 + random() % 97) / 97; };
        Bench b{{.until = 10}};
        std::vector<Tank> tanks;
        std::vector<Pump> pumps;
        std::deque<RateLevel> levels;
        std::deque<RateFlow> flows;
        for (const std::size_t count = 3 + seed % 4; tanks.size() < count;) {
            const double high = 1 + up_to(5);
            // None starts at a bound, where the band would let a trace go round a loop.
            tanks.push_back({0.1 + up_to(high - 0.2), random() % 2 == 0 ? up_to(6) - 3 : 0, high});
            const Tank& tank = tanks.back();
            levels.emplace_back(b.sim, "tank", RateLevelOptions{.value = tank.value, .rate = tank.rate, .high = high});
        }
        for (const std::size_t count = tanks.size() - 1 + seed / 4 % 5; pumps.size() < count;) {
            const std::size_t from = random() % tanks.size();
            pumps.push_back({from, (from + 1 + random() % (tanks.size() - 1)) % tanks.size(), up_to(4)});
            flows.emplace_back(b.sim, "pump", levels[from], levels[pumps.back().to], pumps.back().most);
        }
        std::vector<double> unexplained;
        unexplained.reserve(tanks.size());
        for (const Tank& tank : tanks) unexplained.push_back(tank.value + 10 * tank.rate);
        for (int time = 1; time <= 10; ++time) {
            for (int step = 0; step < steps_per_unit; ++step) take_small_step(tanks, pumps, 1.0 / steps_per_unit, 0.01);
            const std::size_t changed = random() % pumps.size();
            if (const std::size_t i = changed % tanks.size(); time % 3 == 0) {
                const double value = tanks[i].value = tanks[i].high / 2;
                b.sim.schedule(time,
                               [&, i, value] { unexplained[i] += value - levels[i].value(), levels[i].set(value); });
            }
            if (time % 4 != 0) continue;
            const double most = pumps[changed].most = up_to(4);
            b.sim.schedule(time, [&flows, changed, most] { flows[changed].set_max_rate(most); });
        }
        Instants instants{b.sim};
        b.run();
        CHECK(instants.count < 30);

        for (std::size_t i = 0; i < pumps.size(); ++i) {
            CHECK(std::abs(flows[i].moved() - pumps[i].moved) < 0.15);
            unexplained[pumps[i].from] -= flows[i].moved();
            unexplained[pumps[i].to] += flows[i].moved();
        }
        for (std::size_t i = 0; i < tanks.size(); ++i) {
            const RateLevel& level = levels[i];
            CHECK(std::abs(unexplained[i] - level.value() - level.spilled() + level.shortfall()) < 1e-12);
            CHECK(std::abs(level.value() - tanks[i].value) < 0.06);
            CHECK(std::abs(level.spilled() - tanks[i].spilled) + std::abs(level.shortfall() - tanks[i].shortfall) <
                  0.1);
        }
    }
}

TEST_CASE("misuse of flows") {
    check_error("to itself", [](Simulation& sim) {
        RateLevel tank{sim, "tank"};
        const RateFlow pump{sim, "pump", tank, tank, 1};
    });
    const auto check = [](const std::string& text,
                          const std::function<void(std::optional<RateLevel>&, RateFlow&)>& use) {
        check_error(text, [&](Simulation& sim) {
            RateLevel tank{sim, "tank"};
            std::optional<RateLevel> pond{std::in_place, sim, "pond"};
            RateFlow pump{sim, "pump", tank, *pond, 1};
            use(pond, pump);
        });
    };
    check("from 0 to 1e12, not -1", [](auto&, RateFlow& pump) { pump.set_max_rate(-1); });
    check("cannot follow moved()", [](auto&, RateFlow& pump) { wait_until([&] { return pump.moved() > 1; }); });
    check("has been destroyed", [](auto& pond, RateFlow& pump) {
        pond.reset();
        pump.set_max_rate(1);
    });
}
