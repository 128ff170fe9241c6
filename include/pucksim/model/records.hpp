#pragma once

#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <pucksim/kernel/element.hpp>

namespace pucksim {

class SimulationCalendar;

namespace detail {
class PieceWriter;
struct OpenRow;
}  // namespace detail

/// A `time` is a moment, such as `now()`, and with a SimulationCalendar is also written as a date. A length of time is
/// a `number`.
enum class ColumnType : std::uint8_t { number, time, text };

struct RecordColumn {
    RecordColumn(const char* its_name) : name(its_name) {}
    RecordColumn(std::string its_name, ColumnType its_type = ColumnType::number)
        : name(std::move(its_name)), type(its_type) {}

    std::string name;
    ColumnType type = ColumnType::number;
};

/// A value on its way into a row. `{}` leaves the cell blank.
class RecordCell {
public:
    RecordCell() = default;
    template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number> RecordCell(Number number)
        : kind_(Kind::number), number_(static_cast<double>(number)) {}
    RecordCell(Time time) : kind_(Kind::time), time_(time) {}
    template <detail::Duration Length>
    RecordCell(Length length) : kind_(Kind::seconds), number_(std::chrono::duration<double>{length}.count()) {}
    template <std::convertible_to<std::string_view> Text>
    RecordCell(const Text& text) : kind_(Kind::text), text_(text) {}

private:
    friend class RecordTable;
    enum class Kind : std::uint8_t { blank, number, time, seconds, text };

    Kind kind_ = Kind::blank;
    double number_ = 0;
    Time time_;
    std::string_view text_;
};

/// A table of the model's own, such as one with a row for each patient. Its rows are written if the program is given
/// `--records`, and otherwise cost next to nothing.
class RecordTable final : public Element, ElementPart {
public:
    static constexpr std::size_t most_columns = 500;

    RecordTable(Simulation& simulation, std::string name, std::vector<RecordColumn> columns, Site site = Site::here());
    ~RecordTable() override;

    /// A whole row at once, with a cell for each column.
    void add(std::initializer_list<RecordCell> cells, Site site = Site::here()) {
        if (cells.size() != columns_.size()) [[unlikely]]
            reject_count(cells.size(), site);
        if (takes_rows()) add_now(cells, site);
    }
    /// False if nobody wants the rows, so that a cell which is costly to work out can be left.
    bool is_recorded() const { return writer_ != nullptr; }

private:
    friend class RecordRow;
    friend struct detail::OpenRow;

    bool takes_rows() const { return is_recorded() || rows_to_check_ > 0; }
    [[noreturn]] void reject_count(std::size_t cells, Site site) const;
    void add_now(std::initializer_list<RecordCell> cells, Site site);
    detail::OpenRow* open(std::initializer_list<RecordCell> cells, Site site);
    void set(detail::OpenRow& row, std::size_t column, const RecordCell& cell, Site site) const;
    std::size_t index_of(std::string_view column, Site site) const;
    void write(detail::OpenRow& row, bool is_finished);
    void reset() override {}
    void freeze() override;

    std::vector<RecordColumn> columns_;
    std::shared_ptr<detail::PieceWriter> writer_;
    const SimulationCalendar* calendar_;
    /// The first rows of a study are filled in even if nobody wants them, so that a wrong column is found at once.
    int rows_to_check_;
    detail::List<detail::OpenRow> open_rows_;
};

/// A row that is filled in as its entity goes along, and is written when it is destroyed. One that still exists when
/// the run ends is written then, as unfinished.
class RecordRow {
public:
    /// With the cells of the first few columns.
    [[nodiscard]] explicit RecordRow(RecordTable& table, std::initializer_list<RecordCell> cells = {},
                                     Site site = Site::here())
        : row_(table.takes_rows() ? table.open(cells, site) : nullptr) {}

    void set(std::string_view column, const RecordCell& cell, Site site = Site::here()) {
        if (row_) set_now(column, cell, site);
    }

private:
    struct Close {
        void operator()(detail::OpenRow* row) const;
    };

    void set_now(std::string_view column, const RecordCell& cell, Site site);

    std::unique_ptr<detail::OpenRow, Close> row_;
};

/// For a program with a `main` of its own: writes one table of a simulation as CSV, by the time that it is destroyed.
/// Make it right after the simulation. With no name that is the model's first table, or else `puck_stays`.
class RecordWriter {
public:
    [[nodiscard]] RecordWriter(Simulation& simulation, std::ostream& out, std::string table = {});
    ~RecordWriter();

private:
    std::unique_ptr<detail::Recorder> recorder_;
};

}  // namespace pucksim
