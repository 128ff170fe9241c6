#include <cmath>

#include "support.hpp"

using namespace pucksim;
using namespace pucksim::testing;
using namespace std::chrono;

namespace {

/// The rules of central Europe in 2027.
TimeZone berlin() {
    return TimeZone{[](sys_seconds moment) -> seconds {
        return moment >= sys_days{2027y / 3 / 28} + 1h && moment < sys_days{2027y / 10 / 31} + 1h ? 2h : 1h;
    }};
}

struct Ward : Bench {
    explicit Ward(Time until = Time::never()) : Bench({.unit = 1h, .until = until}) {}

    std::string capacities(const Resource& resource, std::initializer_list<double> times) {
        for (const double time : times) at(time, [&] { write(std::to_string(resource.capacity())); });
        return run();
    }
};

/// The unit-hours on duty from the start of one day to that of another.
double hours_on_duty(const DutyRoster& roster, year_month_day from, year_month_day to) {
    Simulation sim{{.unit = 1h}};
    const SimulationCalendar calendar{sim, from, berlin()};
    Resource staff{sim, "staff", 0, {.roster = roster}};
    double hours = 0;
    sim.spawn("clerk", [&] {
        for (wait_for(0.25); now() < calendar.time_of(to); wait_for(0.5)) hours += 0.5 * staff.capacity();
    });
    sim.run();
    return hours;
}

}  // namespace

TEST_SUITE("a calendar") {
    TEST_CASE_FIXTURE(Ward, "tells the day and the hour, and finds the next Monday at 8") {
        const SimulationCalendar calendar{sim, {2027y / 3 / 26, 8h + 30min}, berlin()};
        at(0, [&] {
            CHECK(calendar.weekday() == Friday);
            CHECK(calendar.hour() == 8);
            CHECK(calendar.next(8h + 30min) == 0);
            CHECK(calendar.next(8h) == 23.5);
            CHECK(calendar.next_after(DaySet::weekdays(), 8.5h) == 71);
            CHECK(calendar.next(Friday, 8h) == 7 * 24 - 1.5);
            wait_until(calendar.next(Monday, 8h));
            CHECK(calendar.date() == 2027y / 3 / 29);
            CHECK(calendar.hour() == 8);
            CHECK(calendar.date_time_at(now()) == sys_days{2027y / 3 / 29} + 6h);
        });
        run();
        CHECK(result.end_time == 70.5);
        CHECK(result.end_date == "Mon 2027-03-29 08:00");
        CHECK(calendar.time_of(sys_days{2027y / 3 / 26} + 0h) == -7.5);
        CHECK(calendar.time_of({2027y / 3 / 28, 2h + 30min}) == calendar.time_of({2027y / 3 / 28, 3h}));
    }

    TEST_CASE_FIXTURE(Ward, "gives moments that compare rightly with times that have no offset") {
        const DateTime arrived{2027y / 7 / 5, 9h};
        const SimulationCalendar calendar{sim, floor<days>(arrived), berlin()};
        CHECK(calendar.time_of(arrived) == 9);
        CHECK(calendar.date_time_at(13) - arrived == 4h);
        CHECK(calendar.date_time_at(9.5) > arrived);
        CHECK(calendar.date_time_at(9) == sys_days{2027y / 7 / 5} + 7h);
    }

    TEST_CASE_FIXTURE(Ward, "puts the date into errors") {
        const SimulationCalendar calendar{sim, 2027y / 1 / 4};
        at(32.5, [] { wait_for(-1); });
        check_contains(error_of([&] { run(); }), "at time 32.5, Tue 2027-01-05 08:30 (");
    }

    TEST_CASE("is refused where it would be wrong") {
        Simulation plain;
        check_contains(error_of([&] { SimulationCalendar(plain, 2027y / 1 / 4); }), "needs the model's time unit");
        Ward ward;
        CHECK_THROWS_WITH(SimulationCalendar(ward.sim, 2027y / 2 / 30), "there is no date 2027-02-30");
        const Resource early{ward.sim, "early", 0, {.roster = DutyRoster{{{8h, 16h}}}}};
        check_contains(error_of([&] { SimulationCalendar(ward.sim, 2027y / 1 / 4); }),
                       "make the SimulationCalendar before");
    }
}

TEST_SUITE("a roster") {
    TEST_CASE("has duties that touch, overlap, run overnight and follow the week") {
        CHECK(hours_on_duty({{{7h, 19h}, {19h, 2h}}}, 2027y / 1 / 4, 2027y / 1 / 5) == 19);
        CHECK(hours_on_duty({{{8h, 16h, 2}, {12h, 20h}}}, 2027y / 1 / 4, 2027y / 3 / 1) == 56 * 24);
        CHECK(hours_on_duty({{{22h, 6h, 1, Friday}}}, 2027y / 1 / 9, 2027y / 1 / 16) == 6 + 2);
        CHECK(hours_on_duty({{{9h, 17h, 1, DaySet::weekdays()}}}, 2027y / 1 / 1, 2028y / 1 / 1) == 261 * 8);
    }

    TEST_CASE("has days of 23 and 25 hours") {
        CHECK(hours_on_duty({{{0h, 24h}}}, 2027y / 3 / 28, 2027y / 3 / 29) == 23);
        CHECK(hours_on_duty({{{0h, 12h}}}, 2027y / 10 / 31, 2027y / 11 / 1) == 13);
        CHECK(hours_on_duty({{{0h, 24h}}}, 2027y / 10 / 31, 2027y / 11 / 1) == 25);
    }

    TEST_CASE_FIXTURE(Ward, "of 0 to 24 never interrupts a job") {
        Facility press{
            sim,
            "press",
            {.preempted = Preempted::restart, .roster = DutyRoster{.duties = {{0h, 24h}}, .cut = Cut::evict}}};
        job("A", press, 5, 30);
        CHECK(run() == "A 5-35");
    }

    TEST_CASE_FIXTURE(Ward, "adds extras to whatever is on duty") {
        const Resource beds{
            sim, "beds", 0, {.roster = DutyRoster{.duties = {{0h, 10h, 2}, {10h, 24h, 3}}, .extras = {{6h, 14h}}}}};
        CHECK(capacities(beds, {8, 12, 16, 32}) == "3, 4, 3, 2");
    }

    TEST_CASE("has a holiday off shift, and not broken") {
        Ward ward{96};
        const SimulationCalendar calendar{ward.sim, 2027y / 12 / 24};
        const DutyRoster roster{.duties = {{0h, 24h, 2}, {10h, 16h, 1, DaySet::holidays()}},
                                .holidays = {2027y / 12 / 25}};
        const Resource staff{ward.sim, "staff", 0, {.roster = roster}};
        CHECK(ward.capacities(staff, {23, 25, 35, 49}) == "2, 0, 1, 2");
        CHECK(staff.usage().off_shift == Approx((48.0 - 6) / 192));
        CHECK(staff.usage().broken == 0);
    }

    TEST_CASE_FIXTURE(Ward, "keeps a run going for an extra that is months away") {
        const SimulationCalendar calendar{sim, 2027y / 1 / 1};
        const DutyRoster roster{.duties = {{8h, 16h}}, .extras = {{{2027y / 4 / 11, 6h}, 2027y / 4 / 12, 2}}};
        Resource cranes{sim, "cranes", 0, {.roster = roster}};
        job("A", cranes, 0, 1, {.units = 3});
        CHECK(run() == "A 2408-2409");
    }

    TEST_CASE_FIXTURE(Ward, "has a break that falls in a job taken late and in full") {
        Facility doctor{sim, "doctor", {.roster = DutyRoster{{{0h, 24h}}, {{4h + 10min, 4h + 40min}}}}};
        for (int i = 0; i < 8; ++i) job("case", doctor, 0, 1);
        CHECK(run().ends_with("case 4-5, case 5.5-6.5, case 6.5-7.5, case 7.5-8.5"));
        CHECK(result.end_time == 8.5);
        CHECK(doctor.usage().off_shift == Approx(0.5 / 8.5));
    }

    TEST_CASE_FIXTURE(Ward, "gives each unit one break") {
        Resource clerks{sim, "clerks", 0, {.roster = DutyRoster{{{0h, 24h, 2}}, {{2h, 3h}}}}};
        job("long", clerks, 0, 6);
        for (const char* name : {"A", "B"}) job(name, clerks, 2.5, 1);
        job("pair", clerks, 5.5, 1, {.units = 2});
        CHECK(run() == "A 3-4, B 4-5, long 0-6, pair 7-8");
    }

    TEST_CASE_FIXTURE(Ward, "lets a break lapse at the end of the duty") {
        Facility doctor{sim, "doctor", {.roster = DutyRoster{{{0h, 4h}, {5h, 9h}}, {{3h, 4h}}}}};
        job("A", doctor, 0, 6), job("B", doctor, 0, 1);
        CHECK(run() == "A 0-6, B 6-7");
    }

    TEST_CASE("keeps a break that falls due while another is owed or under way") {
        for (const auto& [work, expected] : {std::pair{2.9, "B 13.15-14.15"}, {5, "B 15.25-16.25"}}) {
            Ward ward;
            Resource doctor{ward.sim, "doctor", {.roster = {{{0h, 24h}}, {{10h, 10.25h}, {12h, 13h}}}}};
            ward.job("A", doctor, 9, work), ward.job("B", doctor, 9, 1);
            CHECK(ward.run().ends_with(expected));
        }
    }

    TEST_CASE_FIXTURE(Ward, "does not pass a break on to the next duty") {
        Resource doctor{sim, "doctor", {.roster = {{{7h, 15h}, {15h, 23h}}, {{14h, 14.5h}}}}};
        job("A", doctor, 13, 4), job("B", doctor, 13, 1);
        CHECK(run() == "A 13-17, B 17-18");
    }

    TEST_CASE_FIXTURE(Ward, "has a fresh crew that overlaps the old one keep to its own jobs") {
        Resource doctors{sim, "doctors", {.roster = {{{7h, 15.5h}, {.from = 15h, .to = 23h, .fresh_crew = true}}}}};
        job("A", doctors, 14, 4);
        for (const char* name : {"B", "C", "D", "E"}) job(name, doctors, 15, 1.25);
        CHECK(run() == "B 15-16.25, C 16.25-17.5, A 14-18, D 17.5-18.75, E 18.75-20");
    }

    TEST_CASE("takes a far date for no end") {
        Bench bench{{.unit = 1s}};
        const SimulationCalendar calendar{bench.sim, 2027y / 1 / 1};
        Resource beds{bench.sim, "beds", {.roster = {.extras = {{1900y / 1 / 1, 9999y / 12 / 31}}}}};
        bench.job("A", beds, 5, 1);
        CHECK(bench.run() == "A 5-6");
    }

    TEST_CASE("lets a fresh crew start while the old one finishes") {
        for (const bool fresh : {false, true}) {
            Ward ward;
            const DutyRoster roster{{{0h, 8h}, {.from = 8h, .to = 16h, .fresh_crew = fresh}}};
            Station lathe{ward.sim, "lathe", {.roster = roster}};
            for (const int work : {11, 1, 3, 1})
                ward.at(0, [&, work] {
                    Load part;
                    lathe.process(part, work);
                    ward.note(std::to_string(work));
                });
            CHECK(ward.run() == (fresh ? "1 9, 11 11, 3 12, 1 13" : "11 11, 1 12, 3 15, 1 16"));
        }
    }

    TEST_CASE("gives as much work as its hours allow, however the breaks fall") {
        // Always busy: 3 clerks for 20 days of 24 hours, less two breaks of an hour.
        Ward ward{20 * 24};
        Resource clerks{ward.sim, "clerks", 0, {.roster = DutyRoster{{{0h, 24h, 3}}, {{5h, 6h}, {12h, 13h}}}}};
        const Random work{ward.sim, "work", Uniform{0, 4}};
        for (int i = 0; i < 10; ++i)
            ward.at(0, [&] {
                for (;;) {
                    const Hold clerk = clerks.seize();
                    wait_for(work());
                }
            });
        ward.run();
        CHECK(clerks.usage().busy == Approx(22.0 / 24));
        CHECK(clerks.utilisation() == Approx(1));
    }

    TEST_CASE("is refused with the cause") {
        const auto error_with = [](const DutyRoster& roster) {
            Ward ward;
            return error_of([&] { Resource(ward.sim, "staff", 0, {.roster = roster}); });
        };
        check_contains(error_with({.breaks = {{8h, 9h}}}), "has no duties");
        check_error("the number 3 would be ignored", [](Simulation& sim) {
            const Resource nurses{sim, "nurses", 3, {.roster = {.duties = {{8h, 16h}}}}};
        });
        check_contains(error_with({{{8h, 16h}, {22h, 30h}}}), "duty 2 of the roster must begin");
        check_contains(error_with({{{8h, 16h, -1}}}), "negative");
        check_contains(error_with({.duties = {{8h, 16h}}, .holidays = {2027y / 1 / 1}}),
                       "Make a SimulationCalendar first");
        check_contains(error_with({.extras = {{14h, 6h}}}), "must end after it begins");
    }
}

TEST_SUITE("arrivals") {
    TEST_CASE("at weekly rates follow the clock, the day and holidays") {
        Ward ward;
        const SimulationCalendar calendar{ward.sim, 2027y / 3 / 1, berlin()};
        const WeeklyRates rates{{{8h, 12h, 100, DaySet::weekdays()}, {11h, 12h, 50, DaySet::weekdays()}},
                                {2027y / 3 / 29}};
        std::array<double, 24> by_hour{};
        const auto arrive = [&] {
            CHECK(DaySet::weekdays().contains(calendar.weekday()));
            CHECK(calendar.date() != 2027y / 3 / 29);
            ++by_hour.at(static_cast<std::size_t>(calendar.hour()));
        };
        const Source patients{ward.sim, "patient", rates, arrive, {.until = calendar.time_of(2027y / 4 / 12)}};
        ward.run();
        for (std::size_t hour = 0; hour < 24; ++hour) {
            const double expected = 29 * (hour == 11 ? 150 : hour >= 8 && hour < 11 ? 100 : 0);
            CHECK(std::abs(by_hour.at(hour) - expected) <= 4 * std::sqrt(expected));
        }
    }

    TEST_CASE_FIXTURE(Ward, "by the hour of the week begin on Monday, and end if no rate is left") {
        std::vector<double> rates(168);
        const Source nobody{sim, "nobody", WeeklyRates::by_hour(rates), [&] { note("nobody"); }};
        rates[30] = 1000;
        const Source one{sim, "one", WeeklyRates::by_hour(rates), [] {}, {.count = 1}};
        CHECK(run().empty());
        CHECK(result.end_time > 30);
        CHECK(result.end_time < 30.02);
        CHECK_THROWS_AS(WeeklyRates::by_hour({1, 2}), std::invalid_argument);
    }

    TEST_CASE_FIXTURE(Ward, "from a column keep their rows, and may start with a backlog") {
        const std::vector<double> column{5, -1, 2, -3, 2};
        const Source rows{sim, "row", ArrivalTimes{column, true}, [&](std::int64_t row) { note(std::to_string(row)); }};
        CHECK(run() == "3 0, 1 0, 2 2, 4 2, 0 5");
    }

    TEST_CASE_FIXTURE(Ward, "at dates with no offset are in the calendar's zone") {
        const SimulationCalendar calendar{sim, 2027y / 7 / 1, berlin()};
        const std::vector<DateTime> column{sys_days{2027y / 7 / 1} + 8h, DateTime{2027y / 7 / 1} + 8h};
        const Source rows{sim, "row", ArrivalTimes{column}, [&](std::int64_t row) { note(std::to_string(row)); }};
        CHECK(run() == "1 8, 0 10");
    }
}

TEST_CASE("a run whose until falls off shift has not stalled") {
    Bench b{{.unit = 1h, .until = 23}};
    Facility clerk{b.sim, "clerk", {.roster = {.duties = {{8h, 16h}}}}};
    b.job("late", clerk, 20, 1);
    b.run();
    CHECK(b.result.ending == Ending::until);
}
