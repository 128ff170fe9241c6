#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <optional>
#include <thread>

#include <pucksim/platform/shared_memory.hpp>

#include "wire.hpp"

// The memory that a WorkerPool shares with its workers. It has no locks, so a worker may die at any moment without
// blocking the others, and a run costs no system call.
namespace pucksim::detail {

/// An order that may be read while it is being written. The reader then gets a mixture of two orders, and must discard
/// it.
class SharedOrder {
public:
    void store(const Order& order) {
        const auto words = std::bit_cast<Words>(order);
        for (std::size_t i = 0; i < words.size(); ++i) words_[i].store(words[i], std::memory_order_relaxed);
    }
    Order load() const {
        Words words;
        for (std::size_t i = 0; i < words.size(); ++i) words[i] = words_[i].load(std::memory_order_relaxed);
        return std::bit_cast<Order>(words);
    }

private:
    using Words = std::array<std::uint64_t, sizeof(Order) / sizeof(std::uint64_t)>;

    std::array<std::atomic<std::uint64_t>, Words{}.size()> words_;
};

/// A ring buffer of the orders that no worker has taken yet.
struct OrderQueue {
    static constexpr std::size_t room = 2048;

    alignas(64) std::atomic<std::uint64_t> taken;
    alignas(64) std::atomic<std::uint64_t> posted;
    std::atomic<bool> closed;
    Bell for_workers;
    Bell for_pool;
    std::array<SharedOrder, room> orders;
};

/// The order that one worker is running, and a ring buffer that carries its deliveries back to the pool.
struct WorkerChannel {
    static constexpr std::size_t room = std::size_t{256} << 10;

    /// Takes the next order from the queue. The order is first copied to this channel, so that the pool knows which run
    /// failed if the worker dies.
    std::optional<Order> claim(OrderQueue& queue) {
        for (std::uint64_t next = queue.taken; next < queue.posted;) {
            const Order claimed = queue.orders[next % OrderQueue::room].load();
            order.store(claimed);
            busy.store(true, std::memory_order_release);
            if (!queue.taken.compare_exchange_weak(next, next + 1)) continue;
            if ((next + 1) % (OrderQueue::room / 2) == 0) queue.for_pool.ring();
            return claimed;
        }
        busy = false;
        return std::nullopt;
    }

    void send(std::string_view text, OrderQueue& queue) {
        while (!text.empty() && !queue.closed) {
            const std::size_t end = written.load(std::memory_order_relaxed);
            const std::size_t count = text.copy(&bytes[end % room], std::min(room - (end - read), room - end % room));
            text.remove_prefix(count);
            written.store(end + count, std::memory_order_release);
            if (count == 0 || end / (room / 2) != (end + count) / (room / 2)) queue.for_pool.ring();
            if (count == 0) std::this_thread::sleep_for(100us);
        }
    }

    void receive(Unpacker& unpacker, std::vector<Delivery>& deliveries) {
        for (const std::size_t end = written; read < end;) {
            const std::size_t count = std::min(end - read, room - read % room);
            unpacker.feed({&bytes[read % room], count}, deliveries);
            read += count;
        }
    }

    std::atomic<bool> busy;
    SharedOrder order;
    /// The address of the run's simulated time, in the worker's own memory.
    std::atomic<const std::int64_t*> clock;
    std::atomic<std::size_t> written;
    alignas(64) std::atomic<std::size_t> read;
    std::array<char, room> bytes;
};

}  // namespace pucksim::detail
