#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

#include "database.hpp"
#include "identity.hpp"

namespace pucksim::detail {

/// For a run that a store already has as a success. Throws StudyError if this one succeeded in another way.
void require_agreement(const Replication& run, std::uint64_t stored_fingerprint, const std::string& store);

/// The tables of a store, as docs/formats.md describes them. The caller makes the transactions, unless it says
/// otherwise.
class StoreFile {
public:
    StoreFile(const std::string& path, bool create);

    /// It stays so until `adopt` writes to it.
    bool is_format_1() const;
    StudyIdentity identity() const;
    /// Their scenarios are indices into those of `identity()`.
    std::vector<Finished> runs() const;

    /// Records what is new in `study`, and throws StudyError if anything else differs. Returns its scenarios' indices.
    std::vector<std::size_t> adopt(const StudyIdentity& study, const std::string& other) const;
    void set(const std::string& setting, const std::string& value) const;
    void plan(std::size_t scenario, std::uint64_t replications) const;
    void save(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios) const;
    void copy_rows(const StoreFile& source, const std::vector<std::size_t>& scenarios) const;
    /// Whether the run has to be made again for its `records`.
    bool lacks_rows(std::size_t scenario, std::uint64_t replication) const;
    /// In a transaction of its own. They are kept for a later call, which need bring no runs, while another program
    /// holds the store and for up to a second after each commit.
    void save_when_free(std::span<const Finished> runs, const std::vector<std::size_t>& scenarios);
    /// Saves those that were kept, however long it has to wait.
    void save_the_rest(const std::vector<std::size_t>& scenarios);

    Database database;
    /// If there are any, each run is saved with its rows.
    const StudyRecords* records = nullptr;

private:
    void note_recorded(std::size_t scenario, std::uint64_t replication, const std::string& choice) const;

    std::vector<Finished> unsaved_;
    std::chrono::steady_clock::time_point next_turn_;
};

}  // namespace pucksim::detail
