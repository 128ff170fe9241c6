#pragma once

#include <deque>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "supervisor.hpp"
#include "worker.hpp"

namespace pucksim::detail {

struct OrderQueue;

/// A set of workers that take orders and deliver the finished runs. It is either the pool of this machine or the pool
/// of one MPI rank. None of its calls blocks.
class WorkerGroup {
public:
    virtual ~WorkerGroup() = default;
    virtual std::size_t size() const = 0;
    /// Tells the workers that the plan has new scenarios. All earlier orders have been delivered by then.
    virtual void revise(const Plan& plan) = 0;
    virtual void give(std::span<const Order> orders) = 0;
    /// Appends the runs that have finished since the last call.
    virtual void collect(std::vector<Delivery>& deliveries) = 0;
};

/// The system cannot start another process or thread.
class NoWorker : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// How the error message of a run begins if the run was ended for taking too long.
inline constexpr std::string_view over_time = "it passed the time limit";

/// The workers of this machine, which are threads or processes. Each is started when there is work for it, and a
/// process that dies is replaced.
class WorkerPool final : public WorkerGroup {
public:
    WorkerPool(const Plan& plan, WorkerOptions worker_options);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    /// A process that is still in a run is killed, while a thread is left to finish its run.
    ~WorkerPool() override;

    std::size_t size() const override { return size_; }
    void revise(const Plan& plan) override;
    void give(std::span<const Order> orders) override;
    void collect(std::vector<Delivery>& deliveries) override;
    /// Sleeps for up to `patience`, and returns sooner if a worker needs attention.
    void wait(std::chrono::microseconds patience);
    /// Shows the runs to the model's Supervisor, if it has one. Throws Stopped after Ctrl-C.
    void report(std::uint64_t done, std::uint64_t due);

private:
    struct Slot;
    using Clock = std::chrono::steady_clock;

    void stop_workers();
    void post();
    void start_worker(Slot& slot);
    void work(Slot& slot);
    void receive(Slot& slot, std::vector<Delivery>& deliveries) const;
    void check_health(Slot& slot, Seconds elapsed, std::vector<Delivery>& deliveries);

    const Plan& plan_;
    WorkerOptions worker_options_;
    Supervisor* supervisor_;
    RunMode mode_;
    std::size_t size_;
    std::optional<Seconds> time_limit_;
    /// A repeated run that is idle for this long is assumed to be waiting for one of the program's threads, which a
    /// forked process does not have.
    Seconds longest_idle_time_{2};
    std::shared_ptr<OrderQueue> queue_;
    std::vector<std::unique_ptr<Slot>> slots_;
    /// The orders that do not fit into the shared queue yet.
    std::deque<Order> orders_;
    /// How many orders have yet to be delivered.
    std::ptrdiff_t undelivered_ = 0;
    /// The only worker, if the runs are made on the calling thread.
    std::optional<Worker> own_worker_;
    Clock::time_point last_checked_ = Clock::now();
    Clock::time_point last_death_{};
    Progress progress_;
};

}  // namespace pucksim::detail
