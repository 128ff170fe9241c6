#include "sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "notation.hpp"

namespace pucksim::detail {

Sheet::Sheet(const DecodedText& decoded, std::string file, const std::vector<std::string>& required,
             TableOptions settings)
    : options{std::move(settings)},
      file_{std::move(file)},
      decoding_fault_{decoded.fault},
      header_{find_header(decoded, file_, required)} {
    for (; !header_.names.blank_from(width_); ++width_)
        columns_by_key_.emplace(column_key(header_.names[width_]), width_);
    for (const std::string& name : required) required_columns_.emplace_back(name, column(name));
    read_rows(std::string_view{decoded.text}.substr(header_.offset));
    refuse_total_row();
    survey_decimal_marks();
    date_surveys = std::vector<DateSurvey>(width_);
}

std::string_view Sheet::decoded_cell(std::size_t row, std::size_t column) const {
    const std::string_view text = cell(row, column);
    if (text.empty())
        if (const auto row_end = lengths_of_short_rows_.find(row);
            row_end != lengths_of_short_rows_.end() && column >= row_end->second)
            reject_length(row_numbers_[row], row_end->second);
    if (!decoding_fault_.empty() && has_lost_letters(text))
        reject(row, column, "cannot be decoded, since " + decoding_fault_);
    return text;
}

std::vector<std::string> Sheet::columns() const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < width_; ++index)
        if (!header_.names[index].empty()) names.emplace_back(header_.names[index]);
    return names;
}

bool Sheet::has_column(std::string_view name) const {
    if (columns_by_key_.contains(column_key(name))) return true;
    refuse_if_undecoded(file_, header_, name, decoding_fault_);
    return false;
}

std::size_t Sheet::column(std::string_view name) const {
    for (const auto& [required, index] : required_columns_)
        if (required == name) return index;

    const auto [first, last] = columns_by_key_.equal_range(column_key(name));
    if (first == last && !has_column(name)) fail_missing_column(file_, header_, name);
    if (const auto second = std::next(first); second != last)
        reject_row(header_.row, fmt::format("column {} appears twice, as columns {} and {}; rename or remove one",
                                            quote(name), first->second + 1, second->second + 1));
    return first->second;
}

std::optional<char> Sheet::decimal_mark(std::size_t column, std::string_view cell) const {
    DecimalMarks marks = marks_by_column_[column];
    if (!marks.point && !marks.comma) {
        marks = marks_in_required_;
        // Programs that write points for thousands do not separate cells with commas.
        const bool plain_csv = header_.separator == ',' || header_.names.size() == 1;
        if (plain_csv && cell.find('.') != std::string_view::npos) marks.point = true;
    }
    if (marks.point == marks.comma) return {};
    return marks.point ? '.' : ',';
}

void Sheet::reject(std::size_t row, std::size_t column, std::string_view reason) const {
    throw InputError{fmt::format("{}, row {}, column {}: {} {}", file_, row_numbers_[row], quote(header_.names[column]),
                                 quote(cell(row, column)), reason)};
}

void Sheet::read_rows(std::string_view text) {
    Splitter splitter{text, header_.separator};
    const std::size_t header_length = header_.names.size();
    std::size_t first_length = 0;
    std::size_t least_length = 0;
    for (const auto& [name, index] : required_columns_) least_length = std::max(least_length, index + 1);
    for (std::size_t number = header_.row; !splitter.done(); ++number) {
        const std::size_t start = cells_.size();
        if (!splitter.append_row(cells_))
            reject_row(number, fmt::format("the quote that opens cell {} is not closed at the end of the cell; "
                                           "write a quote inside quotes as \"\"",
                                           cells_.size() - start + 1));
        if (number == header_.row || cells_.blank_from(start)) {
            cells_.truncate(start);
            continue;
        }

        const std::size_t length = cells_.size() - start;
        if (length < least_length || !cells_.blank_from(start + header_length)) reject_length(number, length);
        // Extra separators at the end are harmless if every row has them. If only some rows do, cells may have shifted.
        if (rows() == 0) first_length = length;
        if (length > std::max(first_length, header_length)) reject_length(number, length);
        if (first_length > std::max(length, header_length)) reject_length(row_numbers_.front(), first_length);

        if (length < width_) lengths_of_short_rows_.emplace_hint(lengths_of_short_rows_.end(), rows(), length);
        while (cells_.size() < start + width_) cells_.push_back({});
        cells_.truncate(start + width_);
        row_numbers_.push_back(static_cast<std::uint32_t>(number));
    }
}

// Read as data, a spreadsheet's total would be one more, very large, entity.
void Sheet::refuse_total_row() const {
    if (rows() < 2) return;
    const std::size_t last = rows() - 1;
    for (std::size_t index = 0; index < width_; ++index) {
        const std::string label = column_key(cell(last, index));
        if (label == "total" || label == "total:" || label == "totals" || label == "grandtotal")
            reject(last, index, "marks a row of totals; remove the row, or rename it if it is data");
        if (!label.empty()) return;
    }
}

void Sheet::survey_decimal_marks() {
    marks_by_column_.resize(width_);
    for (std::size_t row = 0; row < rows(); ++row) {
        for (std::size_t index = 0; index < width_; ++index) {
            const std::string_view text = cell(row, index);
            if (std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) continue;
            const bool with_point = plain_number(text, '.').has_value();
            const bool with_comma = plain_number(text, ',').has_value();
            marks_by_column_[index].point |= with_point && !with_comma;
            marks_by_column_[index].comma |= with_comma && !with_point;
        }
    }
    // The columns that are not required are ignored, since a 1.2 there may be a version or a date.
    for (const auto& [name, index] : required_columns_) {
        marks_in_required_.point |= marks_by_column_[index].point;
        marks_in_required_.comma |= marks_by_column_[index].comma;
    }
}

void Sheet::reject_row(std::size_t row_number, std::string_view reason) const {
    throw InputError{fmt::format("{}, row {}: {}", file_, row_number, reason)};
}

void Sheet::reject_length(std::size_t row_number, std::size_t length) const {
    const std::string advice = length < width_
                                   ? "nothing is given for column " + quote(header_.names[length])
                                   : "remove the extra cell, or put quotes round one that holds a separator";
    reject_row(row_number,
               fmt::format("has {} cell{} but the header has {}; {}", length, length == 1 ? "" : "s", width_, advice));
}

}  // namespace pucksim::detail
