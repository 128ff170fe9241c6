#include "execute.hpp"

#include <fmt/format.h>

#include <thread>

#include "worker.hpp"

namespace pucksim::detail {

std::span<const Task> WorkQueue::take(std::size_t most, std::size_t threads) {
    const std::lock_guard lock{mutex_};
    const std::size_t left = tasks_.size() - taken_;
    const std::size_t count = std::min({left, most, left / 64 + threads});
    return tasks_.subspan(std::exchange(taken_, taken_ + count), count);
}

void WorkQueue::deliver(std::vector<Finished>& runs) {
    const std::lock_guard lock{mutex_};
    delivered_.insert(delivered_.end(), std::make_move_iterator(runs.begin()), std::make_move_iterator(runs.end()));
    delivered_count_ += runs.size();
    runs.clear();
    if (wake_for_any_ || delivered_count_ == tasks_.size()) changed_.notify_one();
}

std::vector<Finished> WorkQueue::collect(std::chrono::microseconds patience, bool as_soon_as_any) {
    std::unique_lock lock{mutex_};
    wake_for_any_ = as_soon_as_any;
    changed_.wait_for(lock, patience, [&] {
        return error_ || delivered_count_ == tasks_.size() || (as_soon_as_any && !delivered_.empty());
    });
    if (error_ && delivered_.empty()) std::rethrow_exception(error_);
    return std::exchange(delivered_, {});
}

void WorkQueue::abandon() {
    const std::lock_guard lock{mutex_};
    taken_ = tasks_.size();
}

void WorkQueue::fail(std::exception_ptr error) {
    abandon();
    const std::lock_guard lock{mutex_};
    if (!error_) error_ = std::move(error);
    changed_.notify_one();
}

std::size_t Appetite::next() {
    const auto now = std::chrono::steady_clock::now();
    const auto took = now - std::exchange(last_, now);
    if (took < meal_) return count_ = std::min<std::size_t>(2 * count_, 4096);
    return count_ = std::max<std::size_t>(
               1, count_ * static_cast<std::size_t>(meal_.count()) / static_cast<std::size_t>(took / 1us));
}

namespace {

/// Threads that work through a queue. They are told to stop, and waited for, however this goes out of scope.
class Crew {
public:
    explicit Crew(WorkQueue& queue) : queue_(queue) {}
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() {
        queue_.abandon();
        for (std::thread& thread : threads_) thread.join();
    }

    void hire(const Plan& plan, const RunOptions& options) {
        try {
            threads_.emplace_back([this, &plan, &options] { work(plan, options); });
        } catch (const std::system_error& problem) {
            throw std::runtime_error(fmt::format(
                "thread {} cannot be started ({}). Use fewer jobs, or raise the limit on memory or processes (ulimit)",
                threads_.size() + 1, problem.what()));
        }
    }

private:
    void work(const Plan& plan, const RunOptions& options) try {
        Worker worker{plan, options};
        Appetite appetite{500us};
        std::vector<Finished> runs;
        for (auto tasks = queue_.take(appetite.next()); !tasks.empty(); tasks = queue_.take(appetite.next())) {
            for (const Task& task : tasks) {
                runs.push_back(worker.run(task));
                // The next may be long, and a finished run must not wait for it to be stored.
                if (options.store != nullptr) queue_.deliver(runs);
            }
            queue_.deliver(runs);
        }
    } catch (...) {
        queue_.fail(std::current_exception());  // Such as no memory in which to record a failure.
    }

    WorkQueue& queue_;
    std::vector<std::thread> threads_;
};

}  // namespace

void execute(const Plan& plan, std::span<const Task> tasks, const RunOptions& options,
             const std::function<void(std::vector<Finished>&)>& accept) {
    // On the calling thread, which is where a person with a debugger expects it.
    if (tasks.size() == 1) {
        std::vector<Finished> runs{Worker{plan, options}.run(tasks.front())};
        return accept(runs);
    }
    WorkQueue queue{tasks};
    Crew crew{queue};
    for (std::size_t i = std::min<std::size_t>(plan.threads(), tasks.size()); i > 0; --i) crew.hire(plan, options);
    for (std::size_t done = 0; done < tasks.size();) {
        if (options.cluster != nullptr) options.cluster->attend(queue, plan.threads());
        std::vector<Finished> runs =
            queue.collect(options.cluster != nullptr ? 500us : 50'000us, options.store != nullptr);
        done += runs.size();
        accept(runs);
    }
}

}  // namespace pucksim::detail
