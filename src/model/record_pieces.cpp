#include "record_pieces.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <pucksim/text/csv_cell.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

std::vector<std::size_t> RecordLayout::include(const RecordLayout& other) {
    std::vector<std::size_t> places;
    for (const Column& column : other.columns) {
        // Two layouts mostly have their columns in the same order.
        auto own = columns.begin() + std::min(std::ssize(places), std::ssize(columns));
        if (own == columns.end() || own->name != column.name)
            own = std::ranges::find(columns, column.name, &Column::name);
        if (own == columns.end()) own = columns.insert(own, column);
        places.push_back(static_cast<std::size_t>(own - columns.begin()));
    }
    return places;
}

RecordLayout unpack_layout(std::string_view& piece) {
    RecordLayout layout{unpack_all<std::string>(piece)};
    for (auto count = unpack<std::size_t>(piece); count > 0; --count)
        layout.columns.push_back({unpack_all<std::string>(piece), unpack<bool>(piece)});
    return layout;
}

void unpack_row(std::string_view& rows, const RecordLayout& layout, std::span<const std::size_t> places,
                std::span<PackedCell> cells) {
    std::ranges::fill(cells, PackedCell{std::numeric_limits<double>::quiet_NaN(), {}});
    for (std::size_t i = 0; i < places.size(); ++i) {
        PackedCell& cell = cells[places[i]];
        if (layout.columns[i].is_text) {
            const auto size = unpack<std::uint32_t>(rows);
            cell.text = rows.substr(0, size);
            rows.remove_prefix(size);
        } else {
            cell.number = unpack<double>(rows);
        }
    }
}

void append_csv(std::string& lines, std::string_view piece, RecordLayout& whole, std::string_view start) {
    const RecordLayout layout = unpack_layout(piece);
    const std::vector<std::size_t> places = whole.include(layout);
    for (std::vector<PackedCell> cells(whole.columns.size()); !piece.empty(); lines.back() = '\n') {
        unpack_row(piece, layout, places, cells);
        lines += start;
        for (const auto& [number, text] : cells) {
            char digits[32];
            if (!text.empty())
                append_csv_cell(lines, text);
            else if (std::abs(number) < 1e15 && number == static_cast<double>(static_cast<std::int64_t>(number)))
                lines.append(digits, std::to_chars(digits, std::end(digits), static_cast<std::int64_t>(number)).ptr);
            else if (!std::isnan(number))
                lines.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
            lines += ',';
        }
    }
}

std::string csv_header(const RecordLayout& layout) {
    std::string line;
    for (const RecordLayout::Column& column : layout.columns) line += (line.empty() ? "" : ",") + csv_cell(column.name);
    return line + '\n';
}

PieceWriter::PieceWriter(const RecordLayout& layout, Send send) : send_(std::move(send)) {
    pack_all(piece_, layout.table);
    pack(piece_, layout.columns.size());
    for (const RecordLayout::Column& column : layout.columns) {
        pack_all(piece_, column.name);
        pack(piece_, column.is_text);
    }
    layout_size_ = piece_.size();
}

void PieceWriter::flush() {
    if (!std::exchange(has_sent_, true) || piece_.size() > layout_size_) send_(piece_);
    piece_.resize(layout_size_);
}

}  // namespace pucksim::detail
