#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <pucksim/kernel/event.hpp>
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

namespace detail {

/// A puck's name. A literal is kept by its address, so that spawning copies no text.
struct PuckName {
    template <std::size_t size>
    consteval PuckName(const char (&literal)[size], Site where = Site::here())
        : text(literal), lasting(true), site(where) {}
    template <std::size_t size>
    PuckName(char (&buffer)[size], Site where = Site::here()) : text(buffer), site(where) {}
    template <std::convertible_to<std::string_view> Text>
    requires(!std::is_array_v<Text>) PuckName(const Text& name, Site where = Site::here()) : text(name), site(where) {}
    /// For a terminated text that outlives the simulation's pucks. Its length is never needed.
    PuckName(std::true_type, const char* name, Site where = Site::here())
        : text(name, name), lasting(true), site(where) {}

    std::string_view text;
    bool lasting = false;
    Site site;
};

/// What a `spawn` starts with if its name was left out.
template <class T>
concept PuckBody = std::is_function_v<std::remove_pointer_t<T>> || std::is_member_function_pointer_v<T> || requires {
    &T::operator();
};

template <PuckBody T>
void demand_name() {
    static_assert(!PuckBody<T>, "spawn: the first argument is a name for the puck, as in spawn(\"truck\", haul)");
}

}  // namespace detail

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
