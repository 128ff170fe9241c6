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

TEST_CASE("a tank that is just enough for a trip is enough for every trip") {
    Bench b;
    const Road r{b.sim};
    // No Time is exactly 10 / 17, so the rounding of each trip overdraws the tank.
    const TankOptions tank{10.0 / 17, 1};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .speed = 17, .tank = tank}};
    b.at(0, [&] {
        VehicleHold truck = fleet.seize();
        for (int trip = 0; trip < 100; ++trip) {
            truck.drive_to(trip % 2 == 0 ? r.b : r.a);
            truck.tank().set(tank.capacity);
        }
    });
    CHECK_NOTHROW(b.run());
    CHECK(fleet.vehicle(1).tank().shortfall() > 2e-9);
}

TEST_CASE("a vehicle that loses its load on the way uses fuel as an empty one") {
    Bench b;
    const Road r{b.sim};
    Fleet fleet{b.sim, "fleet", r.network, {.home = r.a, .tank = TankOptions{100, 1, 3}, .parking = {r.d}}};
    b.sim.schedule(4, [crate = order(b, fleet, "crate", 0, r.a, r.b)] { crate.cancel(); });
    b.run();
    CHECK(fleet.vehicle(1).tank().value() == 100 - 4 * 3 - 26);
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
    const char* const too_many = "3 vehicles are to be on duty, but it has only 2";
    const char* const too_few = "never has more than 1 of its 2 vehicles on duty";
    for (const auto& slip : {std::pair{DutyRoster{{{8h, 16h, 3}}}, too_many},
                             {DutyRoster{{{0h, 16h, 2}, {15h, 20h}}}, too_many},
                             {DutyRoster{{{8h, 16h}}}, too_few},
                             {DutyRoster{{{6h, 18h}, {18h, 6h}}}, too_few}}) {
        Bench b{{.unit = 1h, .until = 24}};
        const Road r{b.sim};
        const auto run = [&] {
            const Fleet fleet{b.sim, "f", r.network, {.vehicles = 2, .home = r.a, .roster = slip.first}};
            b.run();
        };
        CHECK_THROWS_WITH(run(), doctest::Contains(slip.second));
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
