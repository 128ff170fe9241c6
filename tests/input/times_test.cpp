#include <doctest/doctest.h>

#include <pucksim/input/table.hpp>

using namespace pucksim;
using namespace std::chrono;

namespace {

Table column_of(const std::vector<std::string>& cells, const TableOptions& options = {}) {
    std::string text = "x;unit\n";
    for (const std::string& cell : cells) text += cell + ";min\n";
    return parse_table(text, "log.csv", {"x"}, options);
}

Table::Row only(const std::string& cell, const TableOptions& options = {}) { return column_of({cell}, options)[0]; }

std::int64_t unix_time(const Table::Row& row) { return floor<seconds>(row.date_time("x")).time_since_epoch().count(); }

/// The Unix time of 2024-03-30 22:00 UTC, from `date -d`.
constexpr std::int64_t that_evening = 1711836000;

}  // namespace

#define CHECK_REFUSED(expression, words) CHECK_THROWS_WITH_AS(expression, doctest::Contains(words), InputError)

TEST_CASE("every spelling of a date and time reads as the same moment") {
    for (const char* text : {"2024-03-30 22:00",
                             "2024-03-30T22:00:00",
                             "2024-03-30T22:00:00Z",
                             "2024-03-30 22:00:00 UTC",
                             "2024-03-30T23:00:00+01:00",
                             "2024-03-30 17:00:00 -0500",
                             "2024-03-31T03:30+05:30",
                             "2024-03-30 23:00:00+01",
                             "2024/3/30 22:00",
                             "20240330T220000Z",
                             "30/03/2024 22:00",
                             "3/30/24 10:00 PM",
                             "30.03.2024, 22:00:00",
                             "30. 3. 2024 22:00",
                             "30-03-2024 22:00",
                             "30 Mar 2024 22:00",
                             "30-MAR-24 22:00",
                             "30MAR2024:22:00:00",
                             "Sat, 30 Mar 2024 22:00:00 GMT",
                             "Saturday, March 30th, 2024 at 10pm",
                             "Mar. 30, 2024 10:00:00\u202FPM"}) {
        CAPTURE(std::string{text});
        CHECK(unix_time(only(text)) == that_evening);
    }
    CHECK(unix_time(only("2024-03-30")) == that_evening - 22 * 3600LL);
    CHECK(unix_time(only("2024-03-30 24:00")) == that_evening + 2 * 3600LL);
    CHECK(only("2024-03-30 22:00:01.250001").date_time("x") - only("2024-03-30 22:00").date_time("x") == 1'250'001us);
    CHECK(only("1/1/69").date_time("x") == sys_days{1969y / 1 / 1});
}

TEST_CASE("what is no date is refused with the cause") {
    for (const char* text : {"30 March", "2024-03", "soon", "2024-03-30 25:00", "2024-03-30 22:00 CET", "22:00",
                             "2024-03-30T22:00+99", "Mar Apr 2024", "2024-03-30 08:00-09:00", "2024-03-30T22:00+01:"})
        CHECK_REFUSED(only(text).date_time("x"), "is not a date such as");
    CHECK_REFUSED(only("2023-02-29").date_time("x"), "does not exist");
    CHECK_REFUSED(only("13/13/2024").date_time("x"), "does not exist");
    CHECK_REFUSED(only("45381.9167").date_time("x"), "give the column a date format");
    CHECK_REFUSED(only("").date_time("x"), "is blank");
    CHECK_REFUSED(column_of({"2024-03-30 22:00", "2024-03-30 22:00Z"}).date_times("x"), "has no offset");
}

TEST_CASE("the whole column settles day and month, or else the caller does") {
    CHECK(column_of({"01/02/2024", "", "13/02/2024"})[0].date_time("x") == sys_days{2024y / 2 / 1});
    CHECK(column_of({"1/2/24", "31/31/24", "2/13/24"})[0].date_time("x") == sys_days{2024y / 1 / 2});
    CHECK_REFUSED(column_of({"01/02/2024", "2024-02-13"}).date_times("x"),
                  "could mean Thu 2024-02-01 00:00 or Tue 2024-01-02 00:00, and the column does not settle it");
    CHECK_REFUSED(column_of({"13/1/2024", "1/13/2024", "1/2/2024"}).date_times("x"), "has both orders");
    CHECK_REFUSED(only("24-03-30").date_time("x"), "could mean Sun 2030-03-24 00:00 or Sat 2024-03-30");
    CHECK(only("24-03-30", {.date_order = DateOrder::year_first}).date_time("x") == sys_days{2024y / 3 / 30});
    CHECK(only("01/02/2024", {.date_order = DateOrder::month_first}).date_time("x") == sys_days{2024y / 1 / 2});
    CHECK_REFUSED(only("13/02/2024", {.date_order = DateOrder::month_first}).date_time("x"), "order that is named");
}

TEST_CASE("offsets give the time that passed, and the clock keeps what it showed") {
    const Table log = column_of({"2024-03-30T22:00:00+01:00", "2024-03-31T09:00:00+02:00"});
    CHECK(log.date_times("x")[1] - log.date_times("x")[0] == 600min);
    CHECK(log.clock_times("x")[1] - log[0].clock_time("x") == 660min);
}

TEST_CASE("a named time zone places times that have no offset") {
    const TableOptions berlin{.time_zone = find_time_zone("Europe/Berlin")};
    CHECK(unix_time(only("2024-03-30 23:00", berlin)) == that_evening);
    CHECK(unix_time(only("2024-03-31 09:00", berlin)) == that_evening + 9 * 3600LL);
    CHECK(only("2024-10-27 02:30", berlin).date_time("x") == sys_days{2024y / 10 / 27} + 30min);
    CHECK(only("2060-07-01 12:00", berlin).date_time("x") == sys_days{2060y / 7 / 1} + 10h);
    CHECK(column_of({"2024-03-30 22:00Z"}, berlin).clock_times("x")[0] == local_days{2024y / 3 / 30} + 23h);
    CHECK_REFUSED(only("2024-03-31 02:30", berlin).date_time("x"), "skipped");
    CHECK_THROWS_WITH(find_time_zone("Europe/Atlantis"), doctest::Contains("no time zone 'Europe/Atlantis'"));
}

TEST_CASE("lengths of time") {
    for (const char* text : {"26:15", "26:15:00", "1575 min", "26h15m", "26.25 Hours", "1d 2h 15min", "1 day, 2:15:00",
                             "1 days 02:15:00.000", "P1DT2H15M", "PT1575M"}) {
        CAPTURE(std::string{text});
        CHECK(only(text).duration("x") == 1575min);
    }
    CHECK(only("1,5").duration("x", 1h) == 90min);
    CHECK(only("1,5").duration("x", "unit") == 90s);
    CHECK(only("2h").duration("x", "unit") == 2h);
    CHECK(only("1,5 h").duration("x") == 90min);
    CHECK(only("1.500 min", {.decimal_mark = ','}).duration("x") == 25h);
    CHECK_REFUSED(only("90").duration("x"), "has no unit");
    CHECK_REFUSED(only("-5").duration("x", 1min), "is not from 0");
    CHECK_REFUSED(only("5").duration("x", "x"), "is not a unit of time");
    for (const char* text : {"5 m", "P1M", "1:75", "1:5", "1h 2:00", "-1:00", "soon"})
        CHECK_REFUSED(only(text).duration("x"), "is not a length of time");
}

TEST_CASE("days of the week") {
    for (const char* text : {"Mon-Fri", "monday to friday", "Weekdays", "Mo,Tu,We \u2013 Fr"})
        CHECK(only(text).days("x") == DaySet::weekdays());
    CHECK(only("Fri-Mon").days("x") == DaySet{Friday, Saturday, Sunday, Monday});
    CHECK(only("Sundays and holidays").days("x") == DaySet{Sunday, DaySet::holidays()});
    for (const char* text : {"Mon-", "to Fri", "T", "weekend-Mon", "and"})
        CHECK_REFUSED(only(text).days("x"), "is not a list of days");
}

TEST_CASE("a row may lack cells at its end that the program does not read") {
    const Table lots = parse_table("lot\tminutes\tnote\tsize\nL1\t17.5\nL2\t8\trush\t3\n", "t.txt", {"lot", "minutes"});
    CHECK(lots.columns() == std::vector<std::string>{"lot", "minutes", "note", "size"});
    CHECK(lots.numbers("minutes") == std::vector{17.5, 8.0});
    CHECK(lots[0].blank("note"));
    CHECK(lots[1].text("note") == "rush");
    CHECK_REFUSED(lots[0].text("note"), "row 2: has 2 cells but the header has 4");
}

TEST_CASE("a cell may be a distribution") {
    CHECK(only("lognormal(30, 16)").distribution("x").code() == "Lognormal{.mean = 30, .deviation = 16}");
    CHECK(only("2,5").distribution("x").code() == "Constant{.value = 2.5}");
    CHECK_REFUSED(only("Gamma(2)").distribution("x"), "is not a distribution: Gamma: scale is missing");
}

TEST_CASE("the caller may name the decimal mark") {
    CHECK(only("1.234", {.decimal_mark = ','}).number("x") == 1234);
    CHECK(only("1,234", {.decimal_mark = ','}).number("x") == 1.234);
    CHECK_REFUSED(only("2.5", {.decimal_mark = ','}).number("x"), "with the decimal mark ','");
}
