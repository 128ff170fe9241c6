#pragma once

#include <chrono>
#include <concepts>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>

namespace pucksim {

using LocalTime = std::chrono::local_time<std::chrono::microseconds>;

namespace detail {

/// Converts from any duration but not from a plain number, whose unit would be unclear.
struct TimeOfDay : std::chrono::microseconds {
    template <class Rep, class Period>
    TimeOfDay(std::chrono::duration<Rep, Period> length) : duration(std::chrono::round<duration>(length)) {}
};

}  // namespace detail

/// A `std::chrono::sys_time` that also knows what the local clock showed.
///
/// A DateTime that is made from a date or a local time has no offset from UTC, and knows only what the clock showed. A
/// SimulationCalendar reads it in the calendar's own zone, and comparisons use the clock's reading. As a `sys_time`, it
/// counts as UTC.
struct DateTime : std::chrono::sys_time<std::chrono::microseconds> {
    DateTime() = default;
    template <class Duration>
    DateTime(std::chrono::sys_time<Duration> moment, std::chrono::seconds ahead_of_utc = {})
        : time_point(std::chrono::floor<duration>(moment)), offset(ahead_of_utc) {}
    template <class Duration>
    DateTime(std::chrono::local_time<Duration> shown)
        : time_point(std::chrono::floor<duration>(shown.time_since_epoch())) {}
    /// Throws std::invalid_argument if there is no such date.
    DateTime(std::chrono::year_month_day date, detail::TimeOfDay time_of_day = duration{});
    DateTime(std::chrono::sys_days date) : DateTime(std::chrono::year_month_day{date}) {}

    /// Returns what the local clock showed.
    LocalTime clock() const { return LocalTime{time_since_epoch() + offset.value_or(std::chrono::seconds{})}; }
    std::chrono::year_month_day date() const {
        return std::chrono::year_month_day{std::chrono::floor<std::chrono::days>(clock())};
    }

    template <class Rep, class Period>
    friend DateTime operator+(DateTime moment, std::chrono::duration<Rep, Period> length) {
        moment += std::chrono::round<duration>(length);
        return moment;
    }
    template <class Rep, class Period>
    friend DateTime operator-(DateTime moment, std::chrono::duration<Rep, Period> length) {
        return moment + -length;
    }
    // These operators are templates, so that plain time points still use the operators of std::chrono.
    template <std::same_as<DateTime> Both>
    friend duration operator-(const Both& a, const Both& b) {
        return a.offset && b.offset ? a.time_since_epoch() - b.time_since_epoch() : a.clock() - b.clock();
    }
    template <std::same_as<DateTime> Both>
    friend std::strong_ordering operator<=>(const Both& a, const Both& b) {
        return (a - b).count() <=> 0;
    }
    template <std::same_as<DateTime> Both>
    friend bool operator==(const Both& a, const Both& b) {
        return (a - b).count() == 0;
    }

    /// How far the clock was ahead of UTC, if that is known.
    std::optional<std::chrono::seconds> offset;
};

/// The rules by which the clocks of a place are set. With pucksim::app, `find_time_zone("Europe/London")` makes one.
class TimeZone {
public:
    using Offset = std::function<std::chrono::seconds(std::chrono::sys_seconds)>;

    /// Makes UTC, whose clocks never change.
    TimeZone() = default;
    /// `offset` returns how far the zone's clocks are ahead of UTC at a given moment.
    explicit TimeZone(Offset offset) : offset_(std::move(offset)) {}

    bool is_utc() const { return offset_ == nullptr; }
    /// Returns the first moment at which the zone's clocks show this time or a later one.
    DateTime moment_of(LocalTime shown) const;
    /// Returns the same moment with this zone's offset. A DateTime without an offset is read as this zone's local time.
    DateTime resolve(DateTime moment) const;

private:
    Offset offset_;
};

/// Formats a time as "Mon 2027-01-04 08:30", with the seconds added unless they are 0.
std::string to_string(LocalTime shown);
inline std::string to_string(const DateTime& moment) { return to_string(moment.clock()); }
std::ostream& operator<<(std::ostream& out, const DateTime& moment);

}  // namespace pucksim
