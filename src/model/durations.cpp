#include <pucksim/model/detail/durations.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace pucksim::detail {

Durations::Durations(ArrivalRates rates)
    : start_([rates = std::move(rates)](Simulation& simulation, const std::string& name, Site site) -> Next {
          return [&simulation, rates, site, stream = Stream{simulation, name, site}] {
              const Time now = simulation.now();
              return std::max(now, Time{rates.next_after(now, stream.generator()), site}) - now;
          };
      }) {}

Durations::Durations(ArrivalTimes arrivals)
    : start_([times = std::move(arrivals.times)](Simulation& simulation, const std::string&, Site site) -> Next {
          for (std::size_t i = 0; i < times.size(); ++i)
              if (const Time before = i == 0 ? simulation.now() : times[i - 1]; times[i] < before)
                  throw_model_error(
                      fmt::format("arrival {} of the list, at time {}, comes after time {}. Sort the list", i + 1,
                                  to_string(times[i]), to_string(before)),
                      site);
          return [&simulation, times, next = std::size_t{0}]() mutable {
              return next < times.size() ? times[next++] - simulation.now() : Time::never();
          };
      }),
      is_a_list_(true) {}

}  // namespace pucksim::detail
