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

/// An SQLite file that keeps each replication as it finishes. Given to `run_study`, it resumes the study. It throws
/// StudyError if it holds another study or runs that the model no longer repeats, and std::runtime_error if it cannot
/// be read or written.
class Store : public detail::Archive {
public:
    /// The file is made if there is none.
    explicit Store(const std::string& path, StoreOptions options = {});
    ~Store() override;

    /// Adds the runs of another store of the same study, such as a shard's.
    void merge(const std::string& path);
    StudyResult read() const;

private:
    struct State;

    std::vector<detail::Finished> open(const detail::Plan& plan, const RunOptions& options) override;
    std::vector<detail::Finished> revise(const detail::Plan& plan) override;
    void expect(std::uint64_t replications) override;
    void save(std::span<const detail::Finished> runs) override;
    void finish() override;
    void discredit() override;

    std::unique_ptr<State> state_;
};

/// All the runs of stores of one study. It needs no model, and changes no file.
StudyResult read_stores(const std::vector<std::string>& paths);
/// Adds the rows that a store has for the runs of a result, as for those that a resumed study did not make again.
void read_records(const std::string& path, const StudyResult& result, StudyRecords& records);

}  // namespace pucksim
