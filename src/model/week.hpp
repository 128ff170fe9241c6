#pragma once

#include <set>
#include <span>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/model/roster.hpp>

namespace pucksim::detail {

/// Converts times of day and days of the week to simulated time.
class Week {
public:
    using Day = std::chrono::local_days;
    struct Span {
        Time from;
        Time to;
    };

    Week(Simulation& simulation, std::span<const std::chrono::year_month_day> holidays, Site site);

    /// Throws unless each interval begins and ends at a time of day, and passes `is_sound`. `what` names an interval,
    /// as in "duty {} of the roster".
    template <class Interval, class Test>
    void check(const std::vector<Interval>& intervals, const char* what, Test is_sound, const char* fault) const {
        for (std::size_t i = 0; i < intervals.size(); ++i) {
            const Interval& one = intervals[i];
            if (std::min(one.from, one.to) < 0h || one.from >= 24h || one.to > 24h)
                reject(what, i, "must begin from 0h to before 24h, and end by 24h. For a night, write {22h, 6h}");
            if (!is_sound(one)) reject(what, i, fault);
        }
    }
    [[noreturn]] void reject(const char* what, std::size_t index, const char* fault) const;
    Time until() const { return until_; }
    Time length_of(std::chrono::microseconds length) const { return detail::time_of(length, unit_, site_); }
    Day day_at(Time time) const;
    Time time_of(LocalTime shown) const;
    /// Returns `Time::never()` for a date that the run cannot reach.
    Time time_of(const Moment& moment) const;
    Day last_holiday() const { return holidays_.empty() ? Day::min() : *holidays_.rbegin(); }
    /// Calls `visit` with each interval that begins on this day, and with its span in simulated time.
    template <class Interval, class Visit>
    void each_on(Day day, const std::vector<Interval>& intervals, Visit visit) const {
        if (intervals.empty()) return;
        const DaySet kind = holidays_.contains(day) ? DaySet::holidays() : std::chrono::weekday{day};
        const Time midnight = time_of(LocalTime{day});
        // The time zone is slow to ask, so it is asked for each time only when the clocks change.
        const bool clocks_change = time_of(LocalTime{day} + 48h) - midnight != length_of(48h);
        const auto at = [&](std::chrono::microseconds since) {
            return clocks_change ? time_of(day + since) : midnight + length_of(since);
        };
        for (const Interval& one : intervals)
            if (one.days.contains(kind)) visit(one, Span{at(one.from), at(one.to + (one.to > one.from ? 0h : 24h))});
    }

private:
    const SimulationCalendar& calendar() const;

    const SimulationCalendar* calendar_;
    std::chrono::nanoseconds unit_;
    Time until_;
    std::set<Day> holidays_;
    Site site_;
};

}  // namespace pucksim::detail
