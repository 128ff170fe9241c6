#include "collector.hpp"

#include <algorithm>

#include <pucksim/platform/packing.hpp>

namespace pucksim::detail {
namespace {

bool is_a_figure(const Metric& metric) { return metric.role != Metric::Role::identity; }

void add_names(std::vector<MetricName>& names, const Summary& element) {
    for (const Metric& metric : element.metrics) {
        if (!is_a_figure(metric)) continue;
        std::string name;
        name.reserve(element.name.size() + 1 + metric.name.size());
        if (!element.name.empty()) name.append(element.name).push_back('.');
        names.push_back({std::move(name.append(metric.name)), false, metric.role, metric.unit, metric.line,
                         static_cast<std::uint32_t>(element.name.size())});
    }
}

/// No -0, which a store could not keep.
double storable(double value) { return value + 0.0; }

void add_values(std::vector<double>& values, std::string& layout, const Summary& element) {
    pack_all(layout, element.name);
    pack(layout, element.metrics.size());
    constexpr std::size_t each = sizeof(const char*) + 3;
    layout.resize(layout.size() + each * element.metrics.size());
    char* next = layout.data() + layout.size() - each * element.metrics.size();
    for (const Metric& metric : element.metrics) {
        // The name of a metric lasts, so its address stands for it.
        const char* const address = metric.name.data();
        std::memcpy(next, &address, sizeof address);
        next += sizeof address;
        *next++ = static_cast<char>(metric.role);
        *next++ = static_cast<char>(metric.unit);
        *next++ = static_cast<char>(metric.line);
        if (is_a_figure(metric)) values.push_back(storable(metric.value));
    }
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
        values.push_back(storable(output.value));
    }
    add_values(values, layout_, whole);
    for (const Summary& element : elements) add_values(values, layout_, element);

    std::shared_ptr<const std::vector<MetricName>>& list = lists_[layout_];
    if (!list) {
        std::vector<MetricName> names;
        names.reserve(values.size());
        for (const Result::Output& output : outputs) names.push_back({output.name, true});
        add_names(names, whole);
        for (const Summary& element : elements) add_names(names, element);
        list = std::make_shared<const std::vector<MetricName>>(std::move(names));
    }
    run.metrics = list;
    run.values = std::move(values);
}

}  // namespace pucksim::detail
