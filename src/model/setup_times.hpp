#pragma once

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include <pucksim/kernel/time.hpp>

namespace pucksim::detail {

/// A station's `setup` function, which is called both to compare free servers and to time a set-up.
///
/// If the function is random, a value that was drawn for a comparison is kept until a set-up between the same two types
/// uses it. A set-up therefore lasts for the time that was compared, and the long draws that lose a comparison are not
/// thrown away, which would shorten the mean set-up.
class SetupTimes {
public:
    explicit SetupTimes(std::function<Time(int from, int to)> function) : function_(std::move(function)) {}

    /// Returns the length of the next set-up between these types, or 0 if it cannot be known in advance. Call this
    /// inside `Reminder::ask`.
    Time foresee(int from, int to);
    /// Sets the time that was foreseen aside for a unit that has just been chosen.
    void reserve(int unit, int from, int to);
    /// Returns the length of a set-up that is beginning. The function may wait.
    Time take(int unit, int from, int to);

private:
    static constexpr int any_unit = 0;

    Time draw(int from, int to);

    std::function<Time(int from, int to)> function_;
    /// True once the function has tried to wait or to change the model during a comparison.
    bool has_effects_ = false;
    /// The pairs of types for which the function has given two different answers in a row.
    std::set<std::pair<int, int>> random_pairs_;
    /// The draws that have yet to be used, by the unit that they are reserved for and the two types.
    std::multimap<std::tuple<int, int, int>, Time> drawn_;
};

}  // namespace pucksim::detail
