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
class Team;

/// A run, with the index of its scenario.
struct Finished {
    std::size_t scenario;
    Replication replication;
};

/// Keeps finished runs. See Store.
class Archive {
public:
    virtual ~Archive() = default;
    /// Returns the runs of this study that it already has, or throws if it holds another study.
    virtual std::vector<Finished> open(const Plan& plan, const RunOptions& options) = 0;
    /// The same, after the plan that it opened has changed its scenarios.
    virtual std::vector<Finished> revise(const Plan& plan) = 0;
    virtual void expect(std::uint64_t replications) = 0;
    virtual void save(std::span<const Finished> runs) = 0;
    /// Saves any runs that it has had to keep back.
    virtual void finish() = 0;
    /// Notes that the model has not repeated itself, so that its runs are never taken for results.
    virtual void discredit() = 0;
};

/// Takes runs away to other processes. See Cluster.
class Helpers {
public:
    virtual ~Helpers() = default;
    /// Returns the workers of each process that will help, or throws if any has another study.
    virtual std::vector<Team*> open(const Plan& plan) = 0;
};

}  // namespace detail

struct RunOptions {
    /// A Store, from which the study resumes and to which it adds.
    detail::Archive* store = nullptr;
    /// A Cluster, which shares the work.
    detail::Helpers* cluster = nullptr;
    /// Names that the caller will look up. If one is in no scenario's first run, the study throws StudyError
    /// rather than make the further runs.
    std::vector<std::string> metrics{};
    /// Called now and then on the calling thread, with the runs done and due in this call.
    std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
    /// Called on its thread before each run. What it returns, such as a Log, lives until the model function returns.
    std::function<std::shared_ptr<void>(Simulation&)> attach{};
    /// Called on its thread after each run that succeeds.
    std::function<void(const Result&)> on_result{};
    /// Gets the rows of every run. With a store, they go into that too.
    StudyRecords* records = nullptr;
};

/// A run came out differently when it was made again, so the results of the study cannot be trusted.
class NotRepeatable : public StudyError {
public:
    using StudyError::StudyError;
};

/// Runs every replication of every scenario. A bad study throws StudyError before anything runs. A replication that
/// throws is kept as failed, and the others go on. It throws NotRepeatable if the model does not repeat itself.
StudyResult run_study(const Model& model, const Study& study, const RunOptions& options = {});

}  // namespace pucksim
