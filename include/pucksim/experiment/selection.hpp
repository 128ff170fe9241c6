#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>

namespace pucksim {

/// Whether a scenario's means are within limits, with the study's confidence.
enum class LimitVerdict { met, undecided, missed };

/// Tests each scenario against all the limits in `study.require`. The chance that any scenario is wrongly said to meet
/// them is at most 1 minus the confidence. A scenario with a failed run is never said to meet them.
std::vector<LimitVerdict> check_requirements(const StudyResult& result);

/// The outcome of choosing among scenarios, which are given by name.
struct BestScenarios {
    /// Empty if no scenario is shown to meet the requirements.
    std::optional<std::string> best{};
    /// The other scenarios that meet the requirements and could be the best.
    std::vector<std::string> rivals{};
    /// The scenarios that look better than the best, but are shown neither to meet the requirements nor to break them.
    std::vector<std::string> undecided{};
};

/// Chooses among the scenarios that `could_be_best` gives. It takes the one with the best mean, or with `prefer_first`
/// the first one.
BestScenarios select_best(const StudyResult& result, std::string_view metric, Best goal, bool prefer_first = false);

namespace detail {

inline constexpr std::string_view limit_verdict_words[] = {"met", "undecided", "missed"};

/// Clopper and Pearson's bounds for the chance of an event. Each is wrong with at most the chance `error`.
std::pair<double, double> bounds_of_chance(double events, double tries, double error);

/// Whether a limit is on a probability: it lies between 0 and 1, and every defined value is 0 or 1. Student's interval
/// is then far too narrow for a rare event, and has no width at all for an event that was never seen.
bool is_on_a_chance(const MetricLimit& required, std::span<const double> values);
/// How many runs it takes to show that one of `scenarios` meets a limit on a probability, if every run is favourable.
double least_runs_to_show(const MetricLimit& required, double confidence, std::size_t scenarios);

}  // namespace detail
}  // namespace pucksim
