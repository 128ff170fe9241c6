#pragma once

#include <fmt/format.h>

#include "sheet.hpp"

namespace pucksim::detail {

/// A cell that is being read, with its place in the table for error messages.
struct Cell {
    Cell(const Sheet& in, std::size_t at_row, std::size_t at_column)
        : sheet{in}, row{at_row}, column{at_column}, text{in.decoded_cell(at_row, at_column)} {}

    [[noreturn]] void reject(std::string_view reason) const { sheet.reject(row, column, reason); }
    [[noreturn]] void reject_as_not(std::string_view kind) const {
        reject(fmt::format(fmt::runtime(text.empty() ? "is blank, but {} is needed" : "is not {}"), kind));
    }

    const Sheet& sheet;
    std::size_t row;
    std::size_t column;
    std::string_view text;
};

double read_number(const Cell& cell);

}  // namespace pucksim::detail
