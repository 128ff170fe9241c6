// Four weeks of an emergency department, in minutes. Its log, data/emergency_log.csv, is made up.
#pragma once

#include <array>
#include <boost/algorithm/string/case_conv.hpp>

#include <pucksim/app.hpp>

namespace hospital {

using namespace pucksim;
using namespace std::chrono;

constexpr year_month_day first_day = 2027y / 4 / 19;
constexpr year_month_day holiday = 2027y / 5 / 3;

/// The defaults are what `pucksim fit` prints for the log.
struct Demand {
    std::vector<double> per_hour{2.29, 1.71, 1.46, 1.50, 1.46, 1.61, 1.39, 2.86, 4.50, 6.07, 7.61, 6.64,
                                 5.71, 6.11, 6.25, 5.71, 6.71, 5.43, 6.04, 6.46, 5.57, 4.61, 3.79, 3.21};
    double major_share = 1008.0 / 2932;
    AnyDistribution minor = Lognormal{.mean = 25.9815, .deviation = 15.4695};
    AnyDistribution major = Gamma{.shape = 3.7428, .scale = 16.9358};
};

struct Emergency {
    std::optional<Demand> fitted;
    std::optional<Table> replay;
    /// On the shifts from 7, 11, 15 and 23: first on weekdays, and then at weekends and on holidays.
    std::array<int, 8> doctors{3, 1, 4, 2, 3, 0, 4, 2};
};

inline Table read_log(const std::string& path) { return read_table(path, {"class", "arrived", "seen", "left"}); }

inline bool is_major(const Table::Row& visit) {
    const std::string kind = boost::to_lower_copy(visit.text("class"));
    if (kind != "major" && kind != "minor") visit.reject("class", "must be major or minor");
    return kind == "major";
}

inline duration<double, minutes::period> treatment_of(const Table::Row& visit) {
    return visit.date_time("left") - visit.date_time("seen");
}

inline Demand fit_demand(const std::string& path) {
    const Table log = read_log(path);
    std::vector<double> minor;
    std::vector<double> major;
    for (const auto& visit : log) (is_major(visit) ? major : minor).push_back(treatment_of(visit).count());
    return {fit_arrivals(log.clock_times("arrived")).per_hour(),
            static_cast<double>(major.size()) / static_cast<double>(log.size()), fit_distributions(minor).advice,
            fit_distributions(major).advice};
}

inline void emergency(Simulation& sim, const Emergency& p) {
    const SimulationCalendar calendar{sim, first_day};
    DutyRoster rota{.holidays = {holiday}};
    double hours_a_week = 0;
    for (std::size_t shift = 0; const hours from : {7h, 11h, 15h, 23h}) {
        const int on_weekdays = p.doctors.at(shift);
        const int otherwise = p.doctors.at(4 + shift++);
        rota.duties.push_back({from, (from + 8h) % 24h, on_weekdays, DaySet::weekdays()});
        rota.duties.push_back({from, (from + 8h) % 24h, otherwise, {Saturday, Sunday, DaySet::holidays()}});
        hours_a_week += 8 * (5 * on_weekdays + 2 * otherwise);
    }
    Resource doctors{sim, "doctors", {.roster = rota}};
    Tally stay{sim, "stay", {.bins = Bins{.low = 0, .width = 60, .count = 10}, .threshold = 4h}};
    const Tabulation by_hour{stay, RowsBy::hour_of_day()};
    const Tabulation by_class{stay,
                              RowsBy::key("class", [](Puck one) { return one.priority() > 0 ? "major" : "minor"; })};
    RecordTable visits{sim, "visits", {{"class", ColumnType::text}, {"arrived", ColumnType::time}, "wait", "stay"}};

    const auto patient = [&](bool major, auto treatment) {
        const Time arrived = now();
        RecordRow visit{visits, {major ? "major" : "minor", arrived}};
        this_puck().set_priority(major ? 1 : 0);
        const Hold doctor = doctors.seize();
        visit.set("wait", now() - arrived);
        wait_for(treatment);
        visit.set("stay", now() - arrived);
        stay.record_since(arrived);
    };

    const Demand demand = p.fitted.value_or(Demand{});
    const Random comes_as_major{sim, "is major", Bernoulli{.probability = demand.major_share}};
    const Random minor_case{sim, "minor case", demand.minor};
    const Random major_case{sim, "major case", demand.major};
    const auto drawn = [&] { comes_as_major() > 0 ? patient(true, major_case()) : patient(false, minor_case()); };
    const auto logged = [&](std::int64_t index) {
        const auto visit = (*p.replay)[static_cast<std::size_t>(index)];
        patient(is_major(visit), treatment_of(visit));
    };
    // The run lasts until the last patient has left, so that no breach goes uncounted.
    const SourceOptions four_weeks{.until = calendar.time_of(sys_days{first_day} + weeks{4})};
    const Source patients =
        p.replay ? Source{sim, "patient", ArrivalTimes{p.replay->date_times("arrived")}, logged}
                 : Source{sim, "patient", WeeklyRates::by_hour(demand.per_hour, {holiday}), drawn, four_weeks};
    sim.run();

    sim.output("breaches", stay.share_above(), {.label = "Share of stays over four hours", .at_most = 0.05});
    sim.output("cost", 90 * hours_a_week, {.label = "Doctors' pay", .unit = "pounds a week"});
}

inline Model emergency_model(const std::string& name, const Study& study) {
    return {
        name,
        "An emergency department with a weekly roster of doctors. A replication is four weeks.",
        emergency,
        {{"fit", &Emergency::fitted, "A log of class, arrived, seen and left, to fit the demand to", fit_demand},
         {"replay", &Emergency::replay, "Such a log, whose very patients come", read_log},
         {"doctors", &Emergency::doctors, "From 7, 11, 15 and 23 on weekdays, and then on other days", between(0, 20)}},
        study};
}

}  // namespace hospital
