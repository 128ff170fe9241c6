#include <pucksim/model/detail/durations.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include <pucksim/kernel/calendar.hpp>

namespace pucksim::detail {
namespace {

std::vector<Time> times_of(const ArrivalTimes& list, const Simulation& simulation, Site site) {
    std::vector<Time> times = list.times;
    const SimulationCalendar* calendar = SimulationCalendar::of(simulation);
    if (calendar == nullptr && !list.times.dates.empty())
        throw_model_error("arrivals at dates need to know when the simulation starts. Make a SimulationCalendar first",
                          site);
    for (const DateTime date : list.times.dates) times.push_back(calendar->time_of(date, site));
    return times;
}

}  // namespace

Durations::Durations(ArrivalRates rates)
    : start_([rates = std::move(rates)](Simulation& simulation, const std::string& name, Site site) -> Next {
          return [&simulation, rates, site, stream = Stream{simulation, name, site}] {
              const Time now = simulation.now();
              return std::max(now, Time{rates.next_after(now, stream.generator()), site}) - now;
          };
      }) {}

Durations::Durations(ArrivalTimes arrivals) : list_(std::make_shared<const ArrivalTimes>(std::move(arrivals))) {
    start_ = [list = list_](Simulation& simulation, const std::string&, Site site) -> Next {
        std::vector<Time> times = times_of(*list, simulation, site);
        if (const auto first = std::min_element(times.begin(), times.end());
            !list->backlog && first != times.end() && *first < simulation.now())
            throw_model_error(
                fmt::format("arrival {} of the list is at time {}, which has passed. To have such arrive at "
                            "once, write ArrivalTimes{{times, true}}",
                            first - times.begin() + 1, time_and_date(simulation, *first)),
                site);
        if (!std::is_sorted(times.begin(), times.end())) std::sort(times.begin(), times.end());
        return [&simulation, times = std::move(times), next = std::size_t{0}]() mutable {
            return next < times.size() ? std::max(times[next++] - simulation.now(), Time{}) : Time::never();
        };
    };
}

std::vector<std::int64_t> Durations::order(const Simulation& simulation, Site site) const {
    if (!list_) return {};
    const std::vector<Time> times = times_of(*list_, simulation, site);
    if (std::is_sorted(times.begin(), times.end())) return {};
    std::vector<std::int64_t> indices(times.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::stable_sort(indices, {},
                             [&](std::int64_t index) { return times[static_cast<std::size_t>(index)].ticks(); });
    return indices;
}

}  // namespace pucksim::detail
