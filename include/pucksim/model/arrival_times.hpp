#pragma once

#include <vector>

#include <pucksim/dates/date_time.hpp>
#include <pucksim/kernel/time.hpp>

namespace pucksim {

namespace detail {

/// A list of simulated times, or a list of dates.
struct TimeList : std::vector<Time> {
    using vector::vector;
    template <std::same_as<DateTime> Date>
    TimeList(std::initializer_list<Date> moments) : dates(moments) {}
    template <std::convertible_to<Time> Simulated>
    TimeList(const std::vector<Simulated>& times) : vector(times.begin(), times.end()) {}
    template <std::convertible_to<DateTime> Date>
    TimeList(const std::vector<Date>& moments) : dates(moments.begin(), moments.end()) {}

    std::vector<DateTime> dates;
};

}  // namespace detail

/// Arrivals at these times or, with a SimulationCalendar, at these dates, in any order. The body of the source is given
/// the index of its arrival in the list.
struct ArrivalTimes {
    detail::TimeList times;
    /// If true, arrivals from before the start come at the start, in their order. Otherwise they are an error.
    bool backlog = false;
};

}  // namespace pucksim
