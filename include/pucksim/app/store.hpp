#pragma once

#include <memory>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim {

struct StoreOptions {
    /// Carry on although the program has been rebuilt, provided that it repeats a stored run of each scenario exactly.
    bool accept_build = false;
};

/// An SQLite file that keeps each replication as it finishes. If it is given to `run_study`, the study resumes from the
/// runs that it has. The study throws StudyError if the store holds another study, or runs that the model no longer
/// reproduces, and std::runtime_error if the file cannot be read or written.
class Store : public detail::RunStore {
public:
    /// Opens the file, or creates it if there is none.
    explicit Store(const std::string& path, StoreOptions options = {});
    ~Store() override;

    /// Adds the runs of another store of the same study, such as a shard's.
    void merge(const std::string& path);
    /// All the runs that the store has.
    StudyResult read() const;

private:
    struct State;

    std::vector<detail::Finished> open(const detail::Plan& plan, const RunOptions& options) override;
    std::vector<detail::Finished> revise(const detail::Plan& plan) override;
    void expect(std::uint64_t replications) override;
    void save(std::span<const detail::Finished> runs) override;
    void finish() override;
    void mark_not_repeatable() override;

    std::unique_ptr<State> state_;
};

/// Reads all the runs of several stores of one study. It needs no model, and changes no file.
StudyResult read_stores(const std::vector<std::string>& paths);
/// Adds to `records` the rows that a store has for the runs of `result`. A resumed study needs this for the runs that
/// it did not make again.
void read_records(const std::string& path, const StudyResult& result, StudyRecords& records);

}  // namespace pucksim
