#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "worker_pool.hpp"

namespace pucksim::detail {

/// Hands out runs to the workers of this machine and of any MPI ranks, and gathers what they deliver.
class Dispatcher {
public:
    /// Receives finished runs in any order, on the calling thread. The ticket of each has been changed to the index of
    /// its task.
    using Accept = std::function<void(std::span<Delivery>)>;

    Dispatcher(const Plan& plan, WorkerOptions worker_options, const std::vector<WorkerGroup*>& ranks = {});

    /// Makes the runs, and returns when all have been accepted. `accept` is called many times a second, even when no
    /// run has finished.
    void run(std::span<const Task> tasks, const Accept& accept);
    /// Tells the workers of this machine that the plan has new scenarios.
    void revise() { pool_.revise(plan_); }
    /// Makes `run` return at once, after which `run` must not be called again.
    void stop() { stopped_ = true; }
    /// Announces how many tasks the coming calls of `run` will have, for the progress bar.
    void expect(std::uint64_t tasks) { due_ = done_ + tasks; }

    std::size_t workers() const;
    std::uint64_t done() const { return done_; }
    std::uint64_t due() const { return due_; }

private:
    /// How many orders a group of workers holds. It gets one for each worker, and more if runs are short, so that no
    /// worker has to wait for its next order.
    struct GroupLoad {
        WorkerGroup* group;
        std::size_t held = 0;
        /// How many runs the group has delivered in this tenth of a second, and in the one before.
        std::size_t recent = 0;
        std::size_t earlier = 0;
    };

    std::size_t orders_wanted(const GroupLoad& load, std::size_t left) const;

    const Plan& plan_;
    StudyRecords* records_;
    WorkerPool pool_;
    std::vector<GroupLoad> loads_;
    std::uint64_t done_ = 0;
    std::uint64_t due_ = 0;
    bool stopped_ = false;
};

/// Like `run_study`, but the options may have a routine. Whatever its runs add to their `extra` is appended to `extra`.
StudyResult run_plan(const Plan& plan, const WorkerOptions& worker_options, std::string* extra = nullptr);

}  // namespace pucksim::detail
