#include <deque>
#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

namespace {

/// All in whole numbers, at a speed of 1.
struct Script {
    struct Item {
        int arrives;
        int length;
        int stays_at_end;
        int cancelled_at;
    };
    static constexpr int end = 300;

    explicit Script(unsigned seed) : accumulating(seed % 2 == 0) {
        std::mt19937 random{seed};
        const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
        length = 4 + below(20);
        for (int i = 0, time = 0; i < 30; ++i) {
            time += below(6);
            // No two are cancelled at one time.
            const int cancelled_at = below(3) == 0 ? (time / 30 + below(2)) * 30 + i : -1;
            items.push_back({time, 1 + below(4), below(3) * below(5), cancelled_at});
        }
        for (int time = below(20); time < end; time += 1 + below(25)) switches.push_back(time);
    }

    bool accumulating;
    int length;
    std::vector<Item> items;
    /// The times at which the belt stops and starts, by turns.
    std::vector<int> switches;
};

/// When each item got on and reached the end, or -1.
using Times = std::vector<std::pair<int, int>>;

/// Moves every item at every step.
class StepByStep {
public:
    explicit StepByStep(const Script& script) : script_(script), times_(script.items.size(), {-1, -1}) {}

    Times run() {
        bool running = true;
        for (int time = 0; time < Script::end; ++time) {
            for (std::size_t i = 0; i < times_.size(); ++i)
                if (item(i).arrives == time && (item(i).cancelled_at < 0 || item(i).cancelled_at >= time))
                    line_.push_back(i);
            get_off_and_on(time);
            std::erase_if(line_, [&](std::size_t i) { return item(i).cancelled_at == time; });
            std::erase_if(belt_, [&](const Rider& rider) { return item(rider.index).cancelled_at == time; });
            get_off_and_on(time);
            if (std::count(script_.switches.begin(), script_.switches.end(), time) > 0) running = !running;
            if (running) move();
        }
        return times_;
    }

private:
    struct Rider {
        std::size_t index;
        int front;
    };

    const Script::Item& item(std::size_t index) const { return script_.items[index]; }
    void get_off_and_on(int time) {
        if (!belt_.empty() && belt_.front().front == script_.length) {
            int& reached_end = times_[belt_.front().index].second;
            if (reached_end < 0) reached_end = time;
            if (time == reached_end + item(belt_.front().index).stays_at_end) belt_.pop_front();
        }
        if (line_.empty() || (!belt_.empty() && belt_.back().front < item(belt_.back().index).length)) return;
        int needed = item(line_.front()).length;
        for (const Rider& rider : belt_) needed += item(rider.index).length;
        if (needed > script_.length) return;
        times_[line_.front()].first = time;
        belt_.push_back({line_.front(), 0});
        line_.pop_front();
    }
    void move() {
        int limit = script_.length;
        if (!script_.accumulating && !belt_.empty() && belt_.front().front == limit) return;
        for (Rider& rider : belt_) {
            rider.front = std::min(rider.front + 1, limit);
            limit = rider.front - item(rider.index).length;
        }
    }

    const Script& script_;
    Times times_;
    std::deque<std::size_t> line_;
    std::deque<Rider> belt_;
};

Times simulate(const Script& script) {
    struct Boardings : Observer {
        Boardings(Simulation& sim, Times& record) : Observer(sim), times(record) {}
        void on_element(const ElementEvent& event) override {
            if (event.kind == ElementEvent::Kind::seize)
                times[event.puck.id() - 1].first = static_cast<int>(simulation().now());
        }
        Times& times;
    };
    Times times(script.items.size(), {-1, -1});
    Bench b{{.until = Script::end}};
    const Boardings boardings{b.sim, times};
    Conveyor belt{b.sim, "belt", {.length = 1.0 * script.length, .accumulating = script.accumulating}};
    std::vector<Puck> pucks;
    for (const Script::Item& item : script.items) {
        pucks.push_back(b.at(item.arrives, [&, &reached_end = times[pucks.size()].second] {
            Load load{{.length = 1.0 * item.length}};
            belt.convey(load);
            reached_end = static_cast<int>(now());
            wait_for(item.stays_at_end);
        }));
    }
    for (std::size_t i = 0; i < pucks.size(); ++i) {
        if (script.items[i].cancelled_at < 0) continue;
        b.at(script.items[i].cancelled_at, [puck = pucks[i]] {
            settle();
            puck.cancel();
        });
    }
    for (const int time : script.switches) b.sim.schedule(time, [&] { belt.running() ? belt.stop() : belt.start(); });
    b.run();
    return times;
}

}  // namespace

TEST_CASE("conveyors agree with a reference that moves every item at every step") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        const Script script{seed};
        REQUIRE(simulate(script) == StepByStep{script}.run());
    }
}

TEST_CASE("the transit time is length over speed, and loads follow at their own length") {
    Bench b;
    Conveyor first{b.sim, "first", {.length = 10, .speed = 3, .item_length = 0.5}};
    Conveyor second{b.sim, "second", {.length = 2, .speed = 3, .item_length = 0.5}};
    for (const int place : {0, 1, 2}) {
        send(b, "A", 0, [&, place](Load& load) {
            first.convey(load);
            second.convey(load);
            CHECK(now() == 4 + place / 6.0);
        });
    }
    b.run();
    CHECK(b.result["first"]["mean_stay"] == Approx(10.0 / 3));
    CHECK(b.result["first"]["exits"] == 3);
}

TEST_CASE("ten items of 0.1 fill a length of 1") {
    Bench b;
    Conveyor belt{b.sim, "belt", {.length = 1, .speed = 1.1, .item_length = 0.1}};
    for (int i = 0; i < 12; ++i) {
        send(b, "A", 0, [&](Load& load) {
            belt.convey(load);
            suspend();
        });
    }
    b.run();
    CHECK(belt.contents() == 10);
    CHECK(belt.waits().still_waiting.count() == 2);
    CHECK(b.result.deadlock.empty());
}

TEST_CASE("a conveyor's state wakes conditions, and its time is split") {
    Bench b{{.warmup = 2, .until = 22}};
    Conveyor belt{b.sim, "belt", {.length = 8, .item_length = 2}};
    send(b, "A", 0, [&](Load& load) {
        belt.convey(load);
        wait_for(4);
    });
    b.watch("room", [&] { return belt.has_room(); });
    b.watch("blocked", [&] { return belt.blocked(); });
    b.sim.schedule(3, [&] { belt.stop(); });
    b.sim.schedule(5, [&] { belt.start(); });
    CHECK(b.run() == "room 2, blocked 10, A 14");
    CHECK(b.result["belt"]["busy_share"] == Approx(0.3));
    CHECK(b.result["belt"]["stopped_share"] == Approx(0.1));
    CHECK(b.result["belt"]["blocked_share"] == Approx(0.2));
    CHECK(b.result["belt"]["starved_share"] == Approx(0.4));
    CHECK(belt.utilisation() == Approx(0.6 / 4));
}

TEST_CASE("a full loop is a deadlock") {
    Bench b;
    Conveyor belt{b.sim, "belt", {.length = 2}};
    Station station{b.sim, "station", {.input = 0}};
    for (int i = 0; i < 3; ++i) {
        send(b, "A", 0, [&](Load& load) {
            for (;;) {
                belt.convey(load);
                station.process(load, 1);
            }
        });
    }
    b.run();
    CHECK(b.result.deadlock.size() >= 2);
}

TEST_CASE("misuse of conveyors") {
    check_error("its length must be above 0", [](Simulation& sim) { Conveyor c{sim, "c", {}}; });
    check_error("its speed must be", [](Simulation& sim) { Conveyor c{sim, "c", {.length = 1, .speed = NAN}}; });
    check_error("item_length must be", [](Simulation& sim) { Conveyor c{sim, "c", {.length = 1, .item_length = 0}}; });
    check_error("at most 1e9", [](Simulation& sim) { Conveyor c{sim, "c", {.length = 1, .speed = 1e-10}}; });
    check_error("a load of length 3 is longer than the conveyor, which is 2", [](Simulation& sim) {
        Conveyor c{sim, "c", {.length = 2}};
        Load load{{.length = 3}};
        c.convey(load);
    });
}

TEST_CASE("a change of speed applies to the loads that are under way") {
    for (const bool accumulating : {true, false}) {
        Bench b;
        Conveyor belt{b.sim, "belt", {.length = 20, .accumulating = accumulating}};
        for (const int time : {0, 4}) send(b, "box", time, [&](Load& load) { belt.convey(load); });
        b.sim.schedule(8, [&] { belt.set_speed(4); });
        // The second of these has to wait 10 for the first to clear the start, and a stop keeps the speed.
        b.sim.schedule(20, [&] { belt.set_speed(0.1); });
        for (int i = 0; i < 2; ++i) send(b, "crate", 20, [&](Load& load) { belt.convey(load); });
        b.sim.schedule(50, [&] { belt.stop(), belt.set_speed(0.5); });
        b.sim.schedule(60, [&] { belt.start(); });
        CHECK(b.run() == "box 11, box 12, crate 94, crate 96");
        CHECK(belt.speed() == 0.5);
    }
    check_error("call stop()", [](Simulation& sim) { Conveyor{sim, "belt", {.length = 1}}.set_speed(0); });
    check_error("out of range", [](Simulation& sim) { Conveyor{sim, "belt", {.length = 1}}.set_speed(1e-7); });
}

TEST_CASE("a conveyor shows where its loads are between two events") {
    for (const bool accumulating : {true, false}) {
        Bench b;
        Conveyor belt{b.sim, "belt", {.length = 20, .speed = 2, .accumulating = accumulating}};
        for (const int time : {0, 1, 6}) send(b, "box", time, [&](Load& load) { belt.convey(load), wait_for(50); });
        b.sim.step_until(12);
        std::vector<double> fronts;
        for (const Conveyor::Place& item : belt.items()) fronts.push_back(item.front);
        CHECK(fronts == (accumulating ? std::vector{20.0, 19.0, 12.0} : std::vector{20.0, 18.0, 8.0}));
    }
}
