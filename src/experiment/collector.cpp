#include "collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "wire.hpp"

namespace pucksim::detail {
namespace {

bool is_a_figure(const Metric& metric) { return metric.role != Metric::Role::identity; }

/// A study keeps the bins of every run, so a histogram with more bins than this has neighbouring bins joined.
constexpr std::size_t most_bins = 200;

template <class Visit>
void each_bin(const std::vector<Bin>& bins, Visit visit) {
    const std::size_t joined = (bins.size() + most_bins - 3) / most_bins;
    double weight = 0;
    for (std::size_t i = 0; i < bins.size(); ++i) {
        weight += bins[i].weight;
        if (i % joined == 0 || i + 2 >= bins.size()) visit(bins[i].high, std::exchange(weight, 0));
    }
}

void add_name(std::vector<MetricName>& names, const Summary& element, const std::string* row, const Metric& metric) {
    std::string name;
    name.reserve(element.name.size() + (row != nullptr ? row->size() + 3 : 1) + metric.name.size());
    name = element.name;
    if (row != nullptr) name.append(1, '[').append(*row).append(1, ']');
    const auto row_size = static_cast<std::uint32_t>(name.size() - element.name.size());
    if (!name.empty()) name.push_back('.');
    names.push_back({std::move(name.append(metric.name)), false, metric.role, metric.unit, metric.line,
                     static_cast<std::uint32_t>(element.name.size()), row_size, element.hidden});
}

void add_names(std::vector<MetricName>& names, const Summary& element) {
    for (const Metric& metric : element.metrics)
        if (is_a_figure(metric)) add_name(names, element, nullptr, metric);
    for (const Summary& row : element.rows)
        for (const Metric& metric : row.metrics) add_name(names, element, &row.name, metric);
    each_bin(element.histogram, [&](double high, double) {
        const std::string edge = fmt::format("{:.15g}", high);
        add_name(names, element, &edge, {{"histogram"}, 0, Metric::Role::bin, {}, {}, {}});
    });
}

/// Turns -0 into 0, since a store cannot keep the sign of a zero.
double storable(double value) { return value + 0.0; }

void add_values(std::vector<double>& values, std::string& layout, const Summary& element) {
    pack_all(layout, element.name);
    const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
    pack(layout,
         std::array{count(element.metrics), count(element.rows), count(element.histogram), element.hidden ? 1U : 0U});
    constexpr std::size_t each = sizeof(const char*) + 3;
    layout.resize(layout.size() + each * element.metrics.size());
    char* next = layout.data() + layout.size() - each * element.metrics.size();
    for (const Metric& metric : element.metrics) {
        // The name of a metric is never freed, so its address identifies it.
        const char* const address = metric.name.data();
        std::memcpy(next, &address, sizeof address);
        next += sizeof address;
        *next++ = static_cast<char>(metric.role);
        *next++ = static_cast<char>(metric.unit);
        *next++ = static_cast<char>(metric.line);
        if (is_a_figure(metric)) values.push_back(storable(metric.value));
    }
    for (const Summary& row : element.rows) add_values(values, layout, row);
    each_bin(element.histogram, [&](double high, double weight) {
        pack(layout, high);
        values.push_back(weight);
    });
}

}  // namespace

void MetricCollector::collect(const Result& result, Replication& run) {
    whole_run_.metrics.clear();
    const auto add = [&](Metric::Kind kind, double value) {
        if (std::ranges::find(result.outputs, kind.name, &Result::Output::name) == result.outputs.end())
            whole_run_.add(kind, value);
    };
    add({"end_time", Metric::Unit::time}, result.end_time);
    add("deadlock", result.deadlock.empty() ? 0 : 1);
    if (result.stranded_count > 0 && result.deadlock.empty())
        add({"stranded", Metric::Unit::count}, static_cast<double>(result.stranded_count));
    collect(result.outputs, whole_run_, result.elements, run);
}

void MetricCollector::collect(const std::vector<Summary>& elements, Replication& run) {
    collect({}, {}, elements, run);
}

void MetricCollector::collect(std::span<const Result::Output> outputs, const Summary& whole,
                              const std::vector<Summary>& elements, Replication& run) {
    std::size_t count = outputs.size() + whole.metrics.size();
    for (const Summary& element : elements) count += element.metrics.size();
    std::vector<double> values;
    values.reserve(count);
    layout_.clear();
    pack(layout_, outputs.size());
    for (const Result::Output& output : outputs) {
        pack_all(layout_, output.name);
        pack(layout_, output.options != OutputOptions{});
        if (output.options != OutputOptions{}) pack_options(layout_, output.options);
        values.push_back(storable(output.value));
    }
    add_values(values, layout_, whole);
    for (const Summary& element : elements) add_values(values, layout_, element);

    std::shared_ptr<const std::vector<MetricName>>& list = lists_[layout_];
    if (!list) {
        std::vector<MetricName> names;
        names.reserve(values.size());
        for (const Result::Output& output : outputs) {
            names.push_back({output.name, true});
            if (output.options != OutputOptions{})
                names.back().options = std::make_shared<OutputOptions>(output.options);
        }
        add_names(names, whole);
        for (const Summary& element : elements) add_names(names, element);
        list = std::make_shared<const std::vector<MetricName>>(std::move(names));
    }
    run.metrics = list;
    run.values = std::move(values);
}

}  // namespace pucksim::detail
