#include <pucksim/dates/date_time.hpp>

#include <fmt/format.h>

#include <ostream>
#include <stdexcept>

namespace pucksim {

namespace chrono = std::chrono;

DateTime::DateTime(chrono::year_month_day date, detail::TimeOfDay time_of_day)
    : DateTime(chrono::local_days{date} + duration{time_of_day}) {
    if (!date.ok())
        throw std::invalid_argument(fmt::format("there is no date {}-{:02}-{:02}", int{date.year()},
                                                unsigned{date.month()}, unsigned{date.day()}));
}

DateTime TimeZone::resolve(DateTime moment) const {
    if (!moment.offset) return moment_of(moment.clock());
    moment.offset = is_utc() ? chrono::seconds{} : offset_(chrono::floor<chrono::seconds>(moment));
    return moment;
}

DateTime TimeZone::moment_of(LocalTime shown) const {
    const chrono::sys_time<chrono::microseconds> in_utc{shown.time_since_epoch()};
    if (is_utc()) return in_utc;
    // No zone is a whole day away from UTC, and none changes its clocks twice in two days.
    const auto second = chrono::floor<chrono::seconds>(in_utc);
    const chrono::seconds before = offset_(second - chrono::days{1});
    if (offset_(second - before) == before) return {in_utc - before, before};
    const chrono::seconds after = offset_(second + chrono::days{1});
    if (offset_(second - after) == after) return {in_utc - after, after};
    // The clocks skipped this time, so a binary search finds the moment at which they changed.
    chrono::sys_seconds unchanged = second - after;
    chrono::sys_seconds changed = second - before;
    while (changed - unchanged > chrono::seconds{1}) {
        const chrono::sys_seconds middle = unchanged + (changed - unchanged) / 2;
        (offset_(middle) == before ? unchanged : changed) = middle;
    }
    return {changed, after};
}

std::string to_string(LocalTime shown) {
    constexpr const char* weekdays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    const auto day = chrono::floor<chrono::days>(shown);
    const chrono::year_month_day date{day};
    const auto seconds = chrono::floor<chrono::seconds>(shown - day).count();
    return fmt::format("{} {}-{:02}-{:02} {:02}:{:02}{}", weekdays[chrono::weekday{day}.c_encoding()], int{date.year()},
                       unsigned{date.month()}, unsigned{date.day()}, seconds / 3600, seconds / 60 % 60,
                       seconds % 60 == 0 ? "" : fmt::format(":{:02}", seconds % 60));
}

std::ostream& operator<<(std::ostream& out, const DateTime& moment) { return out << to_string(moment); }

}  // namespace pucksim
