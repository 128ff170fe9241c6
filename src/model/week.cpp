#include "week.hpp"

#include <fmt/format.h>

namespace pucksim::detail {
namespace {

/// Stands for time 0 where there is no Calendar.
constexpr Week::Day some_monday{std::chrono::year{2001} / 1 / 1};

}  // namespace

Week::Week(Simulation& simulation, std::span<const std::chrono::year_month_day> holidays, Site site)
    : calendar_(Calendar::of(simulation)), unit_(simulation.options().unit), site_(site) {
    require_unit(unit_, site);
    if (calendar_ == nullptr) simulation.keep_text(week_without_calendar);
    for (const std::chrono::year_month_day date : holidays) {
        static_cast<void>(time_of(Moment{date}));
        holidays_.emplace(date);
    }
}

void Week::reject(const char* what, std::size_t index, const char* fault) const {
    throw_model_error(fmt::format(fmt::runtime(what), index + 1) + ' ' + fault, site_);
}

Week::Day Week::day_at(Time time) const {
    if (calendar_ != nullptr) return std::chrono::floor<std::chrono::days>(calendar_->clock_at(time));
    return some_monday + std::chrono::days{time.ticks() / detail::time_of(24h, unit_, site_).ticks()};
}

Time Week::time_of(LocalTime shown) const {
    return calendar_ != nullptr ? calendar_->time_of(shown, site_) : detail::time_of(shown - some_monday, unit_, site_);
}

Time Week::time_of(const Moment& moment) const {
    if (const auto* time = std::get_if<TimeOption>(&moment)) return time->in(unit_, site_);
    if (calendar_ == nullptr)
        throw_model_error("a date needs to know when the simulation starts. Make a Calendar first", site_);
    return calendar_->time_of(std::get<DateTime>(moment), site_);
}

}  // namespace pucksim::detail
