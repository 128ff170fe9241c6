#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include <pucksim/kernel/detail/puck_name.hpp>
#include <pucksim/kernel/stage.hpp>
#include <pucksim/kernel/time.hpp>
#include <pucksim/platform/stack_pool.hpp>

namespace pucksim {

struct SimulationOptions {
    /// With `replication` and its name, this decides the numbers of each random stream.
    std::uint64_t seed = 1;
    std::uint64_t replication = 1;
    /// What the number 1 means as a time, such as `1min`. Needed only to use `std::chrono` durations.
    std::chrono::nanoseconds unit{};
    /// All statistics are reset at this time.
    detail::TimeOption warmup = Time{};
    /// The run ends at this time. Events due exactly then are not run.
    detail::TimeOption until = Time::never();

    /// If not 0, events that tie in time and priority run in an order shuffled by this number, not first in, first out.
    std::uint64_t shuffle_ties = 0;

    /// Bytes, from 32 KiB to 1 GiB. Only the pages that a puck touches take memory.
    std::size_t stack_size = std::size_t{128} << 10;
    StackGuard stack_guard = StackGuard::automatic;
    /// A pool to borrow stacks from, in place of the simulation's own.
    StackPool* stacks = nullptr;

    /// More pucks than this alive at once is an error, which stops a runaway model before it exhausts the memory.
    std::size_t most_pucks = 2'000'000;
    /// More waits, spawns and callbacks than this at one simulated time is an error.
    std::uint64_t most_events_per_instant = 20'000'000;
};

struct SpawnOptions {
    // Not from the literal, whose constructor would be evaluated here and so record this line.
    detail::PuckName name{std::true_type{}, "puck"};
    /// Higher goes first, on the current-event chain and in waiting lines.
    int priority = 0;
    /// Bytes, or 0 for the simulation's `stack_size`.
    std::size_t stack_size = 0;
};

struct CallbackOptions {
    int priority = 0;
    /// `Stage::early` runs before every puck at that time, as a change of shift does.
    Stage stage = Stage::normal;
};

}  // namespace pucksim
