#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <set>
#include <vector>

#include "wire.hpp"

namespace pucksim::detail {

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

/// Stands in for the model function, which it must call. It may be in another process, so whatever it has to tell goes
/// into `extra`.
using Routine = std::function<void(const Task& task, Simulation& simulation, std::string& extra)>;

/// How some runs are to be made.
struct Assignment {
    /// Only `attach` and `on_result` are used.
    RunOptions hooks{};
    Routine routine{};
    /// The user did not ask for these runs, so they are made in processes that can change nothing and print nothing.
    bool repeats = false;
    bool one_worker = false;
};

/// Runs one task after another on one thread, with the same stacks.
class Worker {
public:
    /// During a run, `clock` points to its simulated time, in ticks.
    Worker(const Plan& plan, const Assignment& assignment, std::atomic<const std::int64_t*>* clock = nullptr)
        : plan_(plan), assignment_(assignment), clock_(clock) {}
    Delivery run(const Order& order);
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
