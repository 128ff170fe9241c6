#include <pucksim/model/records.hpp>

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <ostream>
#include <set>

#include <pucksim/text/spelling.hpp>

#include "recorder.hpp"

namespace pucksim {
namespace {

constexpr int rows_checked = 1000;

}  // namespace

struct detail::OpenRow : Link {
    struct Cell {
        double number = std::numeric_limits<double>::quiet_NaN();
        Time time = Time::never();
        std::string text;
    };

    explicit OpenRow(RecordTable& of) : table(&of), cells(of.columns_.size()) {}

    /// Null once the row has been written.
    RecordTable* table;
    std::vector<Cell> cells;
};

RecordTable::RecordTable(Simulation& simulation, std::string name, std::vector<RecordColumn> columns, Site site)
    : Element(simulation, "record table", std::move(name), site),
      ElementPart(static_cast<Element&>(*this)),
      columns_(std::move(columns)),
      calendar_(SimulationCalendar::of(simulation)),
      rows_to_check_(simulation.options().replication <= 1 ? rows_checked : 0) {
    const auto refuse = [&](const std::string& problem) { Element::reject(problem, site); };
    const auto is_no_name = [](const std::string& text) {
        return text.empty() || text.find('\0') != std::string::npos;
    };
    if (is_no_name(this->name()) || detail::plain_name(this->name()) == detail::plain_name(detail::stays_table))
        refuse("it needs a name of its own");
    if (columns_.empty() || columns_.size() > most_columns)
        refuse(fmt::format("it must have from 1 to {} columns", most_columns));
    // SQL does not tell letter case apart.
    std::set<std::string> names{"scenario", "replication", "finished"};
    for (const RecordColumn& column : columns_) {
        const std::string plain = boost::to_lower_copy(column.name, std::locale::classic());
        if (is_no_name(plain)) refuse("each column needs a name");
        if (!names.insert(plain).second || (column.type == ColumnType::time && !names.insert(plain + "_date").second))
            refuse(
                fmt::format("the name of its column '{}' is taken. Every row also has scenario, replication and "
                            "finished, and a time has NAME_date",
                            column.name));
    }
    if (detail::Recorder* recorder = detail::recorder_of(simulation))
        writer_ = recorder->declare(this->name(), columns_);
}

RecordTable::~RecordTable() {
    for (detail::OpenRow& row : open_rows_) row.table = nullptr;
}

void RecordTable::reject_count(std::size_t cells, Site site) const {
    Element::reject(fmt::format("it has {} columns, but was given {} cells", columns_.size(), cells), site);
}

detail::OpenRow* RecordTable::open(std::initializer_list<RecordCell> cells, Site site) {
    if (cells.size() > columns_.size()) reject_count(cells.size(), site);
    if (rows_to_check_ > 0) --rows_to_check_;
    auto row = std::make_unique<detail::OpenRow>(*this);
    for (std::size_t column = 0; const RecordCell& cell : cells) set(*row, column++, cell, site);
    open_rows_.push_back(*row);
    return row.release();
}

void RecordTable::add_now(std::initializer_list<RecordCell> cells, Site site) {
    const RecordRow row{*this, cells, site};
}

std::size_t RecordTable::index_of(std::string_view column, Site site) const {
    const auto found = std::ranges::find(columns_, column, &RecordColumn::name);
    if (found != columns_.end()) return static_cast<std::size_t>(found - columns_.begin());
    std::vector<std::string> known;
    for (const RecordColumn& one : columns_) known.push_back(one.name);
    Element::reject(fmt::format("it has no column '{}'. {}", column, detail::hint(column, known)), site);
}

void RecordTable::set(detail::OpenRow& row, std::size_t column, const RecordCell& cell, Site site) const {
    using enum RecordCell::Kind;
    detail::OpenRow::Cell& own = row.cells[column] = {};
    const ColumnType type = columns_[column].type;
    if (cell.kind_ == text && type != ColumnType::text)
        Element::reject(fmt::format("its column '{0}' is not for text. Declare it as {{\"{0}\", ColumnType::text}}",
                                    columns_[column].name),
                        site);
    own.text = cell.text_;
    if (cell.kind_ == blank || cell.kind_ == text || std::isnan(cell.number_)) return;
    own.number = cell.kind_ == time      ? double{cell.time_}
                 : cell.kind_ == seconds ? std::chrono::duration<double>{cell.number_} / unit(site)
                                         : cell.number_;
    if (type == ColumnType::text) own.text = fmt::format("{}", own.number);
    if (type == ColumnType::time) own.time = cell.kind_ == time ? cell.time_ : Time{own.number, site};
}

void RecordTable::write(detail::OpenRow& row, bool is_finished) {
    row.unlink();
    row.table = nullptr;
    if (!is_recorded() || !has_simulation() || !detail::is_past_warmup(simulation(), Element::clock())) return;
    writer_->add(is_finished ? 1 : 0);
    for (std::size_t column = 0; const detail::OpenRow::Cell& cell : row.cells) {
        const ColumnType type = columns_[column++].type;
        if (type == ColumnType::number) writer_->add(cell.number);
        if (type == ColumnType::text) writer_->add(cell.text);
        if (type == ColumnType::time) detail::add_moment(*writer_, calendar_, cell.time);
    }
    writer_->end_row();
}

void RecordTable::freeze() {
    for (detail::OpenRow& row : open_rows_) write(row, false);
}

void RecordRow::set_now(std::string_view column, const RecordCell& cell, Site site) {
    if (const RecordTable* table = row_->table) table->set(*row_, table->index_of(column, site), cell, site);
}

void RecordRow::Close::operator()(detail::OpenRow* row) const {
    const std::unique_ptr<detail::OpenRow> owned{row};
    // A row that is added while the pucks are unwound at the end of the run counts as unfinished.
    if (RecordTable* table = row->table)
        table->write(*row, !table->Element::ended() || !table->has_simulation() || !table->simulation().active_puck());
}

RecordWriter::RecordWriter(Simulation& simulation, std::ostream& out, std::string table) {
    if (detail::recorder_of(simulation) != nullptr)
        throw ModelError("this simulation's records are being written already");
    for (const Element* element : simulation.elements())
        if (dynamic_cast<const RecordTable*>(element) != nullptr)
            throw ModelError(fmt::format("make the RecordWriter before {}", element->label()));
    const bool wants_stays = table == detail::stays_table;
    const auto write = [&out, &simulation,
                        whole = detail::RecordLayout{std::move(table)}](std::string_view piece) mutable {
        std::string_view rows = piece;
        const detail::RecordLayout layout = detail::unpack_layout(rows);
        if (whole.table.empty()) {
            const std::vector<Element*> elements = simulation.elements();
            const auto first =
                std::ranges::find_if(elements, [](Element* one) { return dynamic_cast<RecordTable*>(one); });
            whole.table = first != elements.end() ? (*first)->name() : layout.table;
        }
        if (layout.table != whole.table) return;
        std::string lines = whole.columns.empty() ? detail::csv_header(layout) : "";
        detail::append_csv(lines, piece, whole, {});
        out << lines;
    };
    recorder_ = std::make_unique<detail::Recorder>(simulation, wants_stays, write);
}

RecordWriter::~RecordWriter() { recorder_->flush(); }

}  // namespace pucksim
