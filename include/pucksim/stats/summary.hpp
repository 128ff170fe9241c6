#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pucksim/stats/statistics.hpp>

namespace pucksim {

struct Metric {
    /// Whether the text report has it. An element has the same metrics in every run, but many are about features
    /// that a model does not use.
    enum class Shown { always, unless_zero, never };

    bool is_shown() const {
        return shown == Shown::always || (shown == Shown::unless_zero && (value < 0 || value > 0));
    }

    std::string name;
    double value;
    Shown shown = Shown::always;
};

/// What one element of a model reports.
struct Summary {
    std::string kind;
    std::string name;
    std::vector<Metric> metrics{};
    /// Present if the element was given `Bins`.
    std::vector<Bin> histogram{};

    void add(std::string metric, double value, Metric::Shown shown = Metric::Shown::always) {
        metrics.push_back({std::move(metric), value, shown});
    }
    void add_minor(std::string metric, double value) { add(std::move(metric), value, Metric::Shown::unless_zero); }
    /// Throws std::out_of_range, listing the metrics that there are.
    double operator[](std::string_view metric) const;
};

}  // namespace pucksim
