#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pucksim/platform/packing.hpp>

// Rows of records go from a run to their file in pieces of bounded size. A piece has the layout of its table, which is
// the table's name and columns, and then some rows.
namespace pucksim::detail {

struct RecordLayout {
    struct Column {
        std::string name;
        bool is_text = false;
    };

    /// Adds the columns that only the other layout has. Returns the position in this layout of each of its columns.
    std::vector<std::size_t> include(const RecordLayout& other);

    std::string table;
    /// The first column is always `finished`.
    std::vector<Column> columns{};
};

/// Takes the layout from the front of a piece, and leaves the rows.
RecordLayout unpack_layout(std::string_view& piece);

/// A blank cell has NaN and no text.
struct PackedCell {
    double number;
    std::string_view text;
};

/// Takes one row from the front of `rows`. Each of its cells goes to its place among `cells`, and the rest are blank.
void unpack_row(std::string_view& rows, const RecordLayout& layout, std::span<const std::size_t> places,
                std::span<PackedCell> cells);

/// Appends the rows of a piece as lines of CSV, in the columns of `whole`. Each line begins with `start`.
void append_csv(std::string& lines, std::string_view piece, RecordLayout& whole, std::string_view start);
std::string csv_header(const RecordLayout& layout);

class PieceWriter {
public:
    using Send = std::function<void(std::string_view piece)>;

    PieceWriter(const RecordLayout& layout, Send send);

    void add(double number) { pack(piece_, number); }
    void add(std::string_view text) {
        pack(piece_, static_cast<std::uint32_t>(text.size()));
        piece_ += text;
    }
    void end_row() {
        if (piece_.size() >= layout_size_ + full_size) flush();
    }
    /// The first piece is sent even if it has no rows, so that the table is known.
    void flush();

private:
    static constexpr std::size_t full_size = std::size_t{60} << 10;

    Send send_;
    std::string piece_;
    std::size_t layout_size_;
    bool has_sent_ = false;
};

}  // namespace pucksim::detail
