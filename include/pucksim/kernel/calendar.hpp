#pragma once

#include <pucksim/dates/date_time.hpp>
#include <pucksim/dates/days.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// Gives a simulation the date and time of day at which it starts. Errors, reports and tools then show dates too. The
/// simulation must have a `unit`. A calendar can be copied, and is valid for as long as its simulation exists.
class SimulationCalendar {
public:
    /// An example is `SimulationCalendar{sim, {2027y / 1 / 4, 8h}, find_time_zone("Europe/London")}`. Without a zone,
    /// there is no daylight saving time.
    SimulationCalendar(Simulation& simulation, DateTime start, std::optional<TimeZone> zone = {},
                       Site site = Site::here());
    /// Returns the calendar of that simulation, or null if it has none.
    static const SimulationCalendar* of(const Simulation& simulation);

    /// These return the current local time, date and day of the week. Like `now()`, they cannot be called in a
    /// condition.
    LocalTime clock(Site site = Site::here()) const { return clock_at(simulation_->now(site)); }
    std::chrono::year_month_day date(Site site = Site::here()) const { return std::chrono::year_month_day{day(site)}; }
    std::chrono::weekday weekday(Site site = Site::here()) const { return std::chrono::weekday{day(site)}; }
    /// Returns the current hour of the day, from 0 to 23.
    int hour(Site site = Site::here()) const;

    /// Returns the first simulated time, from now on, at which it is that time of day.
    Time next(detail::TimeOfDay time_of_day, Site site = Site::here()) const {
        return next(DaySet::daily(), time_of_day, site);
    }
    /// Does the same for the given days only. No day counts as a holiday.
    Time next(DaySet on, detail::TimeOfDay time_of_day = 0h, Site site = Site::here()) const;
    /// Like `next`, but never returns the current time.
    Time next_after(DaySet on, detail::TimeOfDay time_of_day = 0h, Site site = Site::here()) const;

    /// Converts a date to simulated time, which is negative before the start of the run.
    Time time_of(DateTime moment, Site site = Site::here()) const;
    /// Converts a simulated time to a date.
    DateTime date_time_at(Time time) const;
    /// Converts a simulated time to what a local clock shows.
    LocalTime clock_at(Time time) const { return date_time_at(time).clock(); }
    const TimeZone& zone() const { return zone_; }

private:
    std::chrono::local_days day(Site site) const { return std::chrono::floor<std::chrono::days>(clock(site)); }
    Time first_from(Time earliest, DaySet on, std::chrono::microseconds time_of_day, Site site) const;

    const Simulation* simulation_;
    TimeZone zone_;
    DateTime start_;
};

/// Formats a time as "480", or as "480, Mon 2027-01-04 08:00" if the simulation has a SimulationCalendar.
std::string time_and_date(const Simulation& simulation, Time time);

namespace detail {
/// A simulation keeps this text (see `keep_text`) once an element has taken time 0 to be the start of a Monday. It is
/// then too late to make a SimulationCalendar.
inline constexpr const char* week_without_calendar = "week without a calendar";
}  // namespace detail

}  // namespace pucksim
