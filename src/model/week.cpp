#include "week.hpp"

#include <fmt/format.h>

namespace pucksim::detail {
namespace {

/// Stands for time 0 where there is no SimulationCalendar.
constexpr Week::Day some_monday{std::chrono::year{2001} / 1 / 1};
/// A date further ahead than this means "no end", as it often does in users' tables.
constexpr std::chrono::years horizon{200};

}  // namespace

Week::Week(Simulation& simulation, std::span<const std::chrono::year_month_day> holidays, Site site)
    : calendar_(SimulationCalendar::of(simulation)),
      unit_(simulation.options().unit),
      until_(simulation.options().until.in(unit_, site)),
      site_(site) {
    require_unit(unit_, site);
    if (calendar_ == nullptr) simulation.keep_text(week_without_calendar);
    for (const DateTime date : holidays)
        if (date - calendar().date_time_at(0) < horizon) holidays_.emplace(date.date());
}

const SimulationCalendar& Week::calendar() const {
    if (calendar_ == nullptr)
        throw_model_error("a date needs to know when the simulation starts. Make a SimulationCalendar first", site_);
    return *calendar_;
}

void Week::reject(const char* what, std::size_t index, const char* fault) const {
    throw_model_error(fmt::format(fmt::runtime(what), index + 1) + ' ' + fault, site_);
}

Week::Day Week::day_at(Time time) const {
    if (calendar_ != nullptr) return std::chrono::floor<std::chrono::days>(calendar_->clock_at(time));
    return some_monday + std::chrono::days{time.ticks() / length_of(24h).ticks()};
}

Time Week::time_of(LocalTime shown) const {
    return calendar_ != nullptr ? calendar_->time_of(shown, site_) : length_of(shown - some_monday);
}

Time Week::time_of(const Moment& moment) const {
    if (const auto* time = std::get_if<TimeOption>(&moment)) return time->in(unit_, site_);
    const DateTime date = std::get<DateTime>(moment);
    const std::chrono::duration<double> ahead = date - calendar().date_time_at(0);
    if (ahead >= horizon || ahead / unit_ >= Time::most_units) return Time::never();
    return ahead < -48h ? length_of(-48h) : calendar_->time_of(date, site_);
}

}  // namespace pucksim::detail
