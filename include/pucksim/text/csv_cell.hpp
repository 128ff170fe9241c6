#pragma once

#include <string>
#include <string_view>

namespace pucksim::detail {

/// Quotes a text as a cell of a CSV file. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_cell(std::string_view text);
void append_csv_cell(std::string& line, std::string_view text);

}  // namespace pucksim::detail
