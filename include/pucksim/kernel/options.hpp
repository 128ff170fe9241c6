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
    /// The seed, the replication and a random stream's name together decide the numbers of that stream.
    std::uint64_t seed = 1;
    std::uint64_t replication = 1;
    /// The length of one unit of simulated time, such as `1min`. It is needed only to use `std::chrono` durations.
    std::chrono::nanoseconds unit{};
    /// All statistics are reset at this time.
    detail::TimeOption warmup = Time{};
    /// The run ends at this time. Events due exactly then are not run.
    detail::TimeOption until = Time::never();

    /// If not 0, events that tie in time and priority run in an order shuffled by this number, not first in, first out.
    std::uint64_t shuffle_ties = 0;

    /// The bytes of each puck's stack, from 32 KiB to 1 GiB. Only the pages that a puck touches take memory.
    std::size_t stack_size = std::size_t{128} << 10;
    StackGuard stack_guard = StackGuard::automatic;
    /// A pool to borrow stacks from, in place of the simulation's own.
    StackPool* stacks = nullptr;

    /// It is an error if more pucks than this are alive at once. That stops a runaway model before memory runs out.
    std::size_t most_pucks = 2'000'000;
    /// It is an error if there are more waits, spawns and callbacks than this at one simulated time.
    std::uint64_t most_events_per_instant = 20'000'000;
};

struct SpawnOptions {
    // The default does not use the constructor for literals, which would record this line as the site of the spawn.
    detail::PuckName name{std::true_type{}, "puck"};
    /// A higher priority goes first, both among the pucks that are ready and in waiting lines.
    int priority = 0;
    /// The bytes of this puck's stack, or 0 for the simulation's `stack_size`.
    std::size_t stack_size = 0;
};

struct CallbackOptions {
    int priority = 0;
    /// `Stage::early` runs before every puck at that time, as a change of shift does.
    Stage stage = Stage::normal;
};

}  // namespace pucksim
