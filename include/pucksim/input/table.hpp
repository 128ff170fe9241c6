#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pucksim/dates/days.hpp>
#include <pucksim/input/time_zone.hpp>
#include <pucksim/random/any_distribution.hpp>

namespace pucksim {

namespace detail {
struct Sheet;
}

/// A fault in a user's table. The message names the file and, for a cell, its row, column and text.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Which number of a date such as 01/02/03 comes first.
enum class DateOrder { unknown, day_first, month_first, year_first };

/// Settings for what cannot be inferred from the file itself.
struct TableOptions {
    /// A name that iconv knows, such as "windows-1250" or "UTF-16". The numbers of a file in an 8-bit code page can be
    /// read without naming its encoding.
    std::string encoding = "UTF-8";
    /// Either '.' or ','. By default it is inferred from the cells.
    std::optional<char> decimal_mark{};
    /// By default the order is inferred from the dates in each column.
    DateOrder date_order = DateOrder::unknown;
    /// The time zone of the times that have no offset from UTC.
    TimeZone time_zone{};
};

/// The rows under a header. A table never changes, so copies are cheap and threads may share one.
class Table {
public:
    class Row;
    class Iterator;

    std::size_t size() const;
    bool empty() const { return size() == 0; }
    /// The row at an index, counted from 0 below the header. Throws std::out_of_range past the end.
    Row operator[](std::size_t index) const;
    Iterator begin() const;
    Iterator end() const;

    /// The names of the columns, as the header spells them.
    std::vector<std::string> columns() const;
    /// Here and in every other call, a column's name may differ from the header in letter case, spaces and punctuation.
    bool has_column(std::string_view column) const;
    /// These read a whole column, as `Row::number` and `Row::date_time` read one cell.
    std::vector<double> numbers(std::string_view column) const;
    std::vector<DateTime> date_times(std::string_view column) const;
    /// A column of dates and times as a local clock showed them, without their offsets from UTC.
    std::vector<LocalTime> clock_times(std::string_view column) const;

private:
    friend Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                             const TableOptions& options);
    explicit Table(std::shared_ptr<const detail::Sheet> sheet) : sheet_{std::move(sheet)} {}

    std::shared_ptr<const detail::Sheet> sheet_;
};

/// One row of a table. Each call reads the cell in the named column, and throws InputError if the column is absent or
/// the cell is not of the kind that is asked for.
class Table::Row {
public:
    double number(std::string_view column) const;
    int integer(std::string_view column) const;
    /// True for yes, y, true, t or 1, and false for no, n, false, f, 0 or a blank.
    bool is_yes(std::string_view column) const;
    /// A list such as "1 3 4". A blank cell is an empty list.
    std::vector<int> integers(std::string_view column) const;
    /// A time of day, in minutes since midnight, so that 8:00 is 480.
    double clock_minutes(std::string_view column) const;
    /// A time of day, as the duration since midnight.
    std::chrono::microseconds time_of_day(std::string_view column) const;
    /// A date, with or without a time and an offset from UTC.
    DateTime date_time(std::string_view column) const;
    /// A date and time as a local clock showed it, without its offset from UTC.
    LocalTime clock_time(std::string_view column) const;
    /// A length of time, such as 26:15 or 90 min. A plain number needs a `unit`, or another column that names the unit.
    std::chrono::microseconds duration(std::string_view column,
                                       std::optional<std::chrono::duration<double, std::nano>> unit = {}) const;
    std::chrono::microseconds duration(std::string_view column, std::string_view unit_column) const;
    /// A set of days, such as Mon-Fri.
    DaySet days(std::string_view column) const;
    /// A distribution, such as Lognormal(30, 16). A plain number gives a Constant.
    AnyDistribution distribution(std::string_view column) const;
    /// The cell in UTF-8, without surrounding spaces. Text that could not be decoded is refused.
    std::string text(std::string_view column) const;
    bool blank(std::string_view column) const;

    /// Reports a value that the model cannot use, in the same form as the reader's own errors.
    [[noreturn]] void reject(std::string_view column, std::string_view reason) const;

private:
    friend class Table;
    Row(std::shared_ptr<const detail::Sheet> sheet, std::size_t index) : sheet_{std::move(sheet)}, index_{index} {}

    std::shared_ptr<const detail::Sheet> sheet_;
    std::size_t index_;
};

class Table::Iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Row;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Row operator*() const { return (*table_)[index_]; }
    Iterator& operator++() {
        ++index_;
        return *this;
    }
    Iterator operator++(int) { return {table_, index_++}; }
    bool operator==(const Iterator&) const = default;

private:
    friend class Table;
    Iterator(const Table* table, std::size_t index) : table_{table}, index_{index} {}

    const Table* table_ = nullptr;
    std::size_t index_ = 0;
};

/// Reads a CSV file. Its header is the first row that holds every `required` column.
Table read_table(const std::string& path, const std::vector<std::string>& required, const TableOptions& options = {});
/// Like `read_table`, for a file's contents in memory. `name` stands for the file in messages.
Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                  const TableOptions& options = {});

/// Short forms for when the encoding is the only option.
inline Table read_table(const std::string& path, const std::vector<std::string>& required, std::string_view encoding) {
    return read_table(path, required, {.encoding = std::string{encoding}});
}
inline Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                         std::string_view encoding) {
    return parse_table(text, name, required, {.encoding = std::string{encoding}});
}

}  // namespace pucksim
