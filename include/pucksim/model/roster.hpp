#pragma once

#include <limits>
#include <variant>
#include <vector>

#include <pucksim/dates/date_time.hpp>
#include <pucksim/dates/days.hpp>
#include <pucksim/kernel/time.hpp>

namespace pucksim {

/// What happens to the jobs in progress when the capacity falls below them.
enum class Cut {
    finish,  ///< They finish, as overtime.
    evict,   ///< They are preempted: the lowest priority first, and among equals the newest.
};

namespace detail {

/// A date, or a simulated time.
struct Moment : std::variant<TimeOption, DateTime> {
    template <std::convertible_to<TimeOption> Simulated>
    Moment(Simulated time) : variant(TimeOption{time}) {}
    template <std::convertible_to<DateTime> Date>
    Moment(Date date) : variant(DateTime{date}) {}
    Moment(std::chrono::year_month_day date, TimeOfDay time_of_day) : variant(DateTime{date, time_of_day}) {}
};

}  // namespace detail

/// Who is on duty when, by the clock on the wall. Give it to a resource or a station as its `roster`. It follows the
/// simulation's SimulationCalendar, and without one, time 0 is the start of a Monday.
struct DutyRoster {
    /// A daily shift. If `to` is not after `from`, it runs overnight. Duties that overlap add up.
    struct Duty {
        detail::TimeOfDay from;
        detail::TimeOfDay to;
        int units = 1;
        /// The days on which the duty begins.
        DaySet days = DaySet::daily();
        /// If true, its units start at once, while the crew that they relieve finishes its jobs. Otherwise they take
        /// over those jobs.
        bool fresh_crew = false;
    };
    /// A daily break. A unit that is busy takes the whole break after its job.
    struct Break {
        detail::TimeOfDay from;
        detail::TimeOfDay to;
        /// How many units take the break. It is limited to those that are on duty when the break begins.
        int units = std::numeric_limits<int>::max();
        DaySet days = DaySet::always();
    };
    /// Adds units between two moments, or takes them away if `units` is negative.
    struct Extra {
        detail::Moment from;
        detail::Moment to;
        int units = 1;
    };

    std::vector<Duty> duties{};
    std::vector<Break> breaks{};
    std::vector<std::chrono::year_month_day> holidays{};
    std::vector<Extra> extras{};
    Cut cut = Cut::finish;

    bool empty() const { return duties.empty() && breaks.empty() && holidays.empty() && extras.empty(); }
};

}  // namespace pucksim
