#include <pucksim/app/files.hpp>

#include <pucksim/text/spelling.hpp>

namespace pucksim {
namespace {

/// Holidays are whole days, so they go by the date as it is written.
std::chrono::sys_days day_of(const Table::Row& row, std::string_view column) {
    return std::chrono::floor<std::chrono::days>(row.date_time(column));
}

}  // namespace

Roster read_roster(const std::string& path, const TableOptions& options) {
    // The times of a roster are those of the simulation's Calendar.
    TableOptions by_the_clock = options;
    by_the_clock.time_zone = {};
    const Table table = read_table(path, {"start", "end"}, by_the_clock);
    // A column that is taken for another would silently give one unit on every day.
    for (const auto& [ours, theirs] : {std::pair{"units", "staff"},
                                       {"units", "capacity"},
                                       {"units", "count"},
                                       {"days", "day"},
                                       {"days", "weekday"},
                                       {"kind", "type"}})
        if (table.has_column(theirs) && !table.has_column(ours))
            throw InputError{path + ": has a column \"" + theirs + "\". Call it \"" + ours + "\""};
    Roster roster;
    for (const Table::Row& row : table) {
        const auto has = [&](std::string_view column) { return table.has_column(column) && !row.blank(column); };
        const auto word = [&](std::string_view column) {
            return has(column) ? detail::plain_name(row.text(column)) : "";
        };
        const auto fill = [&](auto& entry) {
            if (has("units")) entry.units = row.integer("units");
            if (entry.units < 0) row.reject("units", "is negative");
            if (has("days")) entry.days = row.days("days");
        };
        const std::string kind = word("kind");
        if (kind.empty() || kind == "duty" || kind == "shift") {
            fill(roster.duties.emplace_back(Roster::Duty{row.time_of_day("start") % 24h, row.time_of_day("end")}));
            const std::string fresh = word("fresh_crew");
            roster.duties.back().fresh_crew = fresh == "yes" || fresh == "true" || fresh == "1";
            if (!roster.duties.back().fresh_crew && !fresh.empty() && fresh != "no" && fresh != "false" && fresh != "0")
                row.reject("fresh_crew", "is not yes or no");
        } else if (kind == "break") {
            fill(roster.breaks.emplace_back(Roster::Break{row.time_of_day("start") % 24h, row.time_of_day("end")}));
        } else if (kind == "holiday") {
            const std::chrono::sys_days last = day_of(row, has("end") ? "end" : "start");
            const auto length = last - day_of(row, "start");
            if (length < 0h || length > std::chrono::years{10})
                row.reject("end", "is not within 10 years after the start");
            for (auto day = last - length; day <= last; day += std::chrono::days{1}) roster.holidays.emplace_back(day);
        } else if (kind == "extra") {
            roster.extras.push_back(
                {row.date_time("start"), row.date_time("end"), has("units") ? row.integer("units") : 1});
        } else {
            row.reject("kind", "is not duty, break, holiday or extra");
        }
    }
    return roster;
}

}  // namespace pucksim
