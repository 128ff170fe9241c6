#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include <pucksim/experiment/plan.hpp>

namespace pucksim::detail {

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
