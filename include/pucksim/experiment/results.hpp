#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <pucksim/experiment/study.hpp>
#include <pucksim/stats/estimate.hpp>
#include <pucksim/stats/histogram.hpp>
#include <pucksim/stats/metric.hpp>
#include <pucksim/stats/output_options.hpp>

namespace pucksim {

struct MetricName {
    /// A model's output by its name, or an element's metric as "tellers.utilisation".
    std::string name;
    bool is_output = false;
    Metric::Role role = Metric::Role::other;
    Metric::Unit unit = Metric::Unit::none;
    LineKind line = LineKind::main;
    /// How much of `name` is the element's, which may have dots of its own, as may the rest.
    std::uint32_t element_size = 0;
    /// For a figure in a table, such as "stay_by_hour[08].mean": the length of the part in brackets, with them.
    std::uint32_t row_size = 0;
    /// As in Summary.
    bool hidden = false;
    /// Null unless it is an output that was given some.
    std::shared_ptr<const OutputOptions> options{};

    /// Empty for a figure of the whole run.
    std::string_view element() const { return std::string_view{name}.substr(0, element_size); }
    /// Empty unless it is in a table.
    std::string_view row() const {
        return row_size > 0 ? std::string_view{name}.substr(element_size + 1, row_size - 2) : "";
    }
    /// What follows those two, such as "mean".
    std::string_view figure() const {
        return std::string_view{name}.substr(element_size > 0 || row_size > 0 ? element_size + row_size + 1 : 0);
    }
    bool operator==(const MetricName& other) const;
};

/// The results of one run.
struct Replication {
    /// From 1.
    std::uint64_t number = 0;
    std::uint64_t fingerprint = 0;
    /// One name for each value. Runs that have the same metrics share the list.
    std::shared_ptr<const std::vector<MetricName>> metrics{};
    std::vector<double> values{};
    /// What it threw, if it failed. It then has no values.
    std::string error{};

    bool failed() const { return !error.empty(); }
    /// NaN if it has no such metric.
    double operator[](std::string_view metric) const;
};

struct ScenarioResult {
    /// With a value for every parameter.
    Scenario scenario;
    /// By number, failures included.
    std::vector<Replication> replications{};
    /// How many replications in a row have the same sample of uncertain inputs. They count as one in an estimate.
    std::uint64_t runs_each = 1;

    /// Of all its replications, in order of first appearance.
    std::vector<MetricName> metrics() const;
    /// One for each replication, and NaN where it failed or the metric is undefined. A count in a table is 0 for a run
    /// that lacks its row.
    std::vector<double> values(std::string_view metric) const;
    /// The histogram of an element that was given `Bins`, added up over the runs. Empty if there is none.
    std::vector<Bin> histogram(std::string_view element) const;
    /// How many of its runs ended with a deadlock.
    std::uint64_t deadlocks() const;
};

namespace detail {

/// The words for these in stores and on the page, in the order of their enumerators.
inline constexpr std::string_view role_words[] = {
    "other",     "identity",      "state",        "capacity",  "in_use", "utilisation", "share",   "broken_share",
    "contents",  "mean_contents", "max_contents", "mean_stay", "level",  "mean_level",  "waiting", "mean_queue",
    "max_queue", "mean_wait",     "gave_up",      "count",     "mean",   "total",       "bin"};
inline constexpr std::string_view unit_words[] = {"none", "count", "time", "share", "rate"};
inline constexpr std::string_view line_words[] = {"main", "get", "put", "draw", "entry"};
static_assert(role_words[static_cast<int>(Metric::Role::bin)] == "bin");

/// Advice for a name that is an element's, or a list with commas, rather than one of the metrics. Otherwise empty.
std::string advice_on_form(std::string_view name, const std::vector<std::string>& metrics);

/// The names that these stand for, in their order. One may have wildcards, or be the name of a table. Throws
/// StudyError, with a hint, if one stands for none.
std::vector<std::string> metrics_matching(const std::vector<std::string>& patterns,
                                          const std::vector<MetricName>& metrics);
bool stands_for(std::string_view pattern, const MetricName& metric);

/// A scenario's values by metric, for looking up many of them: each takes no search through the names.
class Columns {
public:
    /// It shares the index of `neighbour`, if their runs have the same metrics.
    explicit Columns(const ScenarioResult& scenario, const Columns* neighbour = nullptr);

    const std::vector<MetricName>& metrics() const;
    bool has(std::string_view metric) const;
    /// Null if it has none.
    const MetricName* find(std::string_view metric) const;
    /// As ScenarioResult::values.
    std::vector<double> operator[](std::string_view metric) const;
    /// The number of each sample, from 0, with the mean of its defined values. Without samples, each run is one.
    std::vector<std::pair<std::uint64_t, double>> by_sample(std::string_view metric) const;
    /// Those means alone.
    std::vector<double> independent_values(std::string_view metric) const;
    /// Of the values that are defined, without the cost of an interval.
    double mean(std::string_view metric) const;
    /// As StudyResult::estimate and StudyResult::difference. `batches` is as in StudyResult.
    Estimate estimate(std::string_view metric, double confidence, bool batches) const;
    Estimate minus(const Columns& baseline, std::string_view metric, double confidence, bool batches) const;
    const ScenarioResult& scenario() const { return scenario_; }
    /// Of each element that has one, added up over the runs.
    std::vector<std::pair<std::string_view, std::vector<Bin>>> histograms() const;

private:
    struct Index;

    const ScenarioResult& scenario_;
    std::shared_ptr<const Index> index_;
    /// For each replication, the place of its list of names in the index, from 1.
    std::vector<std::size_t> list_of_;
};

std::vector<Columns> columns_of(const std::vector<ScenarioResult>& scenarios);

}  // namespace detail

struct StudyResult {
    std::string model;
    /// As it was run. `replications` is the number that was reached.
    Study study;
    std::vector<ScenarioResult> scenarios{};
    /// Whether the "replications" are the batches of one run.
    bool batches = false;
    /// For a result read from stores: the runs that were planned and are not there.
    std::uint64_t missing = 0;
    /// For each of the model's rules that the sweeps ran into, the combinations that were left out for it.
    std::map<std::string, std::size_t> left_out{};

    /// Throws StudyError if there is no such scenario.
    const ScenarioResult& operator[](std::string_view scenario) const;
    /// The index of the scenario that the others are compared with. Throws StudyError if there is none of that name.
    std::size_t baseline() const;
    std::vector<MetricName> metrics() const;
    /// Throws StudyError, with a hint, unless some run has this metric.
    void require_metric(std::string_view metric) const;
    std::uint64_t failures() const;
    /// A hash of the fingerprints and the values of all runs.
    std::uint64_t fingerprint() const;

    /// The mean across replications, at the study's confidence. Throws StudyError for an unknown name. An interval from
    /// batches may be `withheld`.
    Estimate estimate(std::string_view metric) const { return estimate(metric, scenarios.at(0).scenario.name); }
    Estimate estimate(std::string_view metric, std::string_view scenario) const;
    /// `scenario` minus `baseline`, paired by replication, which common random numbers make much sharper.
    Estimate difference(std::string_view metric, std::string_view scenario, std::string_view baseline) const;
    /// Whether every precision that was asked for has been reached.
    bool precise_enough() const;
};

enum class Best { lowest, highest };

/// The scenarios that no other beats significantly. The true best is among them with the study's confidence, which is
/// corrected for the number of comparisons. A deadlock flatters most figures, so a scenario in which any run had one
/// takes no part, unless the metric is "deadlock". Nor does one whose runs all failed, or one that is not shown to
/// meet what the study requires. There may then be none.
/// A difference whose interval is withheld rules nothing out.
std::vector<std::string> could_be_best(const StudyResult& result, std::string_view metric, Best best);

}  // namespace pucksim
