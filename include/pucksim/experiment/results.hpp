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

/// The name of a metric, and what kind of figure it is.
struct MetricName {
    /// A model's output by its name, or an element's metric as "tellers.utilisation".
    std::string name;
    bool is_output = false;
    Metric::Role role = Metric::Role::other;
    Metric::Unit unit = Metric::Unit::none;
    LineKind line = LineKind::main;
    /// The length of the element's name at the start of `name`. The dots cannot tell, as any part may contain some.
    std::uint32_t element_size = 0;
    /// For a figure in a table, such as "stay_by_hour[08].mean", the length of the row's name with its brackets.
    std::uint32_t row_size = 0;
    /// Whether the element is left out of reports unless it is asked for by name.
    bool hidden = false;
    /// The label, unit and target of an output, or null if it has none.
    std::shared_ptr<const OutputOptions> options{};

    /// The name of the element, which is empty for a figure of the whole run.
    std::string_view element() const { return std::string_view{name}.substr(0, element_size); }
    /// The name of the row, which is empty unless the figure is in a table.
    std::string_view row() const {
        return row_size > 0 ? std::string_view{name}.substr(element_size + 1, row_size - 2) : "";
    }
    /// What follows the element and the row, such as "mean".
    std::string_view figure() const {
        return std::string_view{name}.substr(element_size > 0 || row_size > 0 ? element_size + row_size + 1 : 0);
    }
    bool operator==(const MetricName& other) const;
};

/// The results of one run.
struct Replication {
    /// Replications are numbered from 1.
    std::uint64_t number = 0;
    /// A hash of which puck or callback ran at what time.
    std::uint64_t fingerprint = 0;
    /// One name for each value. Runs that have the same metrics share the list.
    std::shared_ptr<const std::vector<MetricName>> metrics{};
    std::vector<double> values{};
    /// The message of the exception, if the run failed. A failed run has no values.
    std::string error{};

    bool failed() const { return !error.empty(); }
    /// The value of a metric, or NaN if the run has no such metric.
    double operator[](std::string_view metric) const;
};

/// The results of all the runs of one scenario.
struct ScenarioResult {
    /// The scenario, with a value for every parameter.
    Scenario scenario;
    /// The runs in order of their numbers, including those that failed.
    std::vector<Replication> replications{};
    /// How many consecutive replications share one sample of the uncertain inputs. An estimate uses their mean as one
    /// observation.
    std::uint64_t runs_each = 1;

    /// The metrics that any replication has, in order of first appearance.
    std::vector<MetricName> metrics() const;
    /// A metric's value in each replication, or NaN where the run failed or the metric is undefined. A count in a table
    /// is 0 for a run that lacks its row.
    std::vector<double> values(std::string_view metric) const;
    /// The histogram of an element that was given `Bins`, added up over the runs. Empty if there is none.
    std::vector<Bin> histogram(std::string_view element) const;
    /// How many of its runs ended with a deadlock.
    std::uint64_t deadlocks() const;
};

namespace detail {

/// The words that stores and the web page use for roles, units and lines, in the order of their enumerators.
inline constexpr std::string_view role_words[] = {
    "other",     "identity",      "state",        "capacity",  "in_use", "utilisation", "share",   "broken_share",
    "contents",  "mean_contents", "max_contents", "mean_stay", "level",  "mean_level",  "waiting", "mean_queue",
    "max_queue", "mean_wait",     "gave_up",      "count",     "mean",   "total",       "bin"};
inline constexpr std::string_view unit_words[] = {"none", "count", "time", "share", "rate"};
inline constexpr std::string_view line_words[] = {"main", "get", "put", "draw", "entry"};
static_assert(role_words[static_cast<int>(Metric::Role::bin)] == "bin");

/// Throws StudyError for a name that is not among `metrics`, with a hint. `of_first_runs` says that later runs may have
/// further metrics.
[[noreturn]] void refuse_metric(std::string_view name, const std::vector<MetricName>& metrics,
                                bool of_first_runs = false);

/// The names of the metrics that the patterns select, in the order of the patterns. A pattern is a name, has wildcards,
/// or is the name of a table. Throws StudyError, with a hint, if a pattern selects nothing.
std::vector<std::string> metrics_matching(const std::vector<std::string>& patterns,
                                          const std::vector<MetricName>& metrics);
/// Whether a pattern, as in `metrics_matching`, selects this metric.
bool stands_for(std::string_view pattern, const MetricName& metric);

/// A view of a scenario's values with an index by metric, so that looking up many metrics is fast.
class Columns {
public:
    /// If the runs of `neighbour` have the same metrics, its index is shared.
    explicit Columns(const ScenarioResult& scenario, const Columns* neighbour = nullptr);

    const std::vector<MetricName>& metrics() const;
    bool has(std::string_view metric) const;
    /// Returns null if no run has the metric.
    const MetricName* find(std::string_view metric) const;
    /// The same values as ScenarioResult::values gives.
    std::vector<double> operator[](std::string_view metric) const;
    /// The number of each sample of uncertain inputs, from 0, with the mean of its defined values. In a study without
    /// samples, each run counts as a sample.
    std::vector<std::pair<std::uint64_t, double>> by_sample(std::string_view metric) const;
    /// The means of `by_sample` without their numbers.
    std::vector<double> independent_values(std::string_view metric) const;
    /// The mean of the defined values. This is cheaper than `estimate`, as it makes no confidence interval.
    double mean(std::string_view metric) const;
    /// These two are as StudyResult::estimate and StudyResult::difference. `batches` is StudyResult::batches.
    Estimate estimate(std::string_view metric, double confidence, bool batches) const;
    Estimate minus(const Columns& baseline, std::string_view metric, double confidence, bool batches) const;
    const ScenarioResult& scenario() const { return scenario_; }
    /// The name and the histogram of each element that has a histogram, added up over the runs.
    std::vector<std::pair<std::string_view, std::vector<Bin>>> histograms() const;

private:
    struct Index;

    const ScenarioResult& scenario_;
    std::shared_ptr<const Index> index_;
    /// For each replication, the position of its list of names in the index, from 1, or 0 if it has none.
    std::vector<std::size_t> list_of_;
};

std::vector<Columns> columns_of(const std::vector<ScenarioResult>& scenarios);

}  // namespace detail

/// The results of every run of a study. It can be printed.
struct StudyResult {
    std::string model;
    /// The study as it was run. Its `replications` is the number that was reached.
    Study study;
    std::vector<ScenarioResult> scenarios{};
    /// Whether the "replications" are the batches of one run.
    bool batches = false;
    /// For a result that was read from stores, the number of planned runs that the stores do not have.
    std::uint64_t missing = 0;
    /// For each of the model's rules, how many combinations of the sweeps were left out because they break it.
    std::map<std::string, std::size_t> left_out{};

    /// Finds a scenario by name. Throws StudyError if there is none.
    const ScenarioResult& operator[](std::string_view scenario) const;
    /// The index of the scenario that the others are compared with. Throws StudyError if there is none of that name.
    std::size_t baseline() const;
    /// The metrics that any run has, in order of first appearance.
    std::vector<MetricName> metrics() const;
    /// Whether any run has a metric of exactly this name.
    bool has_metric(std::string_view metric) const;
    /// Throws StudyError, with a hint, unless some run has this metric.
    void require_metric(std::string_view metric) const;
    /// How many runs failed.
    std::uint64_t failures() const;
    /// A hash of the fingerprints and the values of all runs.
    std::uint64_t fingerprint() const;

    /// The mean across replications, with its confidence interval, for the first scenario or the one that is named.
    /// Throws StudyError for an unknown name. An interval from batches may be `withheld`.
    Estimate estimate(std::string_view metric) const { return estimate(metric, scenarios.at(0).scenario.name); }
    Estimate estimate(std::string_view metric, std::string_view scenario) const;
    /// The mean of `scenario` minus `baseline`, paired by replication. Common random numbers make its interval much
    /// narrower than those of the two means.
    Estimate difference(std::string_view metric, std::string_view scenario, std::string_view baseline) const;
    /// Whether every precision that was asked for has been reached.
    bool precise_enough() const;
};

/// Whether a low or a high value of a metric is better.
enum class Best { lowest, highest };

/// The names of the scenarios that no other scenario beats significantly. The true best is among them with the study's
/// confidence, which is corrected for the number of comparisons. A scenario takes no part if all its runs failed, if it
/// is not shown to meet the study's requirements, or if any of its runs had a deadlock (unless the metric is
/// "deadlock"), since a deadlock makes most figures look good. The list may therefore be empty. A difference whose
/// interval is withheld rules out no scenario.
std::vector<std::string> could_be_best(const StudyResult& result, std::string_view metric, Best best);

}  // namespace pucksim
