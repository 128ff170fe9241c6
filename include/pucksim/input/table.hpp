#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pucksim {

namespace detail {
struct Sheet;
}

/// A fault in a user's table. The message names the file and, for a cell, its row, column and text.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The rows under a header. A table never changes, so copies are cheap and threads may share one.
class Table {
public:
    class Row;
    class Iterator;

    std::size_t size() const;
    bool empty() const { return size() == 0; }
    /// Counts from 0; throws std::out_of_range past the end.
    Row operator[](std::size_t index) const;
    Iterator begin() const;
    Iterator end() const;

    bool has_column(std::string_view column) const;
    std::vector<double> numbers(std::string_view column) const;

private:
    friend Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                             const std::string& encoding);
    explicit Table(std::shared_ptr<const detail::Sheet> sheet) : sheet_{std::move(sheet)} {}

    std::shared_ptr<const detail::Sheet> sheet_;
};

/// Each call throws InputError if the column is absent or the cell is not of the kind asked for.
class Table::Row {
public:
    double number(std::string_view column) const;
    int integer(std::string_view column) const;
    /// A list such as "1 3 4". A blank cell is an empty list.
    std::vector<int> integers(std::string_view column) const;
    /// Minutes since midnight: 8:00 is 480.
    double clock_minutes(std::string_view column) const;
    /// UTF-8, without surrounding spaces. Text that could not be decoded is refused.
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

/// Reads a CSV file. Its header is the first row that holds every `required` column. The `encoding` is a name that
/// iconv knows, such as "windows-1250" or "UTF-16". A file in an 8-bit code page gives its numbers without it.
Table read_table(const std::string& path, const std::vector<std::string>& required,
                 const std::string& encoding = "UTF-8");

/// The same for a file's contents in memory. `name` stands for the file in messages.
Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                  const std::string& encoding = "UTF-8");

}  // namespace pucksim
