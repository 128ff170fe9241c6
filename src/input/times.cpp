// The calls of a table that read dates, times, lengths of time and days.

#include <pucksim/input/table.hpp>

#include <algorithm>
#include <span>

#include <pucksim/dates/detail/spelling.hpp>

#include "cell.hpp"
#include "notation.hpp"
#include "written_date.hpp"

namespace pucksim {
namespace {

using detail::Cell;
using detail::WrittenDate;
using std::chrono::microseconds;

/// Works out, once, which date orders and offsets the cells of a column have.
const detail::DateSurvey& survey_of(const detail::Sheet& sheet, std::size_t column) {
    detail::DateSurvey& survey = sheet.date_surveys[column];
    std::call_once(survey.done, [&] {
        survey.orders.assign(WrittenDate::orders.begin(), WrittenDate::orders.end());
        for (std::size_t row = 0; row < sheet.rows(); ++row) {
            const std::optional<WrittenDate> date = WrittenDate::parse(sheet.cell(row, column));
            if (!date) continue;
            survey.has_offsets = survey.has_offsets || date->offset;
            const auto is_impossible = [&](DateOrder order) { return !date->may_be(order) || !date->read(order); };
            // A date that exists in no order is refused when it is read, and must not affect the order of the others.
            if (!date->shows_its_order() && !std::ranges::all_of(WrittenDate::orders, is_impossible))
                std::erase_if(survey.orders, is_impossible);
        }
    });
    return survey;
}

LocalTime read_in_any_order(const Cell& cell, const WrittenDate& date) {
    const std::vector<DateOrder>& left = survey_of(cell.sheet, cell.column).orders;
    std::optional<LocalTime> reading;
    for (const DateOrder order : left.empty() ? std::span<const DateOrder>{WrittenDate::orders} : left) {
        const std::optional<LocalTime> other = date.may_be(order) ? date.read(order) : std::nullopt;
        if (reading && other && reading != other)
            cell.reject(fmt::format(
                "could mean {} or {}, and the column {}. Write dates as 2024-03-30, or name the order with the table's "
                "option date_order",
                to_string(*reading), to_string(*other), left.empty() ? "has both orders" : "does not settle it"));
        if (other) reading = other;
    }
    if (!reading) cell.reject("is a date that does not exist");
    return *reading;
}

DateTime read_as_written(const Cell& cell) {
    const std::optional<WrittenDate> date = WrittenDate::parse(cell.text);
    if (!date && detail::plain_number(cell.text, '.'))
        cell.reject("is a number, and not a date. In a spreadsheet, give the column a date format before saving");
    if (!date) cell.reject_as_not("a date such as 2024-03-30, 2024-03-30 22:00 or 30/3/2024 10:00 PM");
    const DateOrder named = cell.sheet.options.date_order;
    if (named == DateOrder::unknown && !date->shows_its_order()) return date->at(read_in_any_order(cell, *date));
    const std::optional<LocalTime> shown = date->read(named);
    if (!shown)
        cell.reject(date->shows_its_order() ? "is a date that does not exist"
                                            : "is no date in the order that is named");
    return date->at(*shown);
}

DateTime read_date_time(const Cell& cell) {
    const DateTime written = read_as_written(cell);
    const LocalTime shown = written.clock();
    const TimeZone& zone = cell.sheet.options.time_zone;
    if (written.offset) return zone.is_utc() ? written : zone.resolve(written);
    if (!zone.is_utc()) {
        const DateTime moment = zone.moment_of(shown);
        if (moment.clock() != shown) cell.reject("is a time that the clocks of this time zone skipped");
        return moment;
    }
    if (survey_of(cell.sheet, cell.column).has_offsets)
        cell.reject(
            "has no offset from UTC, as others in its column do. Add one, or give the table's option time_zone");
    return shown;
}

microseconds in_range(const Cell& cell, detail::Length length) {
    if (length.count() < 0 || !(length < std::chrono::years{10'000})) cell.reject("is not from 0 to 10,000 years");
    return std::chrono::round<microseconds>(length);
}

}  // namespace

std::vector<DateTime> Table::date_times(std::string_view column) const {
    const std::size_t index = sheet_->column(column);
    std::vector<DateTime> moments(size());
    for (std::size_t row = 0; row < size(); ++row) moments[row] = read_date_time({*sheet_, row, index});
    return moments;
}

std::vector<LocalTime> Table::clock_times(std::string_view column) const {
    const std::size_t index = sheet_->column(column);
    std::vector<LocalTime> times(size());
    for (std::size_t row = 0; row < size(); ++row) times[row] = read_date_time({*sheet_, row, index}).clock();
    return times;
}

DateTime Table::Row::date_time(std::string_view column) const {
    return read_date_time({*sheet_, index_, sheet_->column(column)});
}

LocalTime Table::Row::clock_time(std::string_view column) const { return date_time(column).clock(); }

double Table::Row::clock_minutes(std::string_view column) const {
    const Cell cell{*sheet_, index_, sheet_->column(column)};
    const auto minutes = detail::minutes_since_midnight(cell.text);
    if (!minutes) cell.reject_as_not("a clock time such as 8, 8:00, 17:30:00 or 5:30 PM");
    return *minutes;
}

microseconds Table::Row::time_of_day(std::string_view column) const {
    return std::chrono::round<microseconds>(detail::Length{std::chrono::minutes{1}} * clock_minutes(column));
}

microseconds Table::Row::duration(std::string_view column, std::optional<detail::Length> unit) const {
    Cell cell{*sheet_, index_, sheet_->column(column)};
    // A number with one unit is read as the table's other numbers are.
    const std::size_t word = cell.text.find_last_of("0123456789") + 1;
    const std::string_view digits = cell.text.substr(0, word);
    const std::optional<detail::Length> own_unit = detail::parse_time_unit(detail::trim(cell.text.substr(word)));
    if ((!own_unit && word < cell.text.size()) ||
        (!detail::plain_number(digits, '.') && !detail::plain_number(digits, ','))) {
        const std::optional<detail::Length> length = detail::parse_length(cell.text);
        if (!length) cell.reject_as_not("a length of time such as 26:15, 1:02:03 or 90 min");
        return in_range(cell, *length);
    }
    if (own_unit) unit = own_unit;
    cell.text = digits;
    if (!unit) cell.reject("has no unit. Write one, as in 90 min, or give it to duration()");
    return in_range(cell, *unit * read_number(cell));
}

microseconds Table::Row::duration(std::string_view column, std::string_view unit_column) const {
    const Cell cell{*sheet_, index_, sheet_->column(unit_column)};
    const std::optional<detail::Length> unit = detail::parse_time_unit(cell.text);
    if (!unit && !cell.text.empty()) cell.reject_as_not("a unit of time such as s, min, h or days");
    return duration(column, unit);
}

DaySet Table::Row::days(std::string_view column) const {
    const Cell cell{*sheet_, index_, sheet_->column(column)};
    const std::optional<DaySet> days = detail::parse_days(cell.text);
    if (!days) cell.reject_as_not("a list of days such as Mon-Fri, Sat Sun, daily or holidays");
    return *days;
}

}  // namespace pucksim
