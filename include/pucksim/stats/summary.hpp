#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/stats/metric.hpp>
#include <pucksim/stats/statistics.hpp>

namespace pucksim {

/// Says which metrics are wanted.
using MetricFilter = bool (*)(const Metric&);

/// A mean over time, as two sums that only grow, so that it can be had for any period or for several elements.
struct TimeRatio {
    Metric::Kind metric;
    double part;
    double whole;
};

/// What one element of a model reports.
struct Summary {
    /// Throws std::out_of_range, listing the metrics that there are.
    double operator[](std::string_view metric) const;

    /// Throws std::out_of_range, listing the rows that there are.
    const Summary& row(std::string_view label) const;

    /// As in `add("mean_time", x)`, or with a role of its own, `add({"pallets", Metric::Role::contents}, n)`.
    Metric& add(Metric::Kind metric, double value, Metric::Shown shown = Metric::Shown::always) {
        return metrics.emplace_back() = {{metric.name}, value, metric.role, metric.unit, LineKind::main, shown};
    }
    Metric& add_minor(Metric::Kind metric, double value) { return add(metric, value, Metric::Shown::unless_zero); }
    /// Frees the memory of the others.
    void keep_only(MetricFilter wanted);

    std::string kind;
    std::string name;
    std::vector<Metric> metrics{};
    /// Present if the element was given `Bins`.
    std::vector<Bin> histogram{};
    /// For a Tabulation: the figures of each period or key, which is the row's name.
    std::vector<Summary> rows{};
    /// The model has hidden it, or put it in a group. It is shown only when asked for by name.
    bool hidden = false;
    /// If the rows are periods, the time after which they repeat, which is infinite if they never do. Otherwise 0.
    double cycle = 0;
};

}  // namespace pucksim
