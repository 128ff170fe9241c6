#include "stored_records.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "../model/recorder.hpp"

namespace pucksim::detail {
namespace {

std::string sql_name(const std::string& name) { return '"' + boost::replace_all_copy(name, "\"", "\"\"") + '"'; }

RecordLayout stored_layout(const Database& database, std::int64_t id, std::string name) {
    RecordLayout layout{std::move(name)};
    auto row = database.prepare("SELECT name, is_text FROM record_columns WHERE table_id = ? ORDER BY position");
    for (row.with(id); row.step();) layout.columns.push_back({row.text(0), row.whole(1) != 0});
    return layout;
}

/// Decides whether a stored run has all the tables that are now wanted. `choices` has a line for each table that the
/// run was asked to record, and an empty line if it recorded the default tables.
class WantedTables {
public:
    WantedTables(const Database& database, std::vector<std::string> names) : names_(std::move(names)) {
        for (auto row = database.prepare("SELECT name FROM record_tables"); row.step();) usual_.insert(row.text(0));
        if (usual_.size() > 1) usual_.erase(std::string{stays_table});
        if (names_.empty()) names_.assign(usual_.begin(), usual_.end());
    }

    bool are_among(const std::string& choices) const {
        const auto has = [&](const std::string& name) { return choices.find('\n' + name + '\n') != std::string::npos; };
        // A name that is no table at all is refused later, with a hint.
        const auto is_usual = [&](const std::string& name) { return name != stays_table || usual_.contains(name); };
        return std::ranges::all_of(names_,
                                   [&](const std::string& name) { return has(name) || (has("") && is_usual(name)); });
    }

private:
    std::vector<std::string> names_;
    /// The tables that a run records if none is named.
    std::set<std::string> usual_;
};

}  // namespace

std::string choice_text(const RecordOptions& options) {
    return fmt::to_string(fmt::join(std::set(options.tables.begin(), options.tables.end()), "\n"));
}

void load_rows(const Database& database, StudyRecords& records, const RunChooser& choose, bool only_whole) {
    struct Run {
        std::size_t scenario;
        std::uint64_t replication;
        std::size_t index;
    };
    std::vector<Run> runs;
    const WantedTables wanted{database, records.options().tables};
    for (auto row =
             database.prepare("SELECT scenario_id, replication, char(10) || group_concat(choice, char(10)) || char(10) "
                              "FROM recorded_runs GROUP BY replication, scenario_id");
         row.step();) {
        if (only_whole && !wanted.are_among(row.text(2))) continue;
        const auto scenario = static_cast<std::size_t>(row.whole(0));
        const auto replication = static_cast<std::uint64_t>(row.whole(1));
        if (const auto index = choose(scenario, replication); index && !records.has(*index, replication))
            runs.push_back({scenario, replication, *index});
    }
    for (auto table = database.prepare("SELECT id, name FROM record_tables ORDER BY id"); table.step();) {
        const RecordLayout layout = stored_layout(database, table.whole(0), table.text(1));
        auto row = database.prepare(
            fmt::format("SELECT * FROM rows_{} WHERE scenario_id = ? AND replication = ? ORDER BY position",
                        table.whole(0))
                .c_str());
        for (const Run& run : runs) {
            PieceWriter piece{layout,
                              [&](std::string_view bytes) { records.add(run.index, run.replication, false, bytes); }};
            for (row.with(run.scenario, run.replication); row.step(); piece.end_row())
                for (int column = 3; const RecordLayout::Column& own : layout.columns)
                    own.is_text ? piece.add(row.text(column++)) : piece.add(row.real(column++));
            piece.flush();
        }
    }
    records.check();
}

RowWriter::RowWriter(const Database& database, const StudyRecords& records) : database_(database), records_(records) {}

void RowWriter::add_columns(const Table& table, std::size_t first) const {
    std::string names;
    for (std::size_t position = 0; const auto& [name, is_text] : table.layout.columns) {
        if (position >= first) {
            database_.prepare("INSERT INTO record_columns VALUES (?, ?, ?, ?)")
                .with(table.id, position, name, std::int64_t{is_text ? 1 : 0})
                .step();
            database_.run(fmt::format("ALTER TABLE rows_{} ADD c{} {}", table.id, position,
                                      is_text         ? "TEXT"
                                      : position == 0 ? "INTEGER"
                                                      : "REAL")
                              .c_str());
        }
        names += fmt::format(", c{} AS {}", position++, sql_name(name));
    }
    // SQL names ignore letter case, so the view of a table that differs from an earlier one only in case gets a number.
    const bool is_twin = database_.whole("SELECT count(*) FROM record_tables WHERE id < ? AND name = ? COLLATE NOCASE",
                                         table.id, table.layout.table) > 0;
    const std::string view =
        sql_name("records_" + table.layout.table + (is_twin ? fmt::format(" ({})", table.id) : ""));
    database_.run(
        fmt::format("DROP VIEW IF EXISTS {0}; CREATE VIEW {0} AS SELECT scenarios.name AS scenario, replication{1} "
                    "FROM rows_{2} CROSS JOIN scenarios ON scenarios.id = scenario_id ORDER BY scenario_id, "
                    "rows_{2}.replication, rows_{2}.position",
                    view, names, table.id)
            .c_str());
}

RowWriter::Table& RowWriter::table_for(const RecordLayout& layout) {
    auto known = tables_.find(layout.table);
    if (known == tables_.end()) {
        database_.prepare("INSERT OR IGNORE INTO record_tables (name) VALUES (?)").with(layout.table).step();
        const std::int64_t id = database_.whole("SELECT id FROM record_tables WHERE name = ?", layout.table);
        database_.run(
            fmt::format(
                "CREATE TABLE IF NOT EXISTS rows_{} (scenario_id INTEGER NOT NULL, replication INTEGER NOT NULL, "
                "position INTEGER NOT NULL, PRIMARY KEY (scenario_id, replication, position)) WITHOUT ROWID",
                id)
                .c_str());
        known = tables_.emplace(layout.table, Table{id, stored_layout(database_, id, layout.table)}).first;
    }
    Table& table = known->second;
    const std::size_t had = table.layout.columns.size();
    table.layout.include(layout);
    if (table.layout.columns.size() > had) add_columns(table, had);
    if (table.layout.columns.size() > had || !table.insert) {
        const std::vector<char> cells(table.layout.columns.size(), '?');
        table.insert.emplace(
            database_,
            fmt::format("INSERT INTO rows_{} VALUES (?, ?, ?, {})", table.id, fmt::join(cells, ", ")).c_str());
        table.clear.emplace(
            database_, fmt::format("DELETE FROM rows_{} WHERE scenario_id = ? AND replication = ?", table.id).c_str());
    }
    return table;
}

void RowWriter::save(std::size_t index, std::size_t scenario, std::uint64_t replication) {
    if (!records_.has(index, replication)) return;
    std::map<std::int64_t, std::size_t> positions;
    records_.each_piece(index, replication, [&](std::string_view piece) {
        const RecordLayout layout = unpack_layout(piece);
        Table& table = table_for(layout);
        const std::vector<std::size_t> places = table.layout.include(layout);
        const auto [position, is_first] = positions.try_emplace(table.id);
        if (is_first && !piece.empty()) table.clear->with(scenario, replication).step();
        for (std::vector<PackedCell> cells(table.layout.columns.size()); !piece.empty(); table.insert->step()) {
            unpack_row(piece, layout, places, cells);
            table.insert->with(scenario, replication, position->second++);
            for (const auto& [number, text] : cells)
                text.empty() ? table.insert->and_with(number) : table.insert->and_with(text);
        }
    });
}

}  // namespace pucksim::detail
