#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pucksim/input/table.hpp>

#include "header.hpp"

namespace pucksim::detail {

/// The decimal marks shown by cells that can be read in only one way, such as 2.5 or 0,121.
struct DecimalMarks {
    bool point = false;
    bool comma = false;
};

/// What all the dates of a column show about their format. It is worked out when the first of them is read.
struct DateSurvey {
    std::once_flag done;
    /// The orders of day, month and year in which every date of the column exists.
    std::vector<DateOrder> orders;
    bool has_offsets = false;
};

/// A file's cells as a rectangle under its header, with empty rows left out.
struct Sheet {
    Sheet(const DecodedText& decoded, std::string file, const std::vector<std::string>& required,
          TableOptions settings);

    std::size_t rows() const { return row_numbers_.size(); }
    std::string_view cell(std::size_t row, std::size_t column) const { return cells_[row * width_ + column]; }
    /// The text of a cell. Throws if some of its letters could not be decoded, or if its row ends before it.
    std::string_view decoded_cell(std::size_t row, std::size_t column) const;

    std::vector<std::string> columns() const;
    bool has_column(std::string_view name) const;
    /// Throws unless exactly one column has this name.
    std::size_t column(std::string_view name) const;

    /// The decimal mark to assume for an ambiguous cell such as 1.234 or 1,234, if the rest of the file settles it.
    std::optional<char> decimal_mark(std::size_t column, std::string_view cell) const;

    [[noreturn]] void reject(std::size_t row, std::size_t column, std::string_view reason) const;

    const TableOptions options;
    mutable std::vector<DateSurvey> date_surveys;

private:
    void read_rows(std::string_view text);
    void refuse_total_row() const;
    void survey_decimal_marks();
    [[noreturn]] void reject_row(std::size_t row_number, std::string_view reason) const;
    [[noreturn]] void reject_length(std::size_t row_number, std::size_t length) const;

    std::string file_;
    std::string decoding_fault_;
    Header header_;
    std::size_t width_ = 0;  // up to the last named column
    std::multimap<std::string, std::size_t> columns_by_key_;
    std::vector<std::pair<std::string, std::size_t>> required_columns_;  // lets most look-ups skip column_key
    Cells cells_;
    std::vector<std::uint32_t> row_numbers_;  // as a spreadsheet shows them
    std::map<std::size_t, std::size_t> lengths_of_short_rows_;
    std::vector<DecimalMarks> marks_by_column_;
    DecimalMarks marks_in_required_;
};

}  // namespace pucksim::detail
