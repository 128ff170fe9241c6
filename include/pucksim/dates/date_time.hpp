#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace pucksim {

using LocalTime = std::chrono::local_time<std::chrono::microseconds>;

/// A `std::chrono::sys_time`. One that is made from a date or a local time counts as if that were in UTC, but knows
/// that it is only what a clock showed, and a Calendar reads it in its own zone.
struct DateTime : std::chrono::sys_time<std::chrono::microseconds> {
    DateTime() = default;
    template <class Duration>
    DateTime(std::chrono::sys_time<Duration> moment) : time_point(std::chrono::floor<duration>(moment)) {}
    template <class Duration>
    DateTime(std::chrono::local_time<Duration> shown)
        : time_point(std::chrono::floor<duration>(shown.time_since_epoch())), is_local(true) {}
    /// Throws std::invalid_argument if there is no such date.
    DateTime(std::chrono::year_month_day date, duration time_of_day = {});

    template <class Rep, class Period>
    friend DateTime operator+(DateTime moment, std::chrono::duration<Rep, Period> length) {
        moment += std::chrono::round<duration>(length);
        return moment;
    }
    template <class Rep, class Period>
    friend DateTime operator-(DateTime moment, std::chrono::duration<Rep, Period> length) {
        return moment + -length;
    }

    bool is_local = false;
};

/// The rules by which the clocks of a place are set. `time_zone("Europe/London")`, in pucksim::app, finds them.
class TimeZone {
public:
    using Offset = std::function<std::chrono::seconds(std::chrono::sys_seconds)>;

    /// UTC, whose clocks never change.
    TimeZone() = default;
    /// `offset` gives how far its clocks are ahead of UTC at a moment.
    explicit TimeZone(Offset offset) : offset_(std::move(offset)) {}

    bool is_utc() const { return offset_ == nullptr; }
    /// What its clocks show then.
    LocalTime clock_at(DateTime moment) const;
    /// The first moment at which its clocks show this or a later time.
    DateTime moment_of(LocalTime shown) const;
    /// The same for one that `is_local`, and any other as it is.
    DateTime resolve(DateTime moment) const {
        return moment.is_local ? moment_of(LocalTime{moment.time_since_epoch()}) : moment;
    }

private:
    Offset offset_;
};

/// Such as "Mon 2027-01-04 08:30", with the seconds unless they are 0.
std::string to_string(LocalTime shown);

}  // namespace pucksim
