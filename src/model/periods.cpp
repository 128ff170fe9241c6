#include "periods.hpp"

#include <fmt/format.h>

namespace pucksim::detail {

Periods::Periods(const RowsBy& rows, const Element& owner) : kind_(rows.period_), simulation_(owner.simulation()) {
    if (kind_ == RowsBy::Period::fixed) {
        length_ = rows.length_.in(simulation_.options().unit, owner.site());
        if (length_ <= 0) throw_model_error(owner.label() + ": a period must be longer than 0", owner.site());
    } else if (cycle() > 1) {
        week_.emplace(owner.simulation(), std::span<const std::chrono::year_month_day>{}, owner.site());
    }
}

std::size_t Periods::cycle() const {
    switch (kind_) {
        case RowsBy::Period::hour_of_day: return 24;
        case RowsBy::Period::hour_of_week: return 168;
        case RowsBy::Period::weekday: return 7;
        case RowsBy::Period::none: return 1;
        default: return 0;
    }
}

double Periods::length_of_cycle() const {
    if (!divides_time()) return 0;
    return week_ ? week_->length_of(kind_ == RowsBy::Period::hour_of_day ? 24h : 168h) : Time::never();
}

const Periods::Day& Periods::day_at(Time time) {
    for (const Day& day : recent_)
        if (day.hours.front() <= time && time < day.hours.back()) return day;
    Day& day = recent_[days_made_++ % recent_.size()];
    day.date = week_->day_at(time);
    if (week_->time_of(LocalTime{day.date}) > time) --day.date;
    const Time midnight = week_->time_of(LocalTime{day.date});
    const bool clocks_change = week_->time_of(LocalTime{day.date} + 24h) - midnight != week_->length_of(24h);
    for (std::size_t hour = 0; hour < day.hours.size(); ++hour) {
        const std::chrono::hours since{hour};
        day.hours[hour] =
            clocks_change ? week_->time_of(LocalTime{day.date} + since) : midnight + week_->length_of(since);
    }
    return day;
}

Periods::Period Periods::at(Time time) {
    if (!divides_time()) return {0, Time::never()};
    if (!week_) {
        const std::int64_t index = std::max<std::int64_t>(time.ticks(), 0) / length_.ticks();
        const Time start = Time::from_ticks(index * length_.ticks());
        return {static_cast<std::size_t>(index),
                start + std::min(length_, Time::from_ticks(Time::never().ticks() - 1) - start)};
    }
    const Day& day = day_at(time);
    const std::size_t weekday = std::chrono::weekday{day.date}.iso_encoding() - 1;
    if (kind_ == RowsBy::Period::weekday) return {weekday, day.hours.back()};
    const auto* next = std::upper_bound(day.hours.begin(), day.hours.end(), time);
    const auto hour = static_cast<std::size_t>(next - day.hours.begin() - 1);
    return {kind_ == RowsBy::Period::hour_of_day ? hour : 24 * weekday + hour, *next};
}

std::string Periods::label(std::size_t index) const {
    constexpr const char* weekdays[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    switch (kind_) {
        case RowsBy::Period::none: return {};
        case RowsBy::Period::hour_of_day: return fmt::format("{:02}", index);
        case RowsBy::Period::hour_of_week: return fmt::format("{} {:02}", weekdays[index / 24], index % 24);
        case RowsBy::Period::weekday: return weekdays[index];
        case RowsBy::Period::use: return fmt::to_string(index);
        case RowsBy::Period::fixed: break;
    }
    const Time start = Time::from_ticks(static_cast<std::int64_t>(index) * length_.ticks());
    const SimulationCalendar* calendar = SimulationCalendar::of(simulation_);
    // Shorter periods would share a label on the night when the clocks go back.
    const bool has_date = calendar != nullptr && length_ >= time_of(2h, simulation_.options().unit, {});
    return has_date ? to_string(calendar->clock_at(start)) : to_string(start);
}

}  // namespace pucksim::detail
