#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// Estimates set-up times from a station's `setup` function, so that free servers can be compared.
///
/// A random set-up is estimated by the mean of its draws. A draw that was made for a comparison never times a real
/// set-up. Using only the winning draws would shorten the mean, and keeping the others for later would give a load a
/// time that was drawn for another load or in another state of the model.
class SetupTimes {
public:
    explicit SetupTimes(std::function<Time(int from, int to)> function) : function_(std::move(function)) {}

    /// Returns the expected length of a set-up between these types, or 0 if it cannot be known in advance. Call this
    /// inside `Reminder::ask`.
    Time estimate(int from, int to);

private:
    struct Draws {
        double sum = 0;
        std::int64_t count = 0;
    };

    std::function<Time(int from, int to)> function_;
    /// True once the function has tried to wait or to change the model during a comparison.
    bool has_effects_ = false;
    /// The pairs of types for which the function has given two different answers in a row.
    std::map<std::pair<int, int>, Draws> random_pairs_;
};

}  // namespace pucksim::detail
