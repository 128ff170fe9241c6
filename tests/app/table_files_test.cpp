#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <pucksim/app.hpp>

using namespace pucksim;
using namespace std::chrono;

namespace {

struct SavedTable {
    explicit SavedTable(const std::string& text, const std::string& name = "table")
        : path(std::filesystem::temp_directory_path() / ("pucksim-" + name + "-" + std::to_string(getpid()))) {
        std::ofstream{path} << text;
    }
    SavedTable(const SavedTable&) = delete;
    SavedTable& operator=(const SavedTable&) = delete;
    ~SavedTable() { std::filesystem::remove(path); }

    std::string path;
};

DutyRoster roster_in(const std::string& text) { return read_roster(SavedTable{text}.path); }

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
    CHECK_THROWS_WITH(roster_in("Art,start,end\nduty,6,18\nbreak,12,13\n"), doctest::Contains(R"(no column "kind")"));
    CHECK_THROWS_WITH(roster_in("start,end,fresh\n6,18,yes\n"), doctest::Contains(R"(no column "fresh_crew")"));
    CHECK_THROWS_WITH(roster_in("start,end,units\n6,18,\n"), doctest::Contains("how many are on duty"));
    CHECK_THROWS_WITH(roster_in("kind,start,end\nbreak,12:30,12:00\n"), doctest::Contains("over 12 hours"));
    CHECK_THROWS_WITH(roster_in("start,end,when\n6,18,Sat-Sun\n"), doctest::Contains(R"(no column "days")"));
    CHECK_THROWS_WITH(roster_in("kind,start,end\nholiday,2027-07-05 12:00,\n"), doctest::Contains("a whole day"));
    CHECK(capacities(roster_in("kind,start,end\nextra,2027-12-25,2027-12-26\n"), {23, 25, 71, 73}) ==
          std::vector{0, 1, 1, 0});
    CHECK_THROWS_WITH(roster_in("start,end,kind\n6,18,lunch\n"), doctest::Contains("row 2, column \"kind\""));
}

TEST_CASE("a from-to matrix is read as it stands, however it was saved") {
    for (const char* text : {"postal code,1001,1002,1003\n1001,0.0,4.5,16.25\n1002,4.5,0.0,5.5\n1003,16.25,5.5,0.0\n",
                             "Kilometres, by road\n\n;1001;1002;1003\n1003;;;-\n1001;-;4,5;16,25\n1002;;-;5,5\n;;;\n",
                             "from,1001,1002,1003\n1001.0,0,4.5,16.25\n1002,,0,5.5\n\"1003\",,,0"}) {
        Simulation sim;
        const Network town{sim, "town", read_distances(SavedTable{text}.path)};
        CHECK(town.plan().distances ==
              std::vector<std::vector<double>>{{0, 4.5, 16.25}, {4.5, 0, 5.5}, {16.25, 5.5, 0}});
        CHECK(town.distance(town.location("1003"), town.location("1001")) == 16.25);
    }
    for (const auto& [text, complaint] : {std::pair{",a,b\na,0,1\n", "has 1 rows and"},
                                          {",a,b\na,0,1\nc,1,0\n", R"("c" is not the name of a column)"},
                                          {",a,b\na,0,1\na,1,0\n", "is the name of another row"},
                                          {",a,b\na,0,-1\nb,1,0\n", "cannot be negative"},
                                          {",a,b\na,2,1\nb,1,0\n", "to itself"},
                                          {"0,4,6\n4,0,5\n6,5,0\n", "starts with a distance"},
                                          {",a,b\na,0,1\nb,0,0\n", "Leave a cell blank"}})
        CHECK_THROWS_WITH_AS(read_distances(SavedTable{text}.path), doctest::Contains(complaint), InputError);
}

TEST_CASE("a network is read from its paths and its locations") {
    const SavedTable places{"name,x,y\nDock,0,0\nStore,30,40\nLine,,\n", "places"};
    const auto read = [&](const std::string& paths) { return read_network(SavedTable{paths}.path, places.path); };
    Simulation sim;
    const Network works{sim, "works",
                        read("From,To,Length,One way,Capacity,Speed limit\ndock,store,,,,2\nstore,line,7,yes,1,\n")};
    CHECK(works.distance(works.location("Dock"), works.location("Line")) == 57);
    CHECK(works.distance(works.location("Line"), works.location("Dock")) == INFINITY);
    CHECK((works.plan().paths[0].options.speed_limit == 2 && works.plan().paths[1].options.capacity == 1));
    CHECK(read_network(SavedTable{"from,to,length\na,b,1\nb,c,2\n"}.path).places.size() == 3);
    for (const auto& [text, complaint] : {std::pair{"from,to\ndock,stroe\n", R"("stroe" is not in)"},
                                          {"from,to\ndock,line\n", "needs a length"},
                                          {"from,to,length\ndock,line,3\nline,dock,4\n", "one_way"},
                                          {"from,to,distance\ndock,store,70\n", R"(Call "distance" that)"},
                                          {"from,to,lenght\ndock,store,70\n", R"(Call "lenght" that)"},
                                          {"from,to,one_wya\ndock,store,yes\n", R"(Call "one_wya" that)"},
                                          {"from,to,length\ndock,store,0\n", "must be above 0"}})
        CHECK_THROWS_WITH_AS(read(text), doctest::Contains(complaint), InputError);
}

TEST_CASE("in a named time zone, figures by hour follow the clock on the wall") {
    for (const auto& [day, length, hour_1] : {std::tuple{2027y / 3 / 28, 23, 0}, {2027y / 10 / 31, 25, 2}}) {
        Simulation sim{{.unit = 1h, .until = length}};
        const SimulationCalendar calendar{sim, day, find_time_zone("Europe/London")};
        Counter calls{sim, "calls"};
        const Tabulation hours{calls, RowsBy::hour_of_day()};
        const Tabulation days{calls, RowsBy::weekday()};
        const Source callers{sim, "caller", 1, [&] { ++calls; }, {.first = 0.5}};
        sim.run();
        CHECK(hours.figure("01", "count") == hour_1);
        CHECK(hours.figure("02", "count") == 1);
        CHECK(hours.figure("23", "count") == 1);
        CHECK(days.figure("Sun", "count") == length);
        CHECK(days.figure("Sun", "rate") == 1);
    }
}
