#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <pucksim/model/hold.hpp>
#include <pucksim/model/resource_unit.hpp>
#include <pucksim/model/roster.hpp>

namespace pucksim {

namespace detail {

/// What a DutyRoster has to say of a change of shift beyond its capacity.
struct CrewChange {
    struct Break {
        Time length;
        int units;
    };

    int leaving_units = 0;
    int fresh_units = 0;
    Time fresh_until;
    std::vector<Break> breaks;
};

}  // namespace detail

struct Shift {
    Time start;
    int capacity;
    detail::CrewChange crews{};
};

/// Changes of capacity at set times, in the early stage of their instant.
struct Shifts {
    /// In order of time, which may go round the end of a cycle. Before the first, the resource has the capacity that it
    /// was made with, or with a cycle that of the last.
    std::vector<Shift> changes{};
    /// If given, the changes repeat with this period.
    Time cycle = Time::never();
    Cut cut = Cut::finish;
};

struct ResourceOptions {
    Discipline discipline{};
    Rules rules{};
    /// With this many waiting, a newcomer balks. See `seize_or_balk`.
    std::optional<std::int64_t> queue_limit{};
    /// At that limit, a newcomer that would stand ahead of the last waiter whose call can fail takes its place.
    bool push_out = false;
    /// Gives the units numbers. See `Hold::number`. So does anything else that tells them apart.
    bool numbered = false;
    DispatchRules dispatch{};
    Preempted preempted = Preempted::resume;
    Shifts shifts{};
    /// In place of `shifts` and of the capacity.
    DutyRoster roster{};
    /// The most that `set_capacity` will give it, so that a request for more than it has now is not an error.
    int max_capacity = 0;
    /// Adds a histogram of the waits to the report.
    std::optional<Bins> wait_bins{};

    /// Hooks. They may change the model, but not wait.
    std::function<void(Puck, int units)> on_seize{};
    std::function<void(Puck, int units)> on_release{};
    std::function<void(Puck victim, int units)> on_preempt{};
    std::function<void()> on_failure{};
    std::function<void()> on_repair{};
    std::function<void(int capacity)> on_shift_change{};
};

}  // namespace pucksim
