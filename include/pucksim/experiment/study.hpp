#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/experiment/parameter.hpp>
#include <pucksim/kernel/options.hpp>

namespace pucksim {

class Model;

/// Values for some of a model's parameters. The others keep their defaults.
struct Scenario {
    std::string name = "base";
    std::map<std::string, Value> values{};

    bool operator==(const Scenario&) const = default;
};

/// A parameter, and the values that a study is to try for it.
struct Sweep {
    std::string parameter;
    std::vector<Value> values;
};

/// Reads "NAME=1,2,5", "NAME=1..8" or "NAME=0.5..2:0.25". Throws StudyError.
Sweep parse_sweep(const std::string& text);
/// Given the model, the range of a `Time` parameter may also have units, as in "NAME=15min..1h:15min" or
/// "NAME=8:00..10:00:30min".
Sweep parse_sweep(const std::string& text, const Model& model);

/// Replicate until the confidence interval of a metric is this narrow, in every scenario that has it.
struct Precision {
    std::string metric;
    double half_width = 0;
    /// Whether `half_width` is a share of the mean.
    bool relative = false;
};

/// A limit on the mean of a metric, as in `{"breaches", "<=", 0.05}`.
struct MetricLimit {
    std::string metric;
    /// "<=", ">=", "<" or ">".
    std::string relation;
    double limit = 0;

    bool is_upper() const { return relation.starts_with('<'); }
    /// Whether a value is within the limit. NaN never is.
    bool admits(double value) const {
        return value == limit ? relation.ends_with('=') : is_upper() ? value < limit : value > limit;
    }
    std::string text() const;
};

/// A parameter whose value is drawn from a distribution. The name may be "NAME[2]" for one item of a list, or "NAME[*]"
/// to draw each item separately.
struct UncertainInput {
    std::string parameter;
    AnyDistribution distribution;

    std::string text() const { return parameter + '=' + distribution.text(); }
};

/// A Latin hypercube of values for uncertain inputs. The samples take the place of a study's replications, so each
/// sample has random numbers of its own and is the same in every scenario.
struct InputSamples {
    std::vector<UncertainInput> inputs{};
    std::uint64_t count = 200;
    /// How many replications each sample has. Those of sample k start at number (k - 1) * runs_each + 1.
    std::uint64_t runs_each = 1;
};

/// One of `count` shares of a study's runs. Indices 0 to count - 1 cover them all, and so do 1 to count.
struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

/// What to run. Replication k of every scenario has the same random streams.
struct Study {
    static constexpr std::size_t most_scenarios = 100'000;
    static constexpr std::uint64_t most_runs = 100'000'000;

    std::uint64_t seed = 1;
    /// The runs of each scenario. With a `precision` this is the number to begin with, and it is raised to 30.
    std::uint64_t replications = 1;
    /// These six are passed on to each run, and SimulationOptions describes them.
    std::chrono::nanoseconds unit{};
    detail::TimeOption warmup = Time{};
    detail::TimeOption until = Time::never();
    std::size_t stack_size = SimulationOptions{}.stack_size;
    std::size_t most_pucks = SimulationOptions{}.most_pucks;
    std::uint64_t most_events_per_instant = SimulationOptions{}.most_events_per_instant;

    /// Each scenario is run at each point of the grid that the sweeps make.
    std::vector<Scenario> scenarios{Scenario{}};
    std::vector<Sweep> sweeps{};

    /// The level of all confidence intervals and tests.
    double confidence = 0.95;
    std::vector<Precision> precision{};
    /// A study gives up on its `precision` at this number of replications.
    std::uint64_t most_replications = 100'000;

    /// Runs just this replication.
    std::optional<std::uint64_t> only_replication{};
    Shard shard{};
    /// How many runs are made at once, or 0 for one on each core. The results do not depend on it.
    unsigned jobs = 0;
    /// Whether some runs are made twice, to check that they give the same results.
    bool check_repeats = true;

    /// Only a scenario that meets these limits, with the study's confidence, can be the best.
    std::vector<MetricLimit> require{};
    InputSamples samples{};
    /// The scenario that the others are compared with, if not the first.
    std::optional<std::string> baseline{};

    /// `warmup` and `until` in the model's time unit, even if they were given as `std::chrono` durations.
    Time warmup_time() const { return warmup.in(unit, {}); }
    Time until_time() const { return until.in(unit, {}); }
};

namespace detail {

/// Reads "METRIC=0.5" or "METRIC=2%". Throws StudyError.
Precision parse_precision(const std::string& text);

/// Reads "METRIC<=0.05", "METRIC>=95%" or "METRIC<20min". Throws StudyError.
MetricLimit parse_limit(const std::string& text, std::chrono::nanoseconds unit);

/// Reads "NAME=Uniform(0.95, 1.1)". Throws StudyError.
UncertainInput parse_uncertain_input(const std::string& text, std::chrono::nanoseconds unit);

/// The parts of "LOW..HIGH" or "LOW..HIGH:STEP".
struct RangeText {
    std::string low;
    std::string high;
    std::optional<std::string> step;
};
std::optional<RangeText> as_range(const std::string& text);

/// Reads "480", which is in the model's unit, or "90s", "5d", "1h30min" or "8:00". Throws StudyError.
Time parse_time(const std::string& text, std::chrono::nanoseconds unit);

}  // namespace detail
}  // namespace pucksim
