#include "worker_pool.hpp"

#include <fmt/format.h>

#include <future>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>
#include <pucksim/platform/stop_signals.hpp>

#include "order_queue.hpp"

namespace pucksim::detail {
namespace {

/// A repeated run may be watched by an observer, which makes it slower, so its time limit is this many times as long.
constexpr double slowness_of_repeats = 10;

RunMode mode_of(const Plan& plan, const WorkerOptions& worker_options) {
    if (worker_options.repeats) return RunMode::processes;
    // A search starts new processes in each round, and each would reopen the file that the model keeps open.
    if (plan.changes && worker_options.one_worker) return RunMode::calling_thread;
    if (const Supervisor* supervisor = plan.model.supervisor()) return supervisor->mode;
    return plan.is_one_run() ? RunMode::calling_thread : RunMode::threads;
}

/// Under `run_program` a model may assume that no other run shares its process, so threads cannot run side by side.
bool needs_single_worker(const Plan& plan, const WorkerOptions& worker_options) {
    return plan.model.supervisor() != nullptr && mode_of(plan, worker_options) != RunMode::processes;
}

}  // namespace

/// One worker as the pool sees it. It has either a process or a thread.
struct WorkerPool::Slot {
    bool is_started() const { return process || thread.valid(); }
    Seconds measure_idle_time(Seconds elapsed) {
        const Seconds worked = process->processor_time();
        return idle_time = run && worked == std::exchange(processor_time, worked) ? idle_time + elapsed : 0s;
    }

    std::shared_ptr<WorkerChannel> channel;
    Unpacker unpacker;
    std::optional<ActiveRun> run;
    std::optional<ChildProcess> process;
    std::future<void> thread;
    Seconds processor_time{};
    Seconds idle_time{};
};

WorkerPool::WorkerPool(const Plan& plan, WorkerOptions worker_options)
    : plan_(plan),
      worker_options_(std::move(worker_options)),
      supervisor_(plan.model.supervisor()),
      mode_(mode_of(plan, worker_options_)),
      size_(worker_options_.one_worker || needs_single_worker(plan, worker_options_) ? 1 : plan.workers()),
      time_limit_(supervisor_ != nullptr ? supervisor_->time_limit : std::nullopt) {
    if (time_limit_ && worker_options_.repeats) *time_limit_ *= slowness_of_repeats;
    if (mode_ == RunMode::calling_thread)
        own_worker_.emplace(plan, worker_options_);
    else
        queue_ = make_shared_with_children<OrderQueue>();
}

WorkerPool::~WorkerPool() {
    if (supervisor_ != nullptr) supervisor_->runs_ended();
    if (!own_worker_) stop_workers();
}

void WorkerPool::revise(const Plan&) {
    if (mode_ != RunMode::processes) return;
    // A forked process has the plan as it was at the fork, so new processes are needed.
    stop_workers();
    slots_.clear();
    queue_->closed = false;
}

void WorkerPool::stop_workers() {
    queue_->closed = true;
    queue_->for_workers.ring(2 * slots_.size());
    for (const auto& slot : slots_) {
        if (slot->thread.valid()) slot->thread.wait();
        // Unless the study was cut short, the process is given time to flush the model's streams.
        if (slot->process && undelivered_ <= 0 && !worker_options_.repeats) slot->process->wait();
    }
}

void WorkerPool::give(std::span<const Order> orders) {
    orders_.insert(orders_.end(), orders.begin(), orders.end());
    undelivered_ += std::ssize(orders);
    if (!own_worker_) post();
}

void WorkerPool::post() {
    std::uint64_t posted = queue_->posted;
    const std::uint64_t taken = queue_->taken;
    for (; !orders_.empty() && posted - taken < OrderQueue::room; orders_.pop_front())
        queue_->orders[posted++ % OrderQueue::room].store(orders_.front());
    queue_->posted = posted;
    if (posted == taken) return;
    queue_->for_workers.ring(slots_.size());

    std::uint64_t unserved = posted - taken;
    for (std::size_t i = 0; i < size_ && unserved > 0; ++i) {
        if (i == slots_.size()) slots_.push_back(std::make_unique<Slot>());
        Slot& slot = *slots_[i];
        if (!slot.is_started() || !slot.channel->busy) --unserved;
        if (!slot.is_started()) start_worker(slot);
    }
}

void WorkerPool::start_worker(Slot& slot) try {
    slot.channel = make_shared_with_children<WorkerChannel>();
    slot.unpacker = {};
    if (mode_ == RunMode::processes)
        slot.process.emplace([&] { work(slot); });
    else
        slot.thread = std::async(std::launch::async, [this, &slot] { work(slot); });
} catch (const std::system_error& problem) {
    throw NoWorker(fmt::format(
        "worker {} cannot be started ({}). Use fewer jobs, or raise the limit on memory or processes (ulimit)",
        slots_.size(), problem.what()));
}

void WorkerPool::work(Slot& slot) {
    WorkerChannel& channel = *slot.channel;
    if (worker_options_.repeats) sandbox::enter();
    if (mode_ == RunMode::processes && size_ > 1 && !worker_options_.repeats && !plan_.is_one_run())
        print_whole_lines();
    Worker worker{plan_, worker_options_, &channel.clock};
    Packer packer;
    std::string bytes;
    const TakePiece send = [&](const Delivery& delivery) {
        bytes.clear();
        packer.add(bytes, delivery);
        channel.send(bytes, *queue_);
    };
    while (!queue_->closed) {
        const std::optional<Order> order = channel.claim(*queue_);
        if (!order) {
            queue_->for_pool.ring();
            queue_->for_workers.wait();
            continue;
        }
        Delivery delivery = worker.run(*order, send);
        delivery.doubtful = worker_options_.repeats && sandbox::may_have_misled();
        if (mode_ == RunMode::processes) flush_streams();  // The next run may crash.
        send(delivery);
    }
}

void WorkerPool::wait(std::chrono::microseconds patience) {
    // The death of a worker rings no bell, and is often followed by more deaths, so the pool then looks more often.
    if (Clock::now() - last_death_ < 100ms) patience = std::min(patience, 500us);
    if (!own_worker_) return queue_->for_pool.wait_for(patience);
    if (orders_.empty()) std::this_thread::sleep_for(patience);
}

void WorkerPool::collect(std::vector<Delivery>& deliveries) {
    if (own_worker_) {
        if (orders_.empty()) return;
        deliveries.push_back(own_worker_->run(orders_.front(), worker_options_.take_piece));
        return orders_.pop_front();
    }
    undelivered_ += std::ssize(deliveries);
    for (const auto& slot : slots_) {
        const std::size_t earlier = deliveries.size();
        if (slot->is_started()) receive(*slot, deliveries);
        if (deliveries.size() > earlier)
            progress_.longest = std::max(progress_.longest.value_or(0s), slot->run ? slot->run->age : 0s);
    }
    const auto now = Clock::now();
    if (now - last_checked_ >= 10ms || now - last_death_ < 100ms) {
        // Time for which the whole program was suspended must not count.
        const Seconds elapsed = std::min<Seconds>(now - std::exchange(last_checked_, now), 1s);
        for (const auto& slot : slots_)
            if (slot->is_started()) check_health(*slot, elapsed, deliveries);
    }
    undelivered_ -= std::ssize(deliveries);
    if (!StopSignals::arrived()) post();
}

void WorkerPool::receive(Slot& slot, std::vector<Delivery>& deliveries) const {
    const std::size_t earlier = deliveries.size();
    slot.channel->receive(slot.unpacker, deliveries);
    divert_pieces(deliveries, earlier, worker_options_.take_piece);
}

void WorkerPool::check_health(Slot& slot, Seconds elapsed, std::vector<Delivery>& deliveries) {
    // A thread ends early only by an exception, such as a lack of memory in which to record a failure. This rethrows
    // it.
    if (slot.thread.valid() && slot.thread.wait_for(0s) == std::future_status::ready) slot.thread.get();
    WorkerChannel& channel = *slot.channel;
    std::optional<ActiveRun>& run = slot.run;
    if (const Order order = channel.order.load(); channel.busy && run && run->order.ticket == order.ticket) {
        run->order = order;
        run->age += elapsed;
        const auto ticks = supervisor_ ? peek(slot.process ? slot.process->id() : 0, channel.clock) : std::nullopt;
        if (ticks) run->clock = Time::from_ticks(*ticks);
    } else {
        run = channel.busy ? std::optional<ActiveRun>{{order}} : std::nullopt;
    }

    if (!slot.process) return;
    const bool is_overdue = run && time_limit_ && run->age > *time_limit_;
    const bool is_stuck =
        worker_options_.repeats && slot.measure_idle_time(elapsed) > longest_idle_time_ && has_other_threads();
    if (is_stuck) longest_idle_time_ = 100ms;  // The other repeated runs will get stuck too.
    if (is_overdue || is_stuck) slot.process->kill();
    if (!slot.process->has_ended() || StopSignals::arrived()) return;
    slot.process->share_broken_pipe();
    receive(slot, deliveries);
    const Order order = channel.order.load();
    if (channel.busy && is_overdue && order.ticket != run->order.ticket) {
        // The slow run finished just before the kill, so the run that was killed is made again.
        orders_.push_front(order);
    } else if (channel.busy) {
        std::string error = slot.process->ending();
        if (is_stuck) error = "it waited for a thread of the program, which a repeat does not have";
        if (is_overdue) error = fmt::format("{} of {:g} s", over_time, time_limit_->count());
        if (is_overdue && run->clock) error += ", at simulated time " + to_string(*run->clock);
        deliveries.push_back(
            {order.ticket, {.number = order.task.replication, .error = error}, {}, worker_options_.repeats});
    }
    slot.process.reset();
    run.reset();
    last_death_ = Clock::now();
}

void WorkerPool::report(std::uint64_t done, std::uint64_t due) {
    if (supervisor_ == nullptr) return;
    progress_.done = done;
    progress_.due = due;
    progress_.active.clear();
    for (const auto& slot : slots_)
        if (slot->run) progress_.active.push_back(*slot->run);
    std::sort(progress_.active.begin(), progress_.active.end(),
              [](const ActiveRun& a, const ActiveRun& b) { return a.age > b.age; });
    if (!StopSignals::arrived()) return supervisor_->watch(plan_, progress_);
    supervisor_->interrupted(plan_, progress_);
    if (mode_ != RunMode::processes) StopSignals::obey();  // A thread cannot be stopped.
    throw Stopped{};
}

}  // namespace pucksim::detail
