#include <random>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;

TEST_CASE("a puck drives a vehicle, which then goes back to carrying loads") {
    Bench b{{.until = 100}};
    const Road r{b.sim};
    Fleet fleet{b.sim,
                "fleet",
                r.network,
                {.home = r.a, .speed = 2, .loaded_speed = 1, .capacity = 8, .load_time = 3, .unload_time = 1}};
    b.at(0, [&] {
        VehicleHold truck = fleet.seize();
        truck.drive_to(r.c);
        wait_for(6);
        truck.load(2.5);
        truck.drive_to(r.d);
        truck.unload();
        b.note("tipped");
    });
    order(b, fleet, "crate", 1, r.d, r.c);
    b.at(2, [&] {
        const VehicleHold none = fleet.try_seize_for(5, 1);
        CHECK((!none && fleet.ready() == 1));
        const VehicleHold truck = fleet.seize(1);
        b.note("next at " + truck.location().name());
    });
    CHECK(b.run() == "tipped 30, crate 44, next at c 44");
    CHECK((fleet.delivered() == 2 && fleet.cargo_delivered() == 3.5 && fleet.cargo_rate() == 0.035));
    for (const auto& [metric, time] :
         {std::pair{"fetching_share", 10}, {"standing_share", 6}, {"handling_share", 8}, {"carrying_share", 20}})
        CHECK(b.result["fleet"][metric] == Approx(time / 100.0));
}

TEST_CASE("a vehicle changes hands only at a location, whatever becomes of its driver") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .parking = {r.a}}};
    const Puck first = b.at(0, [&] { fleet.seize().drive_to(r.d); });
    b.sim.schedule(14, [&] { first.cancel(); });  // It gets to c at 20, and heads back to park.
    b.at(23, [&] {
        VehicleHold truck = fleet.seize();
        b.note("has it at " + truck.location().name());
        spawn("relief", [&b, &r, own = std::move(truck)]() mutable { own.drive_to(r.c), b.note("relief"); });
    });
    CHECK(b.run() == "has it at b 30, relief 40");
    CHECK(fleet.vehicle(1).location() == r.a);
}

TEST_CASE("a vehicle whose driver is interrupted finishes its step, and stands") {
    for (const int repair : {0, 4}) {
        Bench b;
        const Road r{b.sim, {.capacity = 1}};
        Fleet fleet{b.sim, "fleet", r.network, {.vehicles = 2, .home = r.a, .tank = TankOptions{100, 1}}};
        fleet.units();
        const auto drive = [&](int number) {
            VehicleHold truck = fleet.seize(number);
            CHECK_THROWS_AS(truck.drive_to(r.d), Interrupt);
            wait_for(200);
            CHECK((truck.state() == VehicleState::standing && truck.tank().value() == (number == 1 ? 90 : 100)));
            CHECK(truck.location() == (number == 1 ? r.b : r.a));  // The second was still waiting for the path.
            truck.drive_to(r.a);
        };
        for (const int number : {1, 2})
            b.sim.schedule(5, [driver = b.at(number - 1, [&, number] { drive(number); })] { driver.interrupt(); });
        b.at(7, [&] {
            const Outage outage{fleet.units().unit(1)};
            wait_for(repair);
        });
        b.at(8, [&] {
            wait_until([&] { return fleet.vehicle(1).state() == VehicleState::standing; });
            b.note(fleet.vehicle(1).moving() ? "moves" : "stands");
        });
        CHECK(b.run() == "stands " + std::to_string(10 + repair));
    }
}

TEST_CASE("a tank that runs dry ends the run then, unless it is filled on the way") {
    for (const double refill : {2, 3}) {
        Bench b{{.until = 9.5}};
        const Road r{b.sim};
        Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .tank = TankOptions{7, 1}}};
        order(b, fleet, "A", 0, r.a, r.b);
        b.sim.schedule(5, [&] { fleet.vehicle(1).tank().add(refill); });
        if (refill == 3)
            CHECK_NOTHROW(b.run());
        else
            CHECK_THROWS_WITH(b.run(), doctest::Contains("vehicle 1 ran dry on its way from 'a' to 'b', and lacks 1."));
    }
}

TEST_CASE("a driver's stay lasts until the vehicle is given back, by whichever puck") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a}};
    const Tabulation stays{fleet, RowsBy::puck_name()};
    b.sim.spawn("first", [&] { fleet.seize().drive_to(r.c); });
    b.sim.spawn("second", [&] {
        VehicleHold truck = fleet.seize();
        truck.drive_to(r.b);
        spawn("relief", [&r, own = std::move(truck)]() mutable { own.drive_to(r.d); });
    });
    b.run();
    CHECK((stays.figure("first", "mean_time") == 20 && stays.figure("second", "mean_time") == 30));
    CHECK((stays.figure("second", "arrivals") == 1 && stays.figure("second", "mean_wait") == 20));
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

TEST_CASE("in a mixed fleet a load gets the nearest vehicle that can carry it") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.types = {{"lorry", 1, 5}, {"van", 1, 2, 2}}, .home = r.a}};
    order(b, fleet, "piano", 0, r.a, r.d, 4);
    order(b, fleet, "safe", 1, r.a, r.b, 3);  // It leaves the van to the box.
    order(b, fleet, "box", 2, r.a, r.d);
    order(b, fleet, "from b", 80, r.b, r.a);
    order(b, fleet, "from d", 100, r.d, r.c);
    CHECK(b.run() == "box 17, piano 30, safe 70, from b 90, from d 105");
    CHECK((fleet.vehicle(2).type() == "van" && fleet.vehicle(2).capacity() == 2));
}

TEST_CASE("speed depends on the vehicle, its load and the road, and handling on the place") {
    Bench b;
    Network hill{b.sim, "hill"};
    const Location foot = hill.add_location("foot", {.at = MapPoint{0, 0}});
    const Location bend = hill.add_location("bend", {.at = MapPoint{6, 0}});
    const Location top = hill.add_location("top");
    hill.add_path(foot, bend, {.speed_limit = 2, .via = {{3, 4}}});
    hill.add_path(bend, top, 60);
    CHECK(hill.distance(foot, hill.location("top")) == 70);
    const auto uphill = [&](const Vehicle& truck, const RoadAhead& road) {
        return road.to == top ? road.speed - truck.cargo() : road.speed;
    };
    const auto handling = [&](const Vehicle& truck) { return truck.location() == top ? 7 : truck.cargo(); };
    Fleet fleet{b.sim,
                "fleet",
                hill,
                {.home = top,
                 .speed = 10,
                 .loaded_speed = 6,
                 .speed_on = uphill,
                 .capacity = 3,
                 .load_time = handling,
                 .unload_time = handling}};
    order(b, fleet, "A", 0, foot, top, 2);
    b.sim.step_until(7);
    const Vehicle::Position place = fleet.vehicle(1).position();
    CHECK((place.from == 1 && place.to == 0 && place.path == 0U && place.time_left == 4));
    CHECK(place.share == Approx(0.2));
    CHECK(b.run() == "A " + std::to_string(6 + 5 + 2 + 5 + 15 + 7));
}

TEST_CASE("a trip is as long as its cell of a matrix, though a detour is shorter") {
    Bench b;
    const NetworkPlan plan{.places = {{"1001"}, {"1002"}, {"1003"}},
                           .distances = {{0, 4.5, 16.25}, {4.5, 0, 5.5}, {2, INFINITY, 0}}};
    const Network town{b.sim, "town", plan};
    const Location first = town.location("1001");
    const Location third = town.location("1003");
    CHECK((town.distance(first, third) == 16.25 && town.distance(third, first) == 2));
    Fleet fleet{b.sim, "fleet", town, {.home = first}};
    order(b, fleet, "there", 0, first, third);
    order(b, fleet, "again", 1, first, third);
    CHECK(b.run() == "there 16.25, again 34.5");
    check_error("from '1003' to '1002', and the matrix has no such", [&](Simulation& sim) {
        const Network roads{sim, "town", plan};
        Fleet vans{sim, "vans", roads, {.home = roads.location("1003")}};
        vans.seize().drive_to(roads.location("1002"));
    });
}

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

TEST_CASE("misuse of vehicles") {
    const auto check = [](const std::string& text, const std::function<void(Fleet&, const Road&)>& misuse) {
        check_error(text, [&](Simulation& sim) {
            const Road road{sim};
            Fleet fleet{sim, "f", road.network, {.home = road.a, .tank = TankOptions{20, 1}}};
            misuse(fleet, road);
        });
    };
    check("cannot load 2, as it has room for 1", [](Fleet& fleet, auto&) { fleet.seize().load(2); });
    check("no vehicle 2", [](Fleet& fleet, auto&) { fleet.seize(2).load(); });
    check("no vehicle 0. They are numbered from 1", [](Fleet& fleet, auto&) { fleet.seize(0).load(); });
    for (const DutyRoster& roster : {DutyRoster{{{8h, 16h, 3}}}, DutyRoster{{{0h, 16h, 2}, {15h, 20h}}}}) {
        Bench b{{.unit = 1h, .until = 24}};
        const Road r{b.sim};
        const auto run = [&] {
            const Fleet fleet{b.sim, "f", r.network, {.vehicles = 2, .home = r.a, .roster = roster}};
            b.run();
        };
        CHECK_THROWS_WITH(run(), doctest::Contains("3 vehicles are to be on duty, but it has only 2"));
    }
    check("this hold has no vehicle", [](auto&, const Road& r) { VehicleHold{}.drive_to(r.a); });
    check("Did you mean 'b'", [](auto&, const Road& r) { r.network.location("B"); });
    check_error("'a' has no coordinates", [](Simulation& sim) {
        Road r{sim};
        r.network.add_path(r.a, r.c);
    });
    check_error("both vehicles and types", [](Simulation& sim) {
        const Road r{sim};
        const Fleet fleet{sim, "f", r.network, {.vehicles = 2, .types = {{"van"}}, .home = r.a}};
    });
    check_error("was given a speed of 0", [](Simulation& sim) {
        const Road r{sim};
        Fleet fleet{sim, "f", r.network, {.home = r.a, .speed_on = [](auto&, auto&) { return 0; }}};
        fleet.seize().drive_to(r.b);
    });
}

TEST_CASE("a fleet that is destroyed lets go of the pucks that hold its vehicles") {
    for (const bool is_driving : {false, true}) {
        Bench b;
        const Road r{b.sim};
        std::optional<Fleet> fleet{std::in_place, b.sim, "fleet", r.network, FleetOptions{.vehicles = 2, .home = r.a}};
        fleet->units();
        b.at(0, [&] {
            VehicleHold truck = fleet->seize();
            truck.drive_to(r.b);
            is_driving ? truck.drive_to(r.c) : wait_for(10);
            b.note(truck ? "has it" : "lost it");
        });
        b.sim.schedule(15, [&] { fleet.reset(); });
        if (is_driving)
            CHECK_THROWS_AS(b.run(), ModelError);
        else
            CHECK(b.run() == "lost it 20");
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
