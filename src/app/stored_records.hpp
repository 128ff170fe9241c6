#pragma once

#include <map>
#include <optional>

#include <pucksim/experiment/records.hpp>

#include "../model/record_pieces.hpp"
#include "database.hpp"

// The records in a store of format 2. The caller makes the transactions.
namespace pucksim::detail {

/// What `recorded_runs` has for a choice of tables.
std::string choice_text(const RecordOptions& options);

/// Gives the index among the records of a run that is wanted, by the id of its scenario in the store.
using RunChooser = std::function<std::optional<std::size_t>(std::size_t scenario, std::uint64_t replication)>;

/// Adds the rows of the chosen runs, unless the records have such a run already. With `only_whole`, a run is left out
/// if it was not asked to record all the tables that are now wanted.
void load_rows(const Database& database, StudyRecords& records, const RunChooser& choose, bool only_whole);

class RowWriter {
public:
    RowWriter(const Database& database, const StudyRecords& records);

    /// Replaces the run's rows in each table that it has. `index` is that of its scenario among the records.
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
