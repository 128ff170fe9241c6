#include <pucksim/input/table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <pucksim/input/file_text.hpp>
#include <pucksim/text/spelling.hpp>

#include "cell.hpp"
#include "notation.hpp"

namespace pucksim {

using detail::Cell;

double detail::read_number(const Cell& cell) {
    if (const auto whole = detail::parse_whole(cell.text)) return static_cast<double>(*whole);

    auto plain = detail::plain_number(cell.text, '.');
    const auto with_comma = detail::plain_number(cell.text, ',');
    if (const std::optional<char> named = cell.sheet.options.decimal_mark) {
        if (*named == ',') plain = with_comma;
        if (!plain) cell.reject_as_not(fmt::format("a number with the decimal mark '{}'", *named));
    } else if (!plain) {
        plain = with_comma;
    } else if (with_comma && with_comma != plain) {
        const auto mark = cell.sheet.decimal_mark(cell.column, cell.text);
        if (!mark) {
            const auto [decimal, whole] = std::minmax(*plain, *with_comma);  // '.' sorts before a digit
            cell.reject(fmt::format("could mean {1} or {0}; write {1} or {2}0, or give the table a decimal_mark",
                                    decimal, whole, cell.text));
        }
        if (*mark == ',') plain = with_comma;
    }
    if (!plain) cell.reject_as_not("a number");
    const double value = detail::parse_number(*plain);
    if (std::isnan(value)) cell.reject("is beyond the range of a number");
    return value;
}

Table read_table(const std::string& path, const std::vector<std::string>& required, const TableOptions& options) {
    return parse_table(detail::read_bytes(path), path, required, options);
}

Table parse_table(std::string_view text, const std::string& name, const std::vector<std::string>& required,
                  const TableOptions& options) {
    if (options.decimal_mark.value_or('.') != '.' && options.decimal_mark != ',')
        throw std::invalid_argument{"a table's decimal_mark must be '.' or ','"};
    return Table{
        std::make_shared<const detail::Sheet>(detail::decode(text, name, options.encoding), name, required, options)};
}

std::size_t Table::size() const { return sheet_->rows(); }
Table::Iterator Table::begin() const { return {this, 0}; }
Table::Iterator Table::end() const { return {this, size()}; }
std::vector<std::string> Table::columns() const { return sheet_->columns(); }
bool Table::has_column(std::string_view column) const { return sheet_->has_column(column); }

Table::Row Table::operator[](std::size_t index) const {
    if (index >= size()) throw std::out_of_range{fmt::format("no index {} in a table of {} rows", index, size())};
    return {sheet_, index};
}

std::vector<double> Table::numbers(std::string_view column) const {
    const std::size_t index = sheet_->column(column);
    std::vector<double> values(size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = read_number(Cell{*sheet_, row, index});
    return values;
}

double Table::Row::number(std::string_view column) const {
    return read_number(Cell{*sheet_, index_, sheet_->column(column)});
}

int Table::Row::integer(std::string_view column) const {
    using Limits = std::numeric_limits<int>;
    const Cell cell{*sheet_, index_, sheet_->column(column)};
    const double value = read_number(cell);
    if (value != std::trunc(value)) cell.reject_as_not("a whole number");
    if (value < Limits::min() || value > Limits::max())
        cell.reject(fmt::format("is outside {} to {}", Limits::min(), Limits::max()));
    return static_cast<int>(value);
}

bool Table::Row::is_yes(std::string_view column) const {
    const std::string answer = detail::plain_name(text(column));
    for (const std::string_view yes : {"yes", "y", "true", "t", "1", "1.0"})
        if (answer == yes) return true;
    for (const std::string_view no : {"no", "n", "false", "f", "0", "0.0", ""})
        if (answer == no) return false;
    reject(column, "is not yes or no, true or false, or 1 or 0");
}

std::vector<int> Table::Row::integers(std::string_view column) const {
    const Cell cell{*sheet_, index_, sheet_->column(column)};
    std::vector<int> values;
    for (std::string_view rest = cell.text; !rest.empty(); rest = detail::trim(rest)) {
        int value = 0;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        // A comma needs a space after it, because 1,3 is also a decimal.
        const bool punctuated = rest.starts_with(", ") || rest.starts_with(';');
        if (punctuated) rest.remove_prefix(1);
        const bool separated = punctuated || rest.empty() || detail::trim(rest).size() < rest.size();
        if (error != std::errc{} || !separated) cell.reject_as_not("a list of whole numbers such as 1 3 4");
        values.push_back(value);
    }
    return values;
}

AnyDistribution Table::Row::distribution(std::string_view column) const {
    const Cell cell{*sheet_, index_, sheet_->column(column)};
    if (detail::plain_number(cell.text, '.') || detail::plain_number(cell.text, ','))
        return Constant{read_number(cell)};
    try {
        return AnyDistribution::parse(std::string{cell.text});
    } catch (const std::invalid_argument& problem) {
        cell.reject(fmt::format("is not a distribution: {}", problem.what()));
    }
}

std::string Table::Row::text(std::string_view column) const {
    return std::string{sheet_->decoded_cell(index_, sheet_->column(column))};
}

bool Table::Row::blank(std::string_view column) const { return sheet_->cell(index_, sheet_->column(column)).empty(); }

void Table::Row::reject(std::string_view column, std::string_view reason) const {
    sheet_->reject(index_, sheet_->column(column), reason);
}

}  // namespace pucksim
