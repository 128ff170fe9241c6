#pragma once

#include <deque>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "supervisor.hpp"
#include "worker.hpp"

namespace pucksim::detail {

struct Board;

/// Workers that take orders and deliver runs: those of this machine, or those of one MPI rank. No call waits.
class Team {
public:
    virtual ~Team() = default;
    virtual std::size_t size() const = 0;
    /// The plan has changed its scenarios. All earlier orders have been delivered.
    virtual void revise(const Plan& plan) = 0;
    virtual void give(std::span<const Order> orders) = 0;
    virtual void collect(std::vector<Delivery>& deliveries) = 0;
};

/// The system cannot start another process or thread.
class NoWorker : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The start of the error of a run that was ended for taking too long.
inline constexpr std::string_view over_time = "it passed the time limit";

/// The workers of this machine. Each is started when there is work for it, and a process that dies is replaced.
class Crew final : public Team {
public:
    Crew(const Plan& plan, Assignment assignment);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    /// Processes that are in a run are killed. Threads finish theirs.
    ~Crew() override;

    std::size_t size() const override { return size_; }
    void revise(const Plan& plan) override;
    void give(std::span<const Order> orders) override;
    void collect(std::vector<Delivery>& deliveries) override;
    /// Returns sooner if a worker needs attention.
    void wait(std::chrono::microseconds patience);
    /// Shows the runs to the model's Supervisor, if it has one. Throws Stopped after Ctrl-C.
    void report(std::uint64_t done, std::uint64_t due);

private:
    struct Member;
    using Clock = std::chrono::steady_clock;

    void dismiss();
    void post();
    void hire(Member& member);
    void work(Member& member);
    void receive(Member& member, std::vector<Delivery>& deliveries) const;
    void inspect(Member& member, Seconds elapsed, std::vector<Delivery>& deliveries);

    const Plan& plan_;
    Assignment assignment_;
    Supervisor* supervisor_;
    Venue venue_;
    std::size_t size_;
    std::optional<Seconds> time_limit_;
    /// A repeat that does nothing for so long is taken to wait for a thread, which a copy of the process does not have.
    Seconds longest_standstill_{2};
    std::shared_ptr<Board> board_;
    std::vector<std::unique_ptr<Member>> members_;
    /// Those for which the board has no room yet.
    std::deque<Order> orders_;
    /// The orders that have yet to be delivered.
    std::ptrdiff_t awaited_ = 0;
    std::optional<Worker> own_worker_;
    Clock::time_point inspected_ = Clock::now();
    Clock::time_point last_death_{};
    Progress progress_;
};

}  // namespace pucksim::detail
