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

/// What a DutyRoster says about a change of shift besides the new capacity: who leaves, who comes, and any breaks.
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

/// Changes of capacity at set times. Each happens before the ordinary events of its instant.
struct Shifts {
    /// The changes are in order of time, and may wrap around the end of a cycle. Before the first change, the resource
    /// has the capacity that it was made with or, if there is a cycle, the capacity of the last change.
    std::vector<Shift> changes{};
    /// If given, the changes repeat with this period.
    Time cycle = Time::never();
    Cut cut = Cut::finish;
};

struct ResourceOptions {
    Discipline discipline{};
    Rules rules{};
    /// When this many pucks are waiting, a newcomer balks, which means that it does not join. See `seize_or_balk`.
    std::optional<std::int64_t> queue_limit{};
    /// At the `queue_limit`, a newcomer pushes out the last waiter whose call can fail, if the discipline puts the
    /// newcomer ahead of that waiter.
    bool push_out = false;
    /// Gives the units numbers, for `Hold::number`. Anything else that tells the units apart also numbers them.
    bool numbered = false;
    DispatchRules dispatch{};
    Preempted preempted = Preempted::resume;
    Shifts shifts{};
    /// A roster replaces both `shifts` and the capacity.
    DutyRoster roster{};
    /// The largest capacity that `set_capacity` will give. A request for up to this many units is then not an error.
    int max_capacity = 0;
    /// Adds a histogram of the waits to the report.
    std::optional<Bins> wait_bins{};

    /// These hooks may change the model, but must not wait.
    std::function<void(Puck, int units)> on_seize{};
    std::function<void(Puck, int units)> on_release{};
    std::function<void(Puck victim, int units)> on_preempt{};
    std::function<void()> on_failure{};
    std::function<void()> on_repair{};
    std::function<void(int capacity)> on_shift_change{};
};

}  // namespace pucksim
