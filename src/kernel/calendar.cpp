#include <pucksim/kernel/calendar.hpp>

#include "internals.hpp"

namespace pucksim {

SimulationCalendar::SimulationCalendar(Simulation& simulation, DateTime start, std::optional<TimeZone> zone, Site site)
    : simulation_(&simulation),
      zone_(zone ? std::move(*zone) : TimeZone{[start](auto) { return start.offset.value_or(0s); }}),
      start_(zone_.resolve(start)) {
    if (simulation.options().unit.count() <= 0)
        throw_model_error("a SimulationCalendar needs the model's time unit. Declare it first, as in .unit = 1min",
                          site);
    detail::RareState& state = *detail::scheduler_of(simulation).rare;
    if (state.calendar)
        throw_model_error("this simulation has a SimulationCalendar already. Use that calendar, or a copy of it", site);
    if (state.texts.contains(detail::week_without_calendar))
        throw_model_error(
            "make the SimulationCalendar before any resource with a DutyRoster and any source with WeeklyRates", site);
    state.calendar = std::make_unique<SimulationCalendar>(*this);
}

const SimulationCalendar* SimulationCalendar::of(const Simulation& simulation) {
    return detail::scheduler_of(const_cast<Simulation&>(simulation)).rare->calendar.get();
}

int SimulationCalendar::hour(Site site) const { return static_cast<int>((clock(site) - day(site)) / 1h); }

Time SimulationCalendar::next(DaySet on, detail::TimeOfDay time_of_day, Site site) const {
    return first_from(simulation_->now(site), on, time_of_day, site);
}

Time SimulationCalendar::next_after(DaySet on, detail::TimeOfDay time_of_day, Site site) const {
    return first_from(simulation_->now(site) + Time::from_ticks(1), on, time_of_day, site);
}

Time SimulationCalendar::first_from(Time earliest, DaySet on, std::chrono::microseconds time_of_day, Site site) const {
    if (time_of_day < 0h || time_of_day > 24h) throw_model_error("a time of day must be from 0h to 24h", site);
    for (auto date = day(site) - std::chrono::days{1}; date <= day(site) + std::chrono::weeks{1}; ++date)
        if (on.contains(std::chrono::weekday{date}) && time_of(date + time_of_day, site) >= earliest)
            return time_of(date + time_of_day, site);
    throw_model_error(
        "the days to wait for must include a day of the week, since a SimulationCalendar knows no holidays", site);
}

Time SimulationCalendar::time_of(DateTime moment, Site site) const {
    return detail::time_of(zone_.resolve(moment) - start_, simulation_->options().unit, site);
}

DateTime SimulationCalendar::date_time_at(Time time) const {
    // Half a tick is added, so that converting a date to a time and back never gives the moment before the date.
    const detail::Wide halves = (2 * detail::Wide{time.ticks()} + 1) * simulation_->options().unit.count();
    const detail::Wide microseconds = halves / (detail::Wide{Time::ticks_per_unit} * 2000) - (halves < 0 ? 1 : 0);
    constexpr std::chrono::microseconds range = std::chrono::years{25'000};
    const auto within = std::clamp<detail::Wide>(microseconds, -range.count(), range.count());
    return zone_.resolve(start_ + std::chrono::microseconds{static_cast<std::int64_t>(within)});
}

std::string time_and_date(const Simulation& simulation, Time time) {
    const SimulationCalendar* calendar = SimulationCalendar::of(simulation);
    if (calendar == nullptr || time == Time::never()) return to_string(time);
    return to_string(time) + ", " + to_string(calendar->clock_at(time));
}

}  // namespace pucksim
