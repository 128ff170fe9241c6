#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

#include "database.hpp"
#include "identity.hpp"

namespace pucksim::detail {

/// Compares a run with the successful run of the same number in a store. Throws StudyError if their fingerprints
/// differ.
void require_agreement(const Replication& run, std::uint64_t stored_fingerprint, const std::string& store);

/// The tables of a store, as docs/formats.md describes them. The caller makes the transactions, except where a comment
/// says otherwise.
class StoreFile {
public:
    StoreFile(const std::string& path, bool create);

    /// A store of format 1 is upgraded only when `adopt` writes to it.
    bool is_format_1() const;
    StudyIdentity identity() const;
    /// All stored runs. Their scenarios are indices into the scenarios of `identity()`.
    std::vector<Finished> runs() const;

    /// Adds the settings and scenarios of `study` that are new, and throws StudyError if an existing one differs.
    /// Returns the file's index of each of the study's scenarios. `other` names the source of `study` in messages.
    std::vector<std::size_t> adopt(const StudyIdentity& study, const std::string& other) const;
    void set(const std::string& setting, const std::string& value) const;
    /// Raises the number of replications that a scenario is planned to have.
    void plan(std::size_t scenario, std::uint64_t replications) const;
    /// `scenarios` turns the scenario of each run into the file's index.
    void save(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios) const;
    void copy_rows(const StoreFile& source, const std::vector<std::size_t>& scenarios) const;
    /// Whether a stored run must be made again, because it lacks the rows that `records` wants.
    bool lacks_rows(std::size_t scenario, std::uint64_t replication) const;
    /// Saves runs in a transaction of its own. While another program has the store locked, and for up to a second after
    /// each commit, the runs are kept in memory for a later call.
    void save_when_free(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios);
    /// Saves the runs that were kept in memory, in a transaction of its own, however long it must wait for the lock.
    void save_the_rest(const std::vector<std::size_t>& scenarios);

    Database database;
    /// If this is set, each run is saved with its rows.
    const StudyRecords* records = nullptr;

private:
    void note_recorded(std::size_t scenario, std::uint64_t replication, const std::string& choice) const;

    std::vector<Finished> unsaved_;
    std::chrono::steady_clock::time_point next_turn_;
};

}  // namespace pucksim::detail
