#include <map>
#include <set>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// Checks that each element tells of each puck as "queue", then "seize" and "release" or else "give up".
struct Ledger : Observer {
    using Observer::Observer;
    using Kind = ElementEvent::Kind;

    void on_element(const ElementEvent& event) override {
        if (std::string_view{event.element->kind()} == "combiner" || event.line != LineKind::main ||
            event.kind == Kind::pass)
            return;
        // A vehicle keeps its path if its puck is replaced, so another may release it. These paths have room for one.
        const bool is_path = std::string_view{event.element->kind()} == "resource";
        if (is_path && event.kind == Kind::release) {
            CHECK(taken.erase(event.element->name()) == 1);
            return;
        }
        if (is_path && event.kind == Kind::seize) {
            CHECK(taken.insert(event.element->name()).second);
            return open[{event.element->name(), event.puck.id()}].clear();
        }
        std::string& last = open[{event.element->name(), event.puck.id()}];
        if (event.kind == Kind::queue) CHECK(last.empty());
        if (event.kind == Kind::seize) CHECK(last != "seize");
        if (event.kind == Kind::give_up || event.kind == Kind::serve) CHECK(last == "queue");
        if (event.kind == Kind::release) CHECK(last == "seize");
        if (event.kind == Kind::queue || event.kind == Kind::seize) last = event.word;
        if (event.kind == Kind::give_up || event.kind == Kind::release) last.clear();
    }
    bool is_settled() const {
        return taken.empty() &&
               std::all_of(open.begin(), open.end(), [](const auto& entry) { return entry.second.empty(); });
    }

    std::map<std::pair<std::string, std::uint64_t>, std::string> open;
    std::set<std::string> taken;
};

/// One of everything in a row, each with too little room.
struct Plant : Bench {
    static constexpr int parts = 5;

    explicit Plant(bool accumulating, bool zoned = false)
        : belt(sim, "belt", {.length = 2, .accumulating = accumulating}), road(sim, zoned ? &aisle : nullptr) {
        for (int i = 0; i < parts; ++i) {
            at(0, [this, i] {
                Load load{{.type = i % 2}};
                for (bool done = false; !done;) {
                    try {
                        make(load);
                        done = true;
                    } catch (const Interrupt&) {
                        load.leave();
                    }
                }
                ++finished;
            });
        }
    }
    void make(Load& load) {
        saw.process(load, 1, {.pull = &drill});
        drill.process(load, 2);
        belt.convey(load);
        fleet.carry(load, road.b, road.d);
        try {
            if (pairs.combine_within(3, load)) oven.process(load, 4);
        } catch (...) {
            load.split();
            throw;
        }
    }
    void check_nothing_is_lost() {
        CHECK(result.waiting_count == 0);
        CHECK(ledger.is_settled());
        for (const Station* station : {&saw, &drill, &oven}) {
            CHECK((station->contents() == 0 && station->in_use() == 0));
            CHECK(station->has_room() != (station->broken() == 1));
            CHECK(group(*station, "room kept for").empty());
        }
        CHECK((belt.contents() == 0 && belt.has_room() && aisle.idle()));
        CHECK((fleet.free() == 2 && fleet.on_board() == 0 && fleet.claimed() == 0 && fleet.ready() == 0));
        CHECK((fleet.vehicle(1).location() == road.a && fleet.vehicle(2).location() == road.a));
        for (const char* name : {"saw", "drill", "oven", "belt", "fleet"}) {
            double sum = 0;
            for (const Metric& metric : result[name].metrics) sum += metric.name.ends_with("_share") ? metric.value : 0;
            CHECK(sum == Approx(1));
        }
    }

    /// A one-way ring, on which two vehicles cannot lock.
    struct Ring : Road {
        Ring(Simulation& sim, Resource* zone) : Road(sim, {.one_way = true, .capacity = 1, .zone = zone}) {
            network.add_path(d, a, 10, {.one_way = true});
        }
    };

    Ledger ledger{sim};
    Station saw{sim, "saw", {.input = 1, .setup = [](int, int) { return 1; }}};
    Station drill{sim, "drill", {.input = 0, .output = 1}};
    Breakdowns faults{drill, 6, 1};
    Conveyor belt;
    Resource aisle{sim, "aisle"};
    Ring road;
    Fleet fleet{sim,
                "fleet",
                road.network,
                {.vehicles = 2,
                 .home = road.a,
                 .speed = 5,
                 .capacity = 2,
                 .load_time = 2,
                 .unload_time = 2,
                 .parking = {road.a}}};
    Combiner pairs{sim, "pairs", 2};
    Station oven{sim, "oven", {.input = 0}};
    int finished = 0;
};

/// Each keeps a newcomer out until the occupant leaves.
struct Places : Bench {
    Station station{sim, "station"};
    Station tight{sim, "tight", {.input = 0}};
    Conveyor belt{sim, "belt", {.length = 1}};
    Road road{sim};
    Fleet fleet{sim, "fleet", road.network, {.home = road.a, .load_time = 1}};
};

using Call = bool (*)(Places&, Load&, Time patience);

/// Each takes 1 once it is let in.
const std::map<std::string, Call> calls = {
    {"server", [](Places& p, Load& load, Time t) { return p.station.try_process_for(t, load, 1); }},
    {"entrance", [](Places& p, Load& load, Time t) { return p.tight.try_process_for(t, load, 1); }},
    {"conveyor", [](Places& p, Load& load, Time t) { return p.belt.try_convey_for(t, load); }},
    {"fleet", [](Places& p, Load& load, Time t) { return p.fleet.try_carry_for(t, load, p.road.a, p.road.a); }},
};

enum class Rival { time_out, interrupt, cancellation };

/// W calls at 1 and N at 2. At 5 the occupant leaves, and that ties with W's rival.
std::string play(Call call, Rival rival, bool grant_first) {
    Places p;
    Load occupant;
    p.at(0, [&] { call(p, occupant, 0); });
    const Puck waiter = send(p, "W", 1, [&](Load& load) {
        try {
            if (!call(p, load, rival == Rival::time_out ? Time{4} : Time::never())) p.write("late");
        } catch (const Interrupt&) {
            p.write("interrupted");
        }
    });
    send(p, "N", 2, [&](Load& load) { call(p, load, Time::never()); });
    p.at(5, [&] {
        if (grant_first) occupant.leave();
        if (rival == Rival::interrupt) waiter.interrupt();
        if (rival == Rival::cancellation) waiter.cancel();
        occupant.leave();
    });
    return p.run();
}

}  // namespace

TEST_CASE("a grant beats a time-out, and is passed on after an interrupt or a cancellation") {
    for (const auto& entry : calls) {
        for (const bool grant_first : {true, false}) {
            INFO(entry.first, grant_first);
            CHECK(play(entry.second, Rival::time_out, grant_first) == "W 6, N 7");
            CHECK(play(entry.second, Rival::interrupt, grant_first) == "interrupted, W 5, N 6");
            CHECK(play(entry.second, Rival::cancellation, grant_first) == "N 6");
        }
    }
}

TEST_CASE("a load that gives up keeps the place that it had") {
    for (const char* name : {"entrance", "conveyor", "fleet"}) {
        Places p;
        Load occupant;
        p.at(0, [&] { calls.at(name)(p, occupant, 0); });
        send(p, "W", 0, [&](Load& load) {
            p.station.process(load, 1);
            CHECK_FALSE(calls.at(name)(p, load, 2));
            CHECK(p.station.blocked() == 1);
        });
        CHECK(p.run() == "W 3");
    }
}

TEST_CASE("cancelling or interrupting any puck after any event loses no vehicle and no space") {
    // Whether it disturbed anyone. Those after the parts are the vehicles' pucks.
    const auto disturb = [](int steps, std::size_t victim, bool cancel) {
        Plant plant{steps % 2 == 0, steps % 3 == 0};
        for (int step = 0; step < steps; ++step)
            if (!plant.sim.step()) return plant.run(), false;
        const std::vector<Puck> pucks = plant.sim.pucks();
        if (victim >= pucks.size()) return plant.run(), false;
        const bool loses_a_part = cancel && pucks[victim].id() <= Plant::parts;
        cancel ? pucks[victim].cancel() : static_cast<void>(pucks[victim].interrupt());
        plant.run();
        INFO(steps, " ", victim, " ", cancel);
        CHECK(plant.finished == Plant::parts - (loses_a_part ? 1 : 0));
        plant.check_nothing_is_lost();
        return true;
    };
    int steps = 0;
    for (; disturb(steps, 0, true); ++steps) {
        for (std::size_t victim = 1; disturb(steps, victim, true);) ++victim;
        for (std::size_t victim = 0; disturb(steps, victim, false);) ++victim;
    }
    CHECK(steps > 80);
}

TEST_CASE("a run may end at any moment, with frozen statistics and no false deadlock") {
    for (int time = 1; time < 50; ++time) {
        Plant ended{true};
        const Result result = ended.sim.run_until(time);
        for (const Element* element : std::initializer_list<const Element*>{&ended.drill, &ended.belt, &ended.fleet})
            for (const char* metric : {"contents", "exits", "still_waiting", "gave_up"})
                CHECK(element->summary()[metric] == result[element->name()][metric]);
        for (const WaitingPuck& stuck : result.deadlock) FAIL_CHECK(time, ": ", stuck.puck, " ", stuck.waiting_for);
    }
}

TEST_CASE("an element may outlive its simulation, and a load its element") {
    {
        std::optional<Simulation> sim{std::in_place};
        Station station{*sim, "station"};
        Conveyor belt{*sim, "belt", {.length = 5}};
        const Road road{*sim};
        Fleet fleet{*sim, "fleet", road.network, {.home = road.a}};
        const auto start = [&](const std::function<void(Load&)>& steps) {
            sim->spawn("part", [steps] {
                Load load;
                steps(load);
                suspend();
            });
        };
        start([&](Load& load) { station.process(load, 1); });
        start([&](Load& load) { belt.convey(load); });
        start([&](Load& load) { fleet.carry(load, road.a, road.a); });
        CHECK_NOTHROW(sim->step_until(2));
        sim.reset();
    }
    for (const auto& entry : calls) {
        for (const bool at_rest : {true, false}) {
            auto places = std::make_unique<Places>();
            Load load;
            places->at(0, [&] { entry.second(*places, load, 0); });
            places->sim.step_until(at_rest ? 2 : 0.5);
            places.reset();
        }
    }
}

TEST_CASE("destroying an element under a load in transit is an error") {
    check_error("conveyor 'belt' was destroyed while", [](Simulation& sim) {
        Conveyor belt{sim, "belt", {.length = 5}};
        spawn("rider", [&] {
            Load load;
            belt.convey(load);
        });
        wait_for(1);
    });
    check_error("fleet 'fleet' was destroyed while", [](Simulation& sim) {
        const Road road{sim};
        Fleet fleet{sim, "fleet", road.network, {.home = road.a}};
        spawn("rider", [&] {
            Load load;
            fleet.carry(load, road.a, road.d);
        });
        wait_for(1);
    });
    check_error("station 'mill' was destroyed while", [](Simulation& sim) {
        Station mill{sim, "mill"};
        spawn("part", [&] {
            Load load;
            mill.process(load, 5);
        });
        wait_for(1);
    });
}
