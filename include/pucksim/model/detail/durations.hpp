#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <pucksim/model/arrival_times.hpp>
#include <pucksim/model/random.hpp>
#include <pucksim/model/weekly_rates.hpp>
#include <pucksim/random/arrival_rates.hpp>

namespace pucksim::detail {

template <class T>
concept MakesDurations = std::invocable<T&> && TimeLike<std::remove_cvref_t<std::invoke_result_t<T&>>>;

/// Whatever gives an element one length of time after another: a Random, a distribution, a function, a constant, or a
/// table of arrivals. `Time::never()` means that there are no more.
class Durations {
public:
    using Next = std::function<Time()>;

    template <MakesDurations Function>
    Durations(Function function)
        : start_([function](Simulation&, const std::string&, Site site) -> Next { return checked(function, site); }) {}
    template <Distribution D>
    requires(!MakesDurations<D>) Durations(D distribution)
        : start_([distribution](Simulation& simulation, const std::string& stream, Site site) -> Next {
              return checked(Random{simulation, stream, distribution, site}, site);
          }) {}
    template <TimeLike Length>
    Durations(Length constant) : Durations([constant] { return constant; }) {}
    Durations(ArrivalRates rates);
    Durations(WeeklyRates rates);
    Durations(ArrivalTimes arrivals);

    /// `stream` names the random stream, if one has to be made.
    Next start(Simulation& simulation, const std::string& stream, Site site) const {
        return start_(simulation, stream, site);
    }
    bool is_a_list() const { return list_ != nullptr; }
    /// The indices of a list of arrivals in order of time. It is empty if the list is already in order.
    std::vector<std::int64_t> order(const Simulation& simulation, Site site) const;

private:
    template <class Function>
    static Next checked(Function function, Site site) {
        return [function, site]() mutable { return Delay{function(), site}.time(); };
    }

    std::function<Next(Simulation&, const std::string&, Site)> start_;
    std::shared_ptr<const ArrivalTimes> list_;
};

}  // namespace pucksim::detail
