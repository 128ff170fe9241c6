#pragma once

#include <pucksim/model/roster.hpp>

namespace pucksim {

/// Poisson arrivals whose rate follows the clock on the wall, the day of the week and holidays, as a DutyRoster does.
struct WeeklyRates {
    /// Nothing arrives outside the periods, and those that overlap add up.
    struct Period {
        detail::TimeOfDay from;
        detail::TimeOfDay to;
        double per_hour;
        DaySet days = DaySet::always();
    };

    /// Takes a rate for each hour of the day, or for each hour of the week from Monday 0:00, in which case a holiday
    /// has the rates of a Sunday. Throws std::invalid_argument unless there are 24 or 168 rates.
    static WeeklyRates by_hour(const std::vector<double>& per_hour,
                               std::vector<std::chrono::year_month_day> holidays = {});

    std::vector<Period> periods;
    std::vector<std::chrono::year_month_day> holidays{};
};

}  // namespace pucksim
