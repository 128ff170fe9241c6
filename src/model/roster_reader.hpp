#pragma once

#include <map>

#include <pucksim/model/resource_options.hpp>

#include "week.hpp"

namespace pucksim::detail {

/// Turns a DutyRoster into changes of shift, some days at a time.
class RosterReader {
public:
    RosterReader(Simulation& simulation, const DutyRoster& roster, Site site);

    /// Drops the changes before `next`, and adds more unless they show an ordinary week ahead of it. Returns how many
    /// it has dropped. The end of a run is judged by them, so without `until` they also pass every holiday and extra.
    std::size_t extend(std::vector<Shift>& changes, std::size_t next);
    /// A bound on the capacity, or 0 if the first week shows the greatest.
    int most_on_other_days() const {
        return roster_.holidays.empty() && roster_.extras.empty() ? 0 : static_cast<int>(all_units_);
    }

private:
    void read_day();

    const DutyRoster& roster_;
    Week week_;
    Week::Day next_day_;
    /// Before this, the days may be out of the ordinary.
    Week::Day first_plain_day_;
    /// The days that are read have no more to add before this.
    Time settled_;
    /// In these, `capacity` is still a change of capacity.
    std::map<Time, Shift> unsettled_;
    std::int64_t capacity_ = 0;
    std::int64_t all_units_ = 0;
};

}  // namespace pucksim::detail
