#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("routes are the shortest, and respect one-way paths") {
    Simulation sim;
    Road road{sim};
    CHECK(road.network.distance(road.a, road.d) == 30);
    road.network.add_path(road.a, road.d, 12.5, {.one_way = true});
    CHECK(road.network.distance(road.a, road.d) == 12.5);
    CHECK(road.network.distance(road.b, road.d) == 20);
    CHECK(road.network.distance(road.d, road.a) == 30);
    CHECK(std::isinf(road.network.distance(road.a, road.network.add_location("island"))));
}

TEST_CASE("on random networks a vehicle takes the nearest load, by the distances of Floyd and Warshall") {
    constexpr std::size_t size = 30;
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        Bench b;
        Network network{b.sim, "network"};
        std::vector<Location> places;
        while (places.size() < size) places.push_back(network.add_location("place"));
        std::vector distance(size, std::vector(size, 1000));
        for (std::size_t i = 0; i < 2 * size; ++i) {  // A ring, and as many chords.
            const std::size_t from = i % size;
            const std::size_t to = (from + 1 + (i < size ? 0 : random() % (size - 1))) % size;
            const auto length = static_cast<int>(1 + random() % 3);
            const bool one_way = seed % 2 == 0 && random() % 2 == 0;
            network.add_path(places[from], places[to], length, {.one_way = one_way});
            distance[from][from] = 0;
            distance[from][to] = std::min(distance[from][to], length);
            if (!one_way) distance[to][from] = std::min(distance[to][from], length);
        }
        for (std::size_t via = 0; via < size; ++via)
            for (std::vector<int>& row : distance)
                for (std::size_t to = 0; to < size; ++to) row[to] = std::min(row[to], row[via] + distance[via][to]);

        struct Job {
            std::string name;
            std::size_t from;
            std::size_t to;
        };
        Fleet fleet{b.sim, "fleet", network, {.home = places[0]}};
        std::vector<Job> jobs;
        while (jobs.size() < 2 + seed) {
            const Job& job = jobs.emplace_back(Job{std::to_string(jobs.size()), random() % size, random() % size});
            order(b, fleet, job.name, 0, places[job.from], places[job.to]);
        }
        std::string expected;
        std::size_t at = 0;
        int time = 0;
        for (auto next = jobs.begin(); !jobs.empty();) {
            time += distance[at][next->from] + distance[next->from][next->to];
            expected += (expected.empty() ? "" : ", ") + next->name + ' ' + std::to_string(time);
            at = next->to;
            jobs.erase(next);
            next = std::min_element(jobs.begin(), jobs.end(), [&](const Job& one, const Job& other) {
                return distance[at][one.from] < distance[at][other.from];
            });
        }
        CHECK(b.run() == expected);
    }
}

TEST_CASE("vehicles queue for a path of limited capacity") {
    Bench b;
    const Road r{b.sim, {.capacity = 1}};
    Fleet fleet{b.sim, "fleet", r.network, {.vehicles = 2, .home = r.a}};
    order(b, fleet, "A", 0, r.a, r.c);
    order(b, fleet, "B", 0, r.a, r.c);
    CHECK(b.run() == "A 20, B 30");
    CHECK(b.result["fleet"]["blocked_share"] == Approx(10.0 / 60));
    CHECK(b.result["a - b"]["max_wait"] == 10);
}

TEST_CASE("gridlock is a deadlock with its cycle") {
    Bench b;
    const Road r{b.sim, {.capacity = 1}};
    Fleet east{b.sim, "east", r.network, {.home = r.a}};
    Fleet west{b.sim, "west", r.network, {.home = r.c}};
    order(b, east, "A", 0, r.a, r.c);
    order(b, west, "B", 0, r.c, r.a);
    CHECK(b.run().empty());
    REQUIRE(b.result.deadlock.size() == 2);
    CHECK(b.result.deadlock[0].puck == "east 1#3");
    CHECK(b.result.deadlock[0].waiting_for == "resource 'b - c' (held by west 1#4)");
    CHECK(b.result.deadlock[1].waiting_for == "resource 'a - b' (held by east 1#3)");
}

TEST_CASE("gridlock is named while others run on, even if a vehicle's puck was replaced") {
    for (const bool replaced : {false, true}) {
        Bench b{{.until = 50}};
        const Road r{b.sim, {.capacity = 1}};
        Fleet east{b.sim, "east", r.network, {.home = r.a}};
        Fleet west{b.sim, "west", r.network, {.home = r.c}};
        send(b, "A", 0, [&](Load& load) { east.carry(load, r.a, r.c); });
        send(b, "B", 0, [&](Load& load) { west.carry(load, r.c, r.a); });
        if (replaced) b.at(5, [&] { east.holders().front().cancel(); });
        b.at(99, [] {});
        b.run();
        CHECK(b.result.deadlock.size() == 2);
    }
}

TEST_CASE("routes that share no path take turns at a junction") {
    for (const int room : {1, 2}) {
        Bench b;
        Resource junction{b.sim, "junction", room};
        Network streets{b.sim, "streets"};
        const Location centre = streets.add_location("centre");
        const auto arm = [&](const char* name) {
            const Location end = streets.add_location(name);
            streets.add_path(end, centre, 2, {.zone = &junction});
            return end;
        };
        const Location north = arm("north");
        const Location west = arm("west");
        const Location south = arm("south");
        const Location east = arm("east");
        Fleet down{b.sim, "down", streets, {.home = north, .unload_time = 5}};
        Fleet across{b.sim, "across", streets, {.home = west, .unload_time = 5}};
        order(b, down, "A", 0, north, south);
        order(b, across, "B", 1, west, east);
        CHECK(b.run() == (room == 1 ? "A 9, B 13" : "A 9, B 10"));
        CHECK(junction.entries() == 2);
        CHECK(junction.mean_time() == Approx(4));
        CHECK(b.result["across"]["blocked_share"] == Approx(room == 1 ? 3.0 / 13 : 0));
    }
}

namespace {

/// door - mouth - first - second, 10 apart, in which all beyond the mouth is a zone.
struct Aisle : Bench {
    explicit Aisle(int room, std::optional<int> room_on_a_path = {}) : zone(sim, "aisle", room) {
        network.add_path(door, mouth, 10);
        network.add_path(mouth, first, 10, {.capacity = room_on_a_path, .zone = &zone});
        network.add_path(first, second, 10, {.capacity = room_on_a_path, .zone = &zone});
    }

    Resource zone;
    Network network{sim, "store"};
    Location door = network.add_location("door");
    Location mouth = network.add_location("mouth");
    Location first = network.add_location("first", {.zone = &zone});
    Location second = network.add_location("second", {.zone = &zone});
};

}  // namespace

TEST_CASE("a vehicle keeps an aisle while it loads there, even if its puck is replaced") {
    for (const bool replaced : {false, true}) {
        Aisle a{1};
        Fleet fleet{a.sim, "fleet", a.network, {.vehicles = 2, .home = a.door, .load_time = 3}};
        order(a, fleet, "A", 0, a.second, a.door);  // In the aisle from 10 to 53.
        order(a, fleet, "B", 1, a.first, a.door);
        if (replaced) a.at(31, [&] { fleet.holders().front().cancel(); });
        CHECK(a.run() == "A 63, B 86");
        CHECK((a.zone.entries() == 2 && a.zone.idle()));
    }
}

TEST_CASE("a vehicle gives up its zone to stand idle, and needs it again to load") {
    Aisle a{1};
    Fleet fleet{a.sim, "fleet", a.network, {.vehicles = 2, .home = a.door, .load_time = 3}};
    order(a, fleet, "A", 0, a.door, a.second);
    order(a, fleet, "B", 20, a.door, a.first);  // In the aisle from 33 to 43.
    order(a, fleet, "C", 35, a.second, a.first);
    CHECK(a.run() == "A 33, B 43, C 56");
}

TEST_CASE("a path's capacity holds within a zone") {
    Aisle a{2, 1};
    Fleet fleet{a.sim, "fleet", a.network, {.vehicles = 3, .home = a.mouth, .unload_time = 15}};
    for (const char* name : {"A", "B", "C"}) order(a, fleet, name, 0, a.mouth, a.second);
    CHECK(a.run() == "A 35, B 45, C 70");
}

TEST_CASE("other pucks can seize a zone, and an errand that ends in it keeps it") {
    Aisle a{1};
    const auto charge = [&](Vehicle& vehicle) {
        vehicle.drive_to(a.first);
        wait_for(7);
    };
    Fleet fleet{a.sim, "fleet", a.network, {.home = a.door, .between_jobs = charge}};
    a.job("cleaner", a.zone, 0, 25);
    order(a, fleet, "A", 0, a.door, a.mouth);
    a.job("inspector", a.zone, 26, 1);
    CHECK(a.run() == "A 10, cleaner 0-25, inspector 42-43");
}

TEST_CASE("a zone that is closed keeps vehicles out, and one that evicts stops those inside") {
    Aisle a{1};
    Fleet fleet{a.sim, "fleet", a.network, {.home = a.door}};
    a.zone.set_capacity(0);
    a.at(14, [&] { a.zone.set_capacity(1); });
    a.at(20, [&] {
        const Outage spill{a.zone};
        wait_for(7);
    });
    order(a, fleet, "A", 0, a.door, a.second);
    CHECK(a.run() == "A 41");
}

TEST_CASE("zones that lock each other are a deadlock with its cycle") {
    Bench b;
    Resource left{b.sim, "left"};
    Resource right{b.sim, "right"};
    Network line{b.sim, "line"};
    const Location start = line.add_location("start");
    const Location middle = line.add_location("middle");
    const Location end = line.add_location("end");
    line.add_path(start, middle, 1, {.zone = &left});
    line.add_path(middle, end, 1, {.zone = &right});
    Fleet east{b.sim, "east", line, {.home = start}};
    Fleet west{b.sim, "west", line, {.home = end}};
    order(b, east, "A", 0, start, end);
    order(b, west, "B", 0, end, start);
    CHECK(b.run().empty());
    REQUIRE(b.result.deadlock.size() == 2);
    CHECK(b.result.deadlock[0].waiting_for == "resource 'right' (held by west 1#4)");
}
