// Vehicles that go off shift or break down.

#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("off shift a vehicle takes no work and holds no zone") {
    for (const Cut cut : {Cut::finish, Cut::evict}) {
        Bench b{{.unit = 1h}};
        Resource zone{b.sim, "zone"};
        const Road r{b.sim, {.zone = &zone}};
        Fleet fleet{
            b.sim, "fleet", r.network, {.home = r.a, .speed = 2, .roster = {.duties = {{8h, 16h}}, .cut = cut}}};
        order(b, fleet, "A", 0, r.a, r.d);
        order(b, fleet, "B", 9, r.d, r.c);
        b.at(9, [&] {
            const Hold walker = zone.seize();
            b.note("walker");
        });
        b.sim.step_until(30);
        CHECK((fleet.vehicle(1).state() == VehicleState::off_shift && zone.idle() && fleet.free() == 0));
        // It finishes the job as overtime, or it spends the night at c with each load.
        CHECK(b.run() == (cut == Cut::finish ? "walker 23, A 23, B 37" : "walker 18, A 37, B 56"));
        CHECK(fleet.utilisation() == 1);
    }
}

TEST_CASE("a puck that keeps its vehicle has its breaks and its nights, and the hours show it") {
    Bench b{{.unit = 1h, .until = 48}};
    const Road r{b.sim};
    Fleet fleet{b.sim,
                "fleet",
                r.network,
                {.home = r.a, .speed = 5, .roster = {.duties = {{8h, 16h}}, .breaks = {{11h, 12h}}}}};
    b.at(0, [&] {
        for (VehicleHold truck = fleet.seize(); now() < 33; b.note("back")) {
            truck.drive_to(r.b);
            truck.load();
            wait_for(now() < 12 ? 1 : 0);
            truck.drive_to(r.a);
            truck.unload();
        }
    });
    b.sim.step_until(24);
    // It takes its break late, from 13, and has stood for one of its nine hours.
    const TimeRatio use = fleet.time_ratios().front();
    CHECK((use.metric.name == "utilisation" && use.part == 8 && use.whole == 9));
    CHECK(b.run() == "back 13, back 18, back 36");
}

TEST_CASE("a vehicle that breaks down stands where it is, and leaves its load to another") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.vehicles = 2, .home = r.a, .tank = TankOptions{100, 1, 2}}};
    const auto fail = [&](Time time, int number, Time repair) {
        b.at(time, [&fleet, number, repair] {
            const Outage outage{fleet.units().unit(number)};
            wait_for(repair);
        });
    };
    order(b, fleet, "A", 0, r.b, r.d);
    fail(4, 1, 100);
    fail(20, 2, 7);
    b.sim.step_until(25);
    for (const auto& [number, share] : {std::pair{1, 0.4}, {2, 0.6}}) {
        const Vehicle& truck = fleet.vehicle(number);
        CHECK((truck.state() == VehicleState::broken && !truck.moving() && truck.position().share == Approx(share)));
    }
    CHECK(b.run() == "A 41");
    CHECK((fleet.vehicle(1).tank().value() == 90 && fleet.vehicle(2).tank().value() == 50));
    CHECK(b.result["fleet"]["broken_share"] == Approx(107.0 / 220));
}

TEST_CASE("a vehicle in a zone that is closed stands still, and uses no fuel") {
    Bench b;
    Resource zone{b.sim, "zone"};
    const Road r{b.sim, {.zone = &zone}};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .tank = TankOptions{20, 1}}};
    order(b, fleet, "A", 0, r.a, r.b);
    b.at(4, [&] {
        const Outage rockfall{zone};
        wait_for(30);
    });
    b.sim.step_until(20);
    const Vehicle& truck = fleet.vehicle(1);
    CHECK((truck.state() == VehicleState::blocked && !truck.moving() && truck.position().share == Approx(0.4)));
    CHECK(b.run() == "A 40");
    CHECK((truck.tank().value() == 10 && b.result["fleet"]["blocked_share"] == Approx(0.75)));
}

TEST_CASE("a vehicle drives the rest of its path after an eviction, whatever the zone does to other holders") {
    for (const Preempted outcome : {Preempted::restart, Preempted::drop}) {
        Bench b;
        Resource zone{b.sim, "zone", 1, {.preempted = outcome}};
        const Road r{b.sim, {.zone = &zone}};
        Fleet fleet{b.sim, "fleet", r.network, {.home = r.a}};
        order(b, fleet, "A", 0, r.a, r.b);
        b.at(4, [&] {
            const Outage rockfall{zone};
            wait_for(30);
        });
        CHECK(b.run() == "A 40");
    }
}

TEST_CASE("a repair that outlasts the shift leaves no vehicle in a zone overnight") {
    Bench b{{.unit = 1h}};
    Resource zone{b.sim, "zone"};
    const Road r{b.sim, {.zone = &zone}};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .speed = 2, .roster = {.duties = {{8h, 16h}}}}};
    const Breakdowns faults{fleet.units(), 100, 4, {.wear = Wear::busy, .each_unit = true, .first = 7}};
    order(b, fleet, "A", 0, r.a, r.d);
    b.at(9, [&] {
        const Hold walker = zone.seize();
        b.note("walker");
    });
    CHECK(b.run() == "walker 22, A 37");
    CHECK(b.result["fleet"]["failures"] == 1);
}

TEST_CASE("vehicles that fail by the clock are broken for the share that theory gives") {
    Bench b{{.seed = 3, .until = 40'000}};
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.vehicles = 10, .home = r.a}};
    const Breakdowns faults{fleet.units(), Exponential{.mean = 90}, 10, {.each_unit = true}};
    const Source loads{b.sim, "load", 10, [&] {
                           Load load;
                           fleet.carry(load, r.a, r.c);
                       }};
    b.run();
    CHECK(b.result["fleet"]["broken_share"] == Approx(0.1).epsilon(0.005));
    CHECK(b.result["fleet"]["carrying_share"] == Approx(0.2).epsilon(0.002));
}

namespace {

/// Follows the vehicles by the fleet's events alone, as a map does.
struct Tracker : Observer {
    Tracker(Simulation& sim, const Fleet& watched) : Observer(sim), fleet(watched) {}
    void on_element(const ElementEvent& event) override {
        if (event.element != &fleet || event.unit == 0) return;
        Time& due = arrivals.at(static_cast<std::size_t>(event.unit));
        if (event.kind == ElementEvent::Kind::start) due = simulation().now() + Time{event.amount};
        if (event.kind != ElementEvent::Kind::stop) return;
        if (fleet.vehicle(event.unit).position().time_left == Time{}) CHECK(due == simulation().now());
    }

    const Fleet& fleet;
    std::array<Time, 6> arrivals{};
};

}  // namespace

TEST_CASE("with shifts, failures, zones and cancellations all at once, every load arrives and the rules hold") {
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        Bench b{{.seed = seed, .unit = 10min}};
        Resource zone{b.sim, "zone", 2};
        const Road r{b.sim, {.zone = &zone}};
        const std::array places{r.a, r.b, r.c, r.d};
        Fleet fleet{b.sim,
                    "fleet",
                    r.network,
                    {.types = {{"large", 2, 3}, {"small", 3, 1, 3}},
                     .home = r.a,
                     .load_time = 1,
                     .roster = {.duties = {{6h, 14h, 5}, {14h, 20h, 2, DaySet::daily(), seed % 5 == 0}},
                                .breaks = {{9h, 10h, 3}},
                                .cut = seed % 2 == 0 ? Cut::finish : Cut::evict},
                     .parking = seed % 3 == 0 ? std::vector{r.b} : std::vector<Location>{}}};
        const Wear wear = std::array{Wear::clock, Wear::busy, Wear::count}.at(seed / 2 % 3);
        const Breakdowns faults{
            fleet.units(),
            Exponential{.mean = wear == Wear::count ? 3.0 : 60.0},
            Uniform{1, 30},
            {.wear = wear, .cut = seed % 7 == 0 ? Cut::finish : Cut::evict, .each_unit = seed < 50}};
        std::optional<Breakdowns> closures;
        if (seed % 4 == 1) closures.emplace(zone, Exponential{.mean = 40}, Uniform{1, 15});
        const Tracker tracker{b.sim, fleet};
        int unfinished = 0;
        for (int job = 0; job < 30; ++job) {
            const Time time = random() % 300;
            const Location from = places.at(random() % 4);
            const Location to = places.at(random() % 4);
            const auto kind = static_cast<int>(random() % 8);
            const bool is_cancelled = random() % 5 == 0;
            unfinished += is_cancelled ? 0 : 1;
            const Puck puck = b.at(time, [&, from, to, kind, is_cancelled] {
                if (Load load{{.size = kind % 3 + 1}}; kind > 3) {
                    fleet.carry(load, from, to);
                } else {
                    VehicleHold truck = kind == 0 ? fleet.seize() : fleet.seize(kind);
                    truck.drive_to(from), truck.load(), truck.drive_to(to), truck.unload();
                }
                unfinished -= is_cancelled ? 0 : 1;
            });
            if (is_cancelled) b.sim.schedule(time + random() % 60, [puck] { puck.cancel(); });
        }
        for (double time = 0.123; time < 400; time += 3) {
            b.sim.step_until(time);
            int may_be_in_zone = 0;
            for (int number = 1; number <= 5; ++number) {
                const Vehicle& truck = fleet.vehicle(number);
                const VehicleState state = truck.state();
                may_be_in_zone += state != VehicleState::off_shift && state != VehicleState::idle ? 1 : 0;
                CHECK(truck.cargo() <= truck.capacity());
                CHECK(!(truck.moving() && (state == VehicleState::off_shift || state == VehicleState::broken)));
            }
            CHECK(zone.in_use() <= may_be_in_zone);
        }
        b.run();
        CHECK(unfinished == 0);
        CHECK((fleet.ready() == 0 && fleet.claimed() == 0 && b.result.waiting_count == 0));
    }
}

TEST_CASE("a held vehicle that stands empty goes off shift, unless it is at a shovel") {
    for (const auto& [start, digs] : {std::pair{0, false}, {7, false}, {0, true}, {7, true}}) {
        Bench b{{.unit = 1h, .until = 20}};
        Resource zone{b.sim, "zone"};
        Facility shovel{b.sim, "shovel"};
        Network pit{b.sim, "pit"};
        const Location tip = pit.add_location("tip");
        const Location face = pit.add_location("face", {.zone = &zone});
        pit.add_path(tip, face, 2);
        Fleet fleet{b.sim, "fleet", pit, {.home = tip, .roster = {.duties = {{0h, 8h}}}}};
        b.at(0, [&, start = start] {
            const Hold turn = shovel.seize();
            wait_for(start == 0 ? 0 : 12);
        });
        b.at(start, [&, digs = digs] {
            VehicleHold truck = fleet.seize();
            truck.drive_to(face);
            const Hold turn = digs ? shovel.seize() : Hold{};
            wait_for(50);
        });
        b.sim.step_until(19);
        CHECK(fleet.vehicle(1).state() == (digs ? VehicleState::standing : VehicleState::off_shift));
        CHECK(zone.idle() == !digs);
        b.run();
        CHECK(b.result["fleet"]["overtime"] == (digs ? 12 : start == 7 ? 1 : 0));
    }
}

TEST_CASE("a fleet's utilisation by the hour leaves out the time off shift") {
    Bench b{{.unit = 1h, .until = 24}};
    const Road r{b.sim};
    Fleet fleet{
        b.sim, "fleet", r.network, {.vehicles = 4, .home = r.a, .roster = {.duties = {{0h, 24h}, {12h, 24h, 3}}}}};
    const Tabulation halves{fleet, RowsBy::period(12h)};
    order(b, fleet, "A", 6, r.a, r.b);
    b.run();
    const auto rows = halves.summary().rows;
    REQUIRE(rows.size() == 2);
    CHECK((rows[0]["utilisation"] == Approx(6.0 / 12) && rows[1]["utilisation"] == Approx(4.0 / 48)));
}
