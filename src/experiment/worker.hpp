#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <vector>

#include "collector.hpp"
#include "wire.hpp"

namespace pucksim::detail {

/// The message of an exception, in words for a user. It is never empty.
const char* cause_of(const std::exception& error);

/// The result of the simulation's run, including any outputs that the model function gave after `run()` returned.
const Result& result_of_model(Simulation& simulation);

/// A function that a worker calls in place of the model function, and that must call the model function itself. It may
/// run in another process, so it passes anything back by appending bytes to `extra`.
using Routine = std::function<void(const Task& task, Simulation& simulation, std::string& extra)>;

/// How some runs are to be made.
struct WorkerOptions {
    /// Only `attach`, `on_result` and `records` are used.
    RunOptions hooks{};
    Routine routine{};
    /// Whether these runs are repeats, which are made in a sandbox where they can change no file and print nothing.
    bool repeats = false;
    bool one_worker = false;
    /// Receives pieces of records, on the thread that hands out the runs. A Dispatcher sets it.
    TakePiece take_piece{};
};

/// Runs one task after another on one thread, with the same stacks.
class Worker {
public:
    /// During a run, `clock` points to its simulated time, in ticks.
    Worker(const Plan& plan, const WorkerOptions& worker_options, std::atomic<const std::int64_t*>* clock = nullptr)
        : plan_(plan), worker_options_(worker_options), clock_(clock) {}
    /// Makes one run. Pieces of its records go to `send` while it is running.
    Delivery run(const Order& order, const TakePiece& send = {});
    /// Whether the caller is inside a model function that a worker called.
    static bool is_at_work();

private:
    const Plan& plan_;
    const WorkerOptions& worker_options_;
    std::atomic<const std::int64_t*>* clock_;
    StackPool stacks_;
    MetricCollector collector_;
};

}  // namespace pucksim::detail
