#include "execute.hpp"

#include <atomic>

#include <pucksim/experiment/records.hpp>
#include <pucksim/platform/stop_signals.hpp>

#include "../model/recorder.hpp"

namespace pucksim::detail {
namespace {

/// For the whole process, since a rank may still deliver the runs of a study that was given up.
std::atomic<std::uint64_t> next_ticket = 0;

/// For a team that has no rivals, this only keeps the orders from taking much memory.
constexpr std::size_t most_held = 16'384;

Order::Records records_wanted(const StudyRecords* records) {
    if (records == nullptr) return Order::Records::none;
    const std::vector<std::string>& tables = records->options().tables;
    return std::ranges::find(tables, stays_table) != tables.end() ? Order::Records::with_stays : Order::Records::usual;
}

TakePiece keeper_of_pieces(StudyRecords* records) {
    if (records == nullptr) return {};
    return [records](const Delivery& message) {
        std::string_view piece = message.extra;
        const auto [task, is_first] = unpack<PieceTag>(piece);
        records->add(task.scenario, task.replication, is_first != 0, piece);
    };
}

Assignment with_keeper(Assignment assignment) {
    assignment.take_piece = keeper_of_pieces(assignment.hooks.records);
    return assignment;
}

}  // namespace

Dispatcher::Dispatcher(const Plan& plan, Assignment assignment, const std::vector<Team*>& ranks)
    : plan_(plan),
      records_(assignment.hooks.records),
      crew_(plan, with_keeper(std::move(assignment))),
      accounts_{{&crew_}} {
    for (Team* rank : ranks) accounts_.push_back({rank});
}

std::size_t Dispatcher::workers() const {
    std::size_t count = 0;
    for (const Account& account : accounts_) count += account.team->size();
    return count;
}

std::size_t Dispatcher::appetite(const Account& account, std::size_t left) const {
    // Towards the end nobody gets a stock, so that all finish together.
    const std::size_t stock = std::min(std::max(account.recent, account.earlier) / 2, left / accounts_.size());
    const std::size_t wanted = accounts_.size() == 1 ? most_held : account.team->size() + stock;
    return std::min(left, wanted - std::min(wanted, account.held));
}

void Dispatcher::run(std::span<const Task> tasks, const Accept& accept) {
    std::optional<StopSignals> signals;
    if (const Supervisor* supervisor = plan_.model.supervisor();
        supervisor && supervisor->venue != Venue::calling_thread)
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
        for (Account& account : accounts_) {
            orders.clear();
            for (const std::size_t end = given + appetite(account, tasks.size() - given); given < end; ++given)
                orders.push_back({tasks[given], first_ticket + given, records});
            account.held += orders.size();
            if (!orders.empty()) account.team->give(orders);
        }
        crew_.wait(accounts_.size() > 1 ? 500us : 10'000us);
        const bool begins_a_tenth = std::chrono::steady_clock::now() >= tenth_ends;
        if (begins_a_tenth) tenth_ends = std::chrono::steady_clock::now() + 100ms;
        for (Account& account : accounts_) {
            const auto earlier = std::ssize(deliveries);
            account.team->collect(deliveries);
            if (records_ != nullptr)
                divert_pieces(deliveries, static_cast<std::size_t>(earlier), keeper_of_pieces(records_));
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
            account.held -= count;
            if (begins_a_tenth) account.earlier = std::exchange(account.recent, 0);
            account.recent += count;
        }
        for (Delivery& run : deliveries) run.ticket -= first_ticket;
        done_ += deliveries.size();
        if (records_ != nullptr) records_->check();
        accept(deliveries);
        crew_.report(done_, due_);
    }
}

}  // namespace pucksim::detail
