#pragma once

#include <pucksim/dates/date_time.hpp>
#include <pucksim/dates/days.hpp>
#include <pucksim/kernel/simulation.hpp>

namespace pucksim {

/// Gives a simulation the date and the time at which it starts. Errors, reports and tools then show dates too. It is a
/// handle that can be copied, and is good for as long as the simulation exists, which must have a `unit`.
class SimulationCalendar {
public:
    /// As in `SimulationCalendar{sim, {2027y / 1 / 4, 8h}, find_time_zone("Europe/London")}`. Without a zone, the
    /// clocks never change.
    SimulationCalendar(Simulation& simulation, DateTime start, std::optional<TimeZone> zone = {},
                       Site site = Site::here());
    /// The one that the simulation was given, if any.
    static const SimulationCalendar* of(const Simulation& simulation);

    /// What a clock on the wall shows now. As with `now()`, a condition cannot read these.
    LocalTime clock(Site site = Site::here()) const { return clock_at(simulation_->now(site)); }
    std::chrono::year_month_day date(Site site = Site::here()) const { return std::chrono::year_month_day{day(site)}; }
    std::chrono::weekday weekday(Site site = Site::here()) const { return std::chrono::weekday{day(site)}; }
    /// From 0 to 23.
    int hour(Site site = Site::here()) const;

    /// The first time from now on at which the clock shows this, on any day or on one of these. No day is a holiday.
    Time next(detail::TimeOfDay time_of_day, Site site = Site::here()) const {
        return next(DaySet::daily(), time_of_day, site);
    }
    Time next(DaySet on, detail::TimeOfDay time_of_day = 0h, Site site = Site::here()) const;
    /// The same, but later than now.
    Time next_after(DaySet on, detail::TimeOfDay time_of_day = 0h, Site site = Site::here()) const;

    /// From a date to the simulated time, which is negative before the start, and back.
    Time time_of(DateTime moment, Site site = Site::here()) const;
    DateTime date_time_at(Time time) const;
    LocalTime clock_at(Time time) const { return date_time_at(time).clock(); }
    const TimeZone& zone() const { return zone_; }

private:
    std::chrono::local_days day(Site site) const { return std::chrono::floor<std::chrono::days>(clock(site)); }
    Time first_from(Time earliest, DaySet on, std::chrono::microseconds time_of_day, Site site) const;

    const Simulation* simulation_;
    TimeZone zone_;
    DateTime start_;
};

/// Such as "480", or with a SimulationCalendar "480, Mon 2027-01-04 08:00".
std::string time_and_date(const Simulation& simulation, Time time);

namespace detail {
/// A text that a simulation keeps once something has taken its time 0 for the start of a Monday.
inline constexpr const char* week_without_calendar = "week without a calendar";
}  // namespace detail

}  // namespace pucksim
