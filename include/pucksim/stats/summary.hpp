#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/stats/metric.hpp>
#include <pucksim/stats/statistics.hpp>

namespace pucksim {

/// Says which metrics are wanted.
using MetricFilter = bool (*)(const Metric&);

/// What one element of a model reports.
struct Summary {
    /// Throws std::out_of_range, listing the metrics that there are.
    double operator[](std::string_view metric) const;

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
};

}  // namespace pucksim
