#include <pucksim/app/files.hpp>

#include <fmt/format.h>

#include <pucksim/dates/detail/spelling.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim {
namespace {

/// Which of a roster's columns this column seems to be, judging by its name and its cells. Null if it is like none.
const char* meaning_of(const Table& table, const std::string& column) {
    const std::string name = detail::plain_name(column);
    if (name == "start" || name == "end" || name == "kind" || name == "id") return nullptr;
    if (name.starts_with("fresh")) return "fresh_crew";
    if (name == "type") return "kind";
    const char* meaning = nullptr;
    for (const Table::Row& row : table) {
        if (row.blank(column)) continue;
        const std::string text = detail::plain_name(row.text(column));
        if (text == "break" || text == "extra") return "kind";
        if (meaning == nullptr)
            meaning = detail::parse_whole(text) ? "units" : detail::parse_days(row.text(column)) ? "days" : "";
    }
    return meaning != nullptr && *meaning != 0 ? meaning : nullptr;
}

/// Refuses a table whose units, days or breaks are under another heading. They would be ignored, and the roster would
/// silently have one unit on duty every day.
void refuse_other_headings(const Table& table, const std::string& path) {
    for (const std::string& column : table.columns())
        if (const char* ours = meaning_of(table, column); ours != nullptr && !table.has_column(ours))
            throw InputError{
                fmt::format(R"({0}: has no column "{1}". Call "{2}" that, or add one)", path, ours, column)};
}

class Entry {
public:
    Entry(const Table& table, Table::Row row) : table_(table), row_(std::move(row)) {}

    void add_to(DutyRoster& roster) const {
        const std::string kind = word("kind");
        if (kind.empty() || kind == "duty" || kind == "shift") {
            if (table_.has_column("units") && !has("units")) row_.reject("units", "must say how many are on duty");
            roster.duties.emplace_back(weekly<DutyRoster::Duty>()).fresh_crew =
                has("fresh_crew") && row_.is_yes("fresh_crew");
        } else if (kind == "break") {
            const DutyRoster::Break& rest = roster.breaks.emplace_back(weekly<DutyRoster::Break>());
            if ((rest.to - rest.from + 24h) % 24h > 12h) row_.reject("end", "makes a break of over 12 hours");
        } else if (kind == "holiday") {
            refuse_cells({"units", "days"}, "a holiday");
            add_holidays(roster.holidays);
        } else if (kind == "extra") {
            refuse_cells({"days"}, "an extra");
            const DateTime end = row_.date_time("end") + (has_time("end") ? 0h : 24h);
            roster.extras.push_back({row_.date_time("start"), end, has("units") ? row_.integer("units") : 1});
        } else {
            row_.reject("kind", "is not duty, break, holiday or extra");
        }
    }

private:
    bool has(std::string_view column) const { return table_.has_column(column) && !row_.blank(column); }
    std::string word(std::string_view column) const { return has(column) ? detail::plain_name(row_.text(column)) : ""; }
    bool has_time(std::string_view column) const {
        const DateTime moment = row_.date_time(column);
        return moment != DateTime{moment.date()} || row_.text(column).find(':') != std::string::npos;
    }
    void refuse_cells(std::initializer_list<const char*> columns, const std::string& kind) const {
        for (const char* column : columns)
            if (has(column)) row_.reject(column, "has no meaning for " + kind + ". Leave it blank");
    }
    template <class Interval>
    Interval weekly() const {
        Interval interval{row_.time_of_day("start"), row_.time_of_day("end")};
        if (interval.from == 24h) row_.reject("start", "is the end of a day. Write 0:00, on the day that begins then");
        if (has("units")) interval.units = row_.integer("units");
        if (interval.units < 0) row_.reject("units", "is negative");
        if (has("days")) interval.days = row_.days("days");
        return interval;
    }
    void add_holidays(std::vector<std::chrono::year_month_day>& holidays) const {
        const DateTime first = row_.date_time("start");
        const DateTime last = has("end") ? row_.date_time("end") : first;
        if (first != DateTime{first.date()})
            row_.reject("start", "has a time, but a holiday is a whole day. Use an extra with negative units");
        if (last < first || last - first > std::chrono::years{10})
            row_.reject("end", "is not within 10 years after the start");
        for (DateTime day = first.date(); day <= last; day += 24h) holidays.push_back(day.date());
    }

    const Table& table_;
    Table::Row row_;
};

}  // namespace

DutyRoster ReadRoster::operator()(const std::string& path, const TableOptions& options) const {
    const Table table = read_table(path, {"start", "end"}, options);
    refuse_other_headings(table, path);
    if (table.empty()) throw InputError{path + ": has no duties"};
    DutyRoster roster;
    for (const Table::Row& row : table) Entry{table, row}.add_to(roster);
    return roster;
}

}  // namespace pucksim
