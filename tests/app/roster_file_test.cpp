#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <pucksim/app.hpp>

using namespace pucksim;
using namespace std::chrono;

namespace {

DutyRoster roster_in(const std::string& text) {
    const auto path = std::filesystem::temp_directory_path() / ("pucksim-roster-" + std::to_string(getpid()));
    std::ofstream{path} << text;
    const std::shared_ptr<void> removal{nullptr, [&](void*) { std::filesystem::remove(path); }};
    return read_roster(path);
}

/// At these hours from the start of Friday, 24 December 2027.
std::vector<int> capacities(const DutyRoster& roster, const std::vector<double>& hours) {
    Simulation sim{{.unit = 1h, .until = 200}};
    const SimulationCalendar calendar{sim, 2027y / 12 / 24};
    const Resource staff{sim, "staff", 0, {.roster = roster}};
    std::vector<int> found;
    for (const double hour : hours) sim.schedule(hour, [&] { found.push_back(staff.capacity()); });
    sim.run();
    return found;
}

}  // namespace

TEST_CASE("the manual's roster is read from its table") {
    const DutyRoster roster = roster_in(
        "kind,start,end,units,days,fresh_crew\n"
        ",7:00,19:00,3,Mon-Fri,\n"
        ",19:00,7:00,2,always,yes\n"
        "break,12:00,12:30,1,,\n"
        "holiday,2027-12-25,2027-12-26,,,\n"
        "extra,2027-12-31 22:00,2028-01-01 06:00,2,,\n");
    CHECK(capacities(roster, {1, 8, 12.25, 32, 44, 80, 191}) == std::vector{2, 3, 2, 0, 2, 3, 4});
    CHECK(roster.holidays.size() == 2);
    CHECK(roster.duties.at(1).fresh_crew);
}

TEST_CASE("a roster needs only its hours") {
    CHECK(capacities(roster_in("Start;End\n6;18\n18;1\n"), {0.5, 3, 18, 23}) == std::vector{1, 0, 1, 1});
    CHECK_THROWS_WITH(roster_in("start,end,nurses\n6,18,3\n"),
                      doctest::Contains(R"(no column "units". Call "nurses")"));
    CHECK_THROWS_WITH(roster_in("start,end,when\n6,18,Sat-Sun\n"), doctest::Contains(R"(no column "days")"));
    CHECK_THROWS_WITH(roster_in("kind,start,end\nholiday,2027-07-05 12:00,\n"), doctest::Contains("a whole day"));
    CHECK(capacities(roster_in("kind,start,end\nextra,2027-12-25,2027-12-26\n"), {23, 25, 71, 73}) ==
          std::vector{0, 1, 1, 0});
    CHECK_THROWS_WITH(roster_in("start,end,kind\n6,18,lunch\n"), doctest::Contains("row 2, column \"kind\""));
}
