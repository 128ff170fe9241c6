#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// Whether a scenario's means are within limits, with the study's confidence.
enum class LimitVerdict { met, undecided, broken };

/// For each scenario, on all that the study requires. The chance that any scenario is wrongly said to meet them is at
/// most what the confidence leaves. One with a run that failed meets none.
std::vector<LimitVerdict> check_requirements(const StudyResult& result);

/// By their names.
struct BestScenarios {
    /// None if no scenario is shown to meet the requirements.
    std::optional<std::string> best{};
    /// The others that meet them and could be the best.
    std::vector<std::string> rivals{};
    /// Those that look better than the best, and are neither shown to meet the requirements nor to break them.
    std::vector<std::string> undecided{};
};

/// Of the scenarios that `could_be_best`, the best is the one with the best mean, or else the first.
BestScenarios select_best(const StudyResult& result, std::string_view metric, Best goal, bool prefer_first = false);

namespace detail {

inline constexpr std::string_view limit_verdict_words[] = {"met", "undecided", "broken"};

/// Clopper and Pearson's bounds for the chance of an event. Each is wrong with at most the chance `error`.
std::pair<double, double> bounds_of_chance(double events, double tries, double error);

/// Whether the limit is between 0 and 1, and each value that is defined is 0 or 1. Student's interval is then far too
/// narrow for a rare event, and has no width at all for one that was never seen.
bool is_on_a_chance(const MetricLimit& required, std::span<const double> values);
/// The runs in which such a limit is shown for one of so many scenarios, if none of them goes against it.
double least_runs_to_show(const MetricLimit& required, double confidence, std::size_t scenarios);

}  // namespace detail
}  // namespace pucksim
