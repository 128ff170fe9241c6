#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include <pucksim/experiment/run.hpp>

namespace pucksim::detail {

struct Task {
    std::size_t scenario;
    std::uint64_t replication;
    std::uint64_t shuffle_ties = 0;
};

/// A study that has been checked, with its grid laid out and its files read.
class Plan {
public:
    Plan(const Model& model, Study study);

    /// The options of one run. It has no stacks to borrow yet.
    SimulationOptions options_of(const Task& task) const;
    /// With no replications yet.
    StudyResult empty_result() const;
    unsigned threads() const;

    const Model& model;
    Study study;
    std::vector<Scenario> scenarios;
    std::vector<std::function<void(Simulation&)>> functions;

private:
    SimulationOptions options_;
};

/// Turns summaries into the values of a Replication, sharing the list of names from one to the next.
class MetricCollector {
public:
    void add_output(std::string_view name, double value) { add({}, name, value, true); }
    void add_run(std::string_view name, double value) { add({}, name, value, false); }
    void add_elements(const std::vector<Summary>& elements);
    void finish(Replication& replication);

private:
    using Names = std::shared_ptr<const std::vector<MetricName>>;
    struct ByContents {
        bool operator()(const Names& a, const Names& b) const { return *a < *b; }
    };

    void add(std::string_view element, std::string_view metric, double value, bool is_output);

    /// A model with an output that only some runs have goes back and forth between a few lists.
    std::set<Names, ByContents> all_;
    Names known_;
    /// Set as soon as the names differ from the known ones.
    std::shared_ptr<std::vector<MetricName>> fresh_;
    std::vector<double> values_;
};

/// What went wrong, in words for a user, and never empty.
const char* cause_of(const std::exception& error);

/// The result that a simulation has kept, with the outputs that its model function gave after the run.
const Result& result_of_model(Simulation& simulation);

/// Runs one task after another on one thread, with the same stacks.
class Worker {
public:
    Worker(const Plan& plan, const RunOptions& options) : plan_(plan), options_(options) {}
    Finished run(const Task& task);

private:
    const Plan& plan_;
    const RunOptions& options_;
    StackPool stacks_;
    MetricCollector collector_;
};

/// Tasks on their way out, and results on their way back. Any thread may use it.
class WorkQueue {
public:
    explicit WorkQueue(std::span<const Task> tasks) : tasks_(tasks) {}

    /// Up to `most` tasks. Towards the end it gives no more than `threads`, so that all workers finish together.
    std::span<const Task> take(std::size_t most, std::size_t threads = 1);
    void deliver(std::vector<Finished>& runs);
    /// Whatever has been delivered, after waiting at most `patience` for it.
    std::vector<Finished> collect(std::chrono::microseconds patience, bool as_soon_as_any);
    void abandon();
    /// Abandons the work, and has `collect` throw this.
    void fail(std::exception_ptr error);

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::span<const Task> tasks_;
    std::size_t taken_ = 0;
    std::size_t delivered_count_ = 0;
    bool wake_for_any_ = false;
    std::vector<Finished> delivered_;
    std::exception_ptr error_;
};

/// How many tasks to take at a time, so that taking them costs little and little is lost to a crash.
class Appetite {
public:
    explicit Appetite(std::chrono::microseconds meal) : meal_(meal) {}
    std::size_t next();

private:
    std::chrono::microseconds meal_;
    std::chrono::steady_clock::time_point last_;
    std::size_t count_ = 1;
};

/// Runs the tasks on the plan's threads and the cluster. `accept` gets them in any order, on the calling thread.
void execute(const Plan& plan, std::span<const Task> tasks, const RunOptions& options,
             const std::function<void(std::vector<Finished>&)>& accept);

}  // namespace pucksim::detail
