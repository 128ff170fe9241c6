#include "dispatcher.hpp"

#include <atomic>

#include <pucksim/experiment/records.hpp>
#include <pucksim/platform/stop_signals.hpp>

#include "../model/recorder.hpp"

namespace pucksim::detail {
namespace {

/// Tickets are unique in the whole process, since an MPI rank may still deliver the runs of a study that was abandoned.
std::atomic<std::uint64_t> next_ticket = 0;

/// The most orders that a group holds if it is the only group. The limit only saves memory.
constexpr std::size_t most_held = 16'384;

Order::Records records_wanted(const StudyRecords* records) {
    if (records == nullptr) return Order::Records::none;
    const std::vector<std::string>& tables = records->options().tables;
    return std::ranges::find(tables, stays_table) != tables.end() ? Order::Records::with_stays : Order::Records::usual;
}

TakePiece saver_of_pieces(StudyRecords* records) {
    if (records == nullptr) return {};
    return [records](const Delivery& message) {
        std::string_view piece = message.extra;
        const auto [task, is_first] = unpack<PieceTag>(piece);
        records->add(task.scenario, task.replication, is_first != 0, piece);
    };
}

WorkerOptions with_saver_of_pieces(WorkerOptions worker_options) {
    worker_options.take_piece = saver_of_pieces(worker_options.hooks.records);
    return worker_options;
}

}  // namespace

Dispatcher::Dispatcher(const Plan& plan, WorkerOptions worker_options, const std::vector<WorkerGroup*>& ranks)
    : plan_(plan),
      records_(worker_options.hooks.records),
      pool_(plan, with_saver_of_pieces(std::move(worker_options))),
      loads_{{&pool_}} {
    for (WorkerGroup* rank : ranks) loads_.push_back({rank});
}

std::size_t Dispatcher::workers() const {
    std::size_t count = 0;
    for (const GroupLoad& load : loads_) count += load.group->size();
    return count;
}

std::size_t Dispatcher::orders_wanted(const GroupLoad& load, std::size_t left) const {
    // Towards the end no group gets spare orders, so that all the groups finish together.
    const std::size_t stock = std::min(std::max(load.recent, load.earlier) / 2, left / loads_.size());
    const std::size_t wanted = loads_.size() == 1 ? most_held : load.group->size() + stock;
    return std::min(left, wanted - std::min(wanted, load.held));
}

void Dispatcher::run(std::span<const Task> tasks, const Accept& accept) {
    std::optional<StopSignals> signals;
    if (const Supervisor* supervisor = plan_.model.supervisor();
        supervisor && supervisor->mode != RunMode::calling_thread)
        signals.emplace();
    const std::uint64_t first_ticket = next_ticket.fetch_add(tasks.size());
    const std::uint64_t goal = done_ + tasks.size();
    due_ = std::max(due_, goal);
    const Order::Records records = records_wanted(records_);
    std::vector<bool> delivered(tasks.size());
    std::vector<Order> orders;
    std::vector<Delivery> deliveries;
    auto tenth_ends = std::chrono::steady_clock::now();
    for (std::size_t given = 0; done_ < goal && !stopped_; deliveries.clear()) {
        for (GroupLoad& load : loads_) {
            orders.clear();
            for (const std::size_t end = given + orders_wanted(load, tasks.size() - given); given < end; ++given)
                orders.push_back({tasks[given], first_ticket + given, records});
            load.held += orders.size();
            if (!orders.empty()) load.group->give(orders);
        }
        pool_.wait(loads_.size() > 1 ? 500us : 10'000us);
        const bool begins_a_tenth = std::chrono::steady_clock::now() >= tenth_ends;
        if (begins_a_tenth) tenth_ends = std::chrono::steady_clock::now() + 100ms;
        for (GroupLoad& load : loads_) {
            const auto earlier = std::ssize(deliveries);
            load.group->collect(deliveries);
            if (records_ != nullptr)
                divert_pieces(deliveries, static_cast<std::size_t>(earlier), saver_of_pieces(records_));
            // A worker that dies just as it delivers has its run reported twice.
            const auto is_stale = [&](const Delivery& run) {
                const std::uint64_t index = run.ticket - first_ticket;
                if (index >= tasks.size() || delivered[index]) return true;
                delivered[index] = true;
                return false;
            };
            deliveries.erase(std::remove_if(deliveries.begin() + earlier, deliveries.end(), is_stale),
                             deliveries.end());
            const auto count = static_cast<std::size_t>(std::ssize(deliveries) - earlier);
            load.held -= count;
            if (begins_a_tenth) load.earlier = std::exchange(load.recent, 0);
            load.recent += count;
        }
        for (Delivery& run : deliveries) run.ticket -= first_ticket;
        done_ += deliveries.size();
        if (records_ != nullptr) records_->check();
        accept(deliveries);
        pool_.report(done_, due_);
    }
}

}  // namespace pucksim::detail
