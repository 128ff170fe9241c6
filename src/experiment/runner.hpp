#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dispatcher.hpp"

namespace pucksim::detail {

/// Makes the runs that a study or a search asks for, using the workers, the cluster and the store. At the end it checks
/// that repeated runs give the same results.
class Runner {
public:
    /// Whatever the runs add to their `extra` is appended to `extra`, unless that is null.
    Runner(const Plan& plan, const WorkerOptions& worker_options, std::string* extra = nullptr);

    /// Tells the store and the workers which scenarios the plan has now. Returns the stored runs of those scenarios.
    std::vector<Finished> announce_scenarios();
    /// Announces how many runs are still to come. It must be called before the first call of `run`.
    void expect(std::uint64_t runs);
    std::size_t workers() const { return dispatcher_->workers(); }
    /// Makes the runs. `keep` receives each run with the index of its task, in any order.
    void run(std::span<const Task> tasks, const std::function<void(std::size_t, Replication&)>& keep);
    /// Stops the workers and repeats some runs. Throws NotRepeatable if any gives other results.
    void close(const StudyResult& result);

private:
    const Plan& plan_;
    const WorkerOptions& worker_options_;
    const RunOptions& options_;
    std::string* extra_;
    std::vector<WorkerGroup*> ranks_;
    std::optional<Dispatcher> dispatcher_;
    bool has_opened_store_ = false;
    std::chrono::steady_clock::time_point started_;
    Seconds processor_time_before_{};
};

}  // namespace pucksim::detail
