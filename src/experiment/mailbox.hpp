#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <optional>
#include <thread>

#include <pucksim/platform/shared_memory.hpp>

#include "wire.hpp"

// The memory that a Crew shares with its workers. It has no locks, so a worker may die at any moment, and a run costs
// no system call.
namespace pucksim::detail {

/// An order that may be read while it is written. What is read then is a mixture, which must not be acted on.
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

/// The orders that wait for any worker.
struct Board {
    static constexpr std::size_t room = 2048;

    alignas(64) std::atomic<std::uint64_t> taken;
    alignas(64) std::atomic<std::uint64_t> posted;
    std::atomic<bool> closed;
    Bell for_workers;
    Bell for_crew;
    std::array<SharedOrder, room> orders;
};

/// What one worker is doing, and the bytes of its deliveries.
struct Seat {
    static constexpr std::size_t room = std::size_t{256} << 10;

    /// Takes the next order, and shows it here first, so that it is not lost with the worker.
    std::optional<Order> claim(Board& board) {
        for (std::uint64_t next = board.taken; next < board.posted;) {
            const Order claimed = board.orders[next % Board::room].load();
            order.store(claimed);
            busy.store(true, std::memory_order_release);
            if (!board.taken.compare_exchange_weak(next, next + 1)) continue;
            if ((next + 1) % (Board::room / 2) == 0) board.for_crew.ring();
            return claimed;
        }
        busy = false;
        return std::nullopt;
    }

    void send(std::string_view text, Board& board) {
        while (!text.empty() && !board.closed) {
            const std::size_t end = written.load(std::memory_order_relaxed);
            const std::size_t count = text.copy(&bytes[end % room], std::min(room - (end - read), room - end % room));
            text.remove_prefix(count);
            written.store(end + count, std::memory_order_release);
            if (count == 0 || end / (room / 2) != (end + count) / (room / 2)) board.for_crew.ring();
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
    /// Where the run's simulated time is, in the worker's own memory.
    std::atomic<const std::int64_t*> clock;
    std::atomic<std::size_t> written;
    alignas(64) std::atomic<std::size_t> read;
    std::array<char, room> bytes;
};

}  // namespace pucksim::detail
