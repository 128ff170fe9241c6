#pragma once

#include <map>

#include <pucksim/model/resource_options.hpp>

#include "week.hpp"

namespace pucksim::detail {

/// Turns a DutyRoster into changes of shift, some days at a time.
class RosterReader {
public:
    RosterReader(Simulation& simulation, const DutyRoster& roster, Site site);

    /// Drops the changes before `next`, and returns how many it dropped. Then it adds changes until they reach an
    /// ordinary week ahead. They decide when a run is over, so without `until` they also pass every holiday and extra.
    std::size_t extend(std::vector<Shift>& changes, std::size_t next);
    /// An upper bound on the capacity, or 0 if the first week already shows the greatest capacity.
    int most_on_other_days() const {
        return roster_.holidays.empty() && roster_.extras.empty() ? 0 : static_cast<int>(all_units_);
    }

private:
    void read_day();

    const DutyRoster& roster_;
    Week week_;
    Week::Day next_day_;
    /// From this day on there are no holidays and no extras.
    Week::Day first_plain_day_;
    /// Reading more days will add no change before this time.
    Time settled_;
    /// The changes from `settled_` on. Their `capacity` is still a difference, and not a total.
    std::map<Time, Shift> unsettled_;
    std::int64_t capacity_ = 0;
    std::int64_t all_units_ = 0;
};

}  // namespace pucksim::detail
