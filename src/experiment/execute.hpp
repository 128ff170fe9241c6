#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "crew.hpp"

namespace pucksim::detail {

/// Hands out runs to the workers of this machine and of any MPI ranks, and gathers what they deliver.
class Dispatcher {
public:
    /// Gets the runs in any order, on the calling thread. Each ticket is by then the index of its task.
    using Accept = std::function<void(std::span<Delivery>)>;

    Dispatcher(const Plan& plan, Assignment assignment, const std::vector<Team*>& ranks = {});

    /// Returns when all have been accepted. `accept` is called many times a second, with or without runs.
    void run(std::span<const Task> tasks, const Accept& accept);
    /// For when the plan has changed its scenarios.
    void revise() { crew_.revise(plan_); }
    /// Makes `run` return at once. It cannot be called again.
    void stop() { stopped_ = true; }
    /// Announces the tasks of the next calls of `run`, for the sake of the progress bar.
    void expect(std::uint64_t tasks) { due_ = done_ + tasks; }

    std::size_t workers() const;
    std::uint64_t done() const { return done_; }
    std::uint64_t due() const { return due_; }

private:
    /// A team holds a task for each worker. If runs are short it holds more, so that nobody waits for the next.
    struct Account {
        Team* team;
        std::size_t held = 0;
        /// The runs that it delivered in this tenth of a second, and in the one before.
        std::size_t recent = 0;
        std::size_t earlier = 0;
    };

    std::size_t appetite(const Account& account, std::size_t left) const;

    const Plan& plan_;
    StudyRecords* records_;
    Crew crew_;
    std::vector<Account> accounts_;
    std::uint64_t done_ = 0;
    std::uint64_t due_ = 0;
    bool stopped_ = false;
};

/// `run_study`, with a routine of the caller's. What its runs add to `extra` is joined together.
StudyResult run_plan(const Plan& plan, const Assignment& assignment, std::string& extra);

}  // namespace pucksim::detail
