#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// Which tables of records a study keeps, and where.
struct RecordOptions {
    /// The names of the tables. By default they are all the model's own tables, or `puck_stays` if it has none.
    std::vector<std::string> tables{};
    /// Where the rows wait until they are written. By default it is the system's folder for temporary files.
    std::filesystem::path folder{};
};

/// The records of all the runs of one study. Give it to `run_study` in the RunOptions. The rows are kept in a temporary
/// file, so they take no memory.
class StudyRecords {
public:
    explicit StudyRecords(RecordOptions options = {});
    ~StudyRecords();

    /// The names of the tables that the runs of this result have. Throws StudyError if a table that was asked for is
    /// not among them.
    std::vector<std::string> tables(const StudyResult& result) const;
    /// Writes one table, or by default the first, in order of scenario and replication. Failed runs have no rows.
    void write_csv(std::ostream& out, const StudyResult& result, const std::string& table = {}) const;

    // For the library's own use.
    const RecordOptions& options() const;
    /// Adds a piece of a run, which is a block of packed rows. The first piece discards any rows of an earlier attempt
    /// at the same run.
    void add(std::size_t scenario, std::uint64_t replication, bool is_first, std::string_view piece);
    bool has(std::size_t scenario, std::uint64_t replication) const;
    void each_piece(std::size_t scenario, std::uint64_t replication,
                    const std::function<void(std::string_view)>& visit) const;
    /// Throws if the temporary file could not be written. `add` only notes that error, as it may be called inside a
    /// run.
    void check() const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
