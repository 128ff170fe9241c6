#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/stats/metric.hpp>
#include <pucksim/stats/statistics.hpp>

namespace pucksim {

/// Says which metrics are wanted.
using MetricFilter = bool (*)(const Metric&);

/// A mean over time, held as the two running sums `part` and `whole`. Subtracting or adding the sums gives the mean for
/// any period, or for several elements together.
struct TimeRatio {
    Metric::Kind metric;
    double part;
    double whole;
};

/// What one element of a model reports.
struct Summary {
    /// Returns the value of a metric. Throws std::out_of_range, which lists the valid names.
    double operator[](std::string_view metric) const;

    /// Returns one row of a table. Throws std::out_of_range, which lists the valid labels.
    const Summary& row(std::string_view label) const;

    /// Adds a metric, as in `add("mean_time", x)`, or with an explicit role,
    /// `add({"pallets", Metric::Role::contents}, n)`.
    Metric& add(Metric::Kind metric, double value, Metric::Shown shown = Metric::Shown::always) {
        return metrics.emplace_back() = {{metric.name}, value, metric.role, metric.unit, LineKind::main, shown};
    }
    /// Adds a metric that the text report shows only if it is not 0.
    Metric& add_minor(Metric::Kind metric, double value) { return add(metric, value, Metric::Shown::unless_zero); }
    /// Removes the metrics that are not wanted, and frees their memory.
    void keep_only(MetricFilter wanted);

    std::string kind;
    std::string name;
    std::vector<Metric> metrics{};
    /// This is empty unless the element was given `Bins`.
    std::vector<Bin> histogram{};
    /// For a Tabulation, the figures of each period or key. The period or key is the row's name.
    std::vector<Summary> rows{};
    /// The model has hidden the element or put it in a group, so reports show it only when asked for it by name.
    bool hidden = false;
    /// If the rows are periods, this is the time after which they repeat, or infinity if they never do. Otherwise it is
    /// 0.
    double cycle = 0;
};

}  // namespace pucksim
