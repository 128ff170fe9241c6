#pragma once

#include <map>
#include <optional>

#include <pucksim/experiment/records.hpp>

#include "../model/record_pieces.hpp"
#include "database.hpp"

// The records in a store of format 2. The caller makes the transactions.
namespace pucksim::detail {

/// The text that the table `recorded_runs` uses to note which tables of records a run was asked for.
std::string choice_text(const RecordOptions& options);

/// Given a run in the store, returns the index of its scenario in the StudyRecords, or nothing if the run is not
/// wanted.
using RunChooser = std::function<std::optional<std::size_t>(std::size_t scenario, std::uint64_t replication)>;

/// Adds the rows of the chosen runs, except for runs that `records` already has. With `only_whole`, a run is left out
/// unless it was asked to record all the tables that are now wanted.
void load_rows(const Database& database, StudyRecords& records, const RunChooser& choose, bool only_whole);

class RowWriter {
public:
    RowWriter(const Database& database, const StudyRecords& records);

    /// Replaces a run's rows in each table that it has. `index` is its scenario in the StudyRecords, and `scenario` is
    /// its scenario in the store.
    void save(std::size_t index, std::size_t scenario, std::uint64_t replication);

private:
    struct Table {
        std::int64_t id;
        RecordLayout layout;
        std::optional<Database::Statement> insert{};
        std::optional<Database::Statement> clear{};
    };

    Table& table_for(const RecordLayout& layout);
    void add_columns(const Table& table, std::size_t first) const;

    const Database& database_;
    const StudyRecords& records_;
    std::map<std::string, Table> tables_;
};

}  // namespace pucksim::detail
