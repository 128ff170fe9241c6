#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/model.hpp>
#include <pucksim/experiment/results.hpp>

namespace pucksim {

struct RunOptions;
class StudyRecords;

namespace detail {
class Plan;
class WorkerGroup;

/// A run, with the index of its scenario.
struct Finished {
    std::size_t scenario;
    Replication replication;
};

/// What a study needs from a place that keeps finished runs. Store implements it.
class RunStore {
public:
    virtual ~RunStore() = default;
    /// Returns the stored runs of this study. Throws if the store holds another study.
    virtual std::vector<Finished> open(const Plan& plan, const RunOptions& options) = 0;
    /// Returns the stored runs again, after a search has changed the scenarios of the plan.
    virtual std::vector<Finished> revise(const Plan& plan) = 0;
    /// Notes how many replications each scenario is planned to have.
    virtual void expect(std::uint64_t replications) = 0;
    virtual void save(std::span<const Finished> runs) = 0;
    /// Saves any runs that `save` had to postpone.
    virtual void finish() = 0;
    /// Notes that a repeated run gave other results, so that the stored runs are never used.
    virtual void mark_not_repeatable() = 0;
};

/// What a study needs from other processes that can make its runs. Cluster implements it.
class RemoteWorkers {
public:
    virtual ~RemoteWorkers() = default;
    /// Returns the workers of each process that will help. Throws if any process has another study.
    virtual std::vector<WorkerGroup*> open(const Plan& plan) = 0;
};

}  // namespace detail

/// Optional additions to `run_study` and `run_search`.
struct RunOptions {
    /// A Store, from which the study resumes and to which it adds.
    detail::RunStore* store = nullptr;
    /// A Cluster, which shares the work.
    detail::RemoteWorkers* cluster = nullptr;
    /// Metrics that the caller will look up. If one of them is in the first run of no scenario, the study throws
    /// StudyError before it makes the remaining runs.
    std::vector<std::string> metrics{};
    /// Called regularly on the calling thread, with how many runs this call has made and has to make.
    std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
    /// Called before each run, on the run's thread. What it returns, such as a Log, lives until the model function
    /// returns.
    std::function<std::shared_ptr<void>(Simulation&)> attach{};
    /// Called after each run that succeeds, on the run's thread.
    std::function<void(const Result&)> on_result{};
    /// Receives the records of every run. If there is a store, the records go into the store too.
    StudyRecords* records = nullptr;
};

/// A run came out differently when it was made again, so the results of the study cannot be trusted.
class NotRepeatable : public StudyError {
public:
    using StudyError::StudyError;
};

/// Runs every replication of every scenario. A bad study throws StudyError before anything runs. A replication that
/// throws is kept as failed, and the others go on. Throws NotRepeatable if a repeated run gives other results.
StudyResult run_study(const Model& model, const Study& study, const RunOptions& options = {});

}  // namespace pucksim
