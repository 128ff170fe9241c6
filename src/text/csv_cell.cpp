#include <pucksim/text/csv_cell.hpp>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace pucksim::detail {

std::string csv_cell(std::string_view text) {
    // A spreadsheet that splits at semicolons or tabs ignores our quotes, and would start a cell after each.
    std::string cell;
    bool starts_cell = true;
    for (const char letter : text) {
        if (starts_cell && std::string_view{"=+-@"}.find(letter) != std::string_view::npos) cell += '\'';
        if (letter != ' ' && letter != '"')
            starts_cell = std::string_view{";\t\r\n"}.find(letter) != std::string_view::npos;
        cell += letter;
    }
    if (cell.find_first_of(",\";\t\r\n") == std::string::npos) return cell;
    std::ostringstream quoted;
    quoted << std::quoted(cell, '"', '"');
    return quoted.str();
}

void append_csv_cell(std::string& line, std::string_view text) {
    const auto is_plain = [](char letter) {
        return letter > '-' ? letter != ';' && letter != '=' && letter != '@' : letter == ' ';
    };
    std::ranges::all_of(text, is_plain) ? line += text : line += csv_cell(text);
}

}  // namespace pucksim::detail
