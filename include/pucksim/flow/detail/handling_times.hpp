#pragma once

#include <functional>

#include <pucksim/flow/vehicle.hpp>
#include <pucksim/model/detail/durations.hpp>

namespace pucksim::detail {

/// A fleet's `load_time` or `unload_time`, which is any Durations or else a function of the vehicle.
class HandlingTimes {
public:
    using Next = std::function<Time(const Vehicle&, Site)>;

    template <std::convertible_to<Durations> Times>
    HandlingTimes(Times times) : same_for_all(std::move(times)) {}
    template <class Function>
    requires(!std::convertible_to<Function, Durations> && std::invocable<Function&, const Vehicle&>)
        HandlingTimes(Function function)
        : by_vehicle([function](const Vehicle& vehicle, Site site) mutable {
              return Delay{function(vehicle), site}.time();
          }) {}

    Durations same_for_all = 0;
    Next by_vehicle;
};

}  // namespace pucksim::detail
