#pragma once

#include <set>
#include <span>

#include <pucksim/kernel/calendar.hpp>
#include <pucksim/model/roster.hpp>

namespace pucksim::detail {

/// Places what recurs by the clock and by the day of the week in simulated time.
class Week {
public:
    using Day = std::chrono::local_days;
    struct Span {
        Time from;
        Time to;
    };

    Week(Simulation& simulation, std::span<const std::chrono::year_month_day> holidays, Site site);

    /// Throws unless both are times of day. `what` is such as "duty 2".
    void check(const std::string& what, TimeOfDay from, TimeOfDay to) const;
    Day day_at(Time time) const;
    Time time_of(LocalTime shown) const;
    Time time_of(const Moment& moment) const;
    bool is_holiday(Day day) const { return holidays_.contains(day); }
    Day last_holiday() const { return holidays_.empty() ? Day::min() : *holidays_.rbegin(); }
    /// Of the one that begins on this day, if any.
    template <class Interval>
    std::optional<Span> span_of(const Interval& interval, Day day) const {
        if (!interval.days.contains(is_holiday(day) ? Days::holidays() : std::chrono::weekday{day})) return {};
        const auto overnight = interval.to > interval.from ? 0h : 24h;
        return Span{time_of(LocalTime{day} + interval.from), time_of(LocalTime{day} + interval.to + overnight)};
    }

private:
    const Calendar* calendar_;
    std::chrono::nanoseconds unit_;
    std::set<Day> holidays_;
    Site site_;
};

}  // namespace pucksim::detail
