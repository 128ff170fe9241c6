#include <pucksim/text/text_table.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <pucksim/text/one_line.hpp>

namespace pucksim::detail {
namespace {

std::size_t width_of(const std::string& text) {
    // fmt has no public function for the display width of UTF-8 text, but the width can be deduced from its padding.
    return 2 * text.size() - (fmt::formatted_size("{:{}}", text, 2 * text.size() + 1) - 1 - text.size());
}

}  // namespace

std::string aligned(std::vector<TextRow> rows, std::size_t text_columns, const std::vector<std::string>& remarks) {
    std::vector<std::size_t> widths;
    for (TextRow& row : rows) {
        for (std::string& cell : row) cell = one_line(cell);
        widths.resize(std::max(widths.size(), row.size()), 1);
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
    }
    std::string text;
    for (std::size_t number = 0; TextRow & row : rows) {
        std::string line;
        if (!remarks.empty()) row.resize(widths.size());
        for (std::size_t i = 0; i < row.size(); ++i)
            line += i < text_columns ? fmt::format("{:<{}}  ", row[i], widths[i])
                                     : fmt::format("{:>{}}  ", row[i], widths[i]);
        if (number < remarks.size()) line += one_line(remarks[number++]);
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string readable(double value) {
    if (std::isnan(value)) return "-";
    if (std::isinf(value)) return value > 0 ? "unlimited" : "-unlimited";
    const double size = std::abs(value);
    if (size >= 1e15 || (size < 1e-4 && size > 0)) return fmt::format("{:.3e}", value);
    if (value == std::round(value)) return fmt::to_string(static_cast<std::int64_t>(value));
    return fmt::format("{:.{}f}", value, std::clamp(3 - static_cast<int>(std::floor(std::log10(size))), 1, 7));
}

}  // namespace pucksim::detail
