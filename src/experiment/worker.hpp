#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <vector>

#include "collector.hpp"
#include "wire.hpp"

namespace pucksim::detail {

/// What went wrong, in words for a user, and never empty.
const char* cause_of(const std::exception& error);

/// The result that a simulation has kept, with the outputs that its model function gave after the run.
const Result& result_of_model(Simulation& simulation);

/// Stands in for the model function, which it must call. It may be in another process, so whatever it has to tell goes
/// into `extra`.
using Routine = std::function<void(const Task& task, Simulation& simulation, std::string& extra)>;

/// How some runs are to be made.
struct Assignment {
    /// Only `attach`, `on_result` and `records` are used.
    RunOptions hooks{};
    Routine routine{};
    /// The user did not ask for these runs, so they are made in processes that can change nothing and print nothing.
    bool repeats = false;
    bool one_worker = false;
    /// Called on the thread that hands out the runs. A Dispatcher sets it.
    TakePiece take_piece{};
};

/// Runs one task after another on one thread, with the same stacks.
class Worker {
public:
    /// During a run, `clock` points to its simulated time, in ticks.
    Worker(const Plan& plan, const Assignment& assignment, std::atomic<const std::int64_t*>* clock = nullptr)
        : plan_(plan), assignment_(assignment), clock_(clock) {}
    /// Pieces of its records go to `send` as it runs.
    Delivery run(const Order& order, const TakePiece& send = {});
    /// Whether the caller is inside a model function that a worker called.
    static bool is_at_work();

private:
    const Plan& plan_;
    const Assignment& assignment_;
    std::atomic<const std::int64_t*>* clock_;
    StackPool stacks_;
    MetricCollector collector_;
};

}  // namespace pucksim::detail
