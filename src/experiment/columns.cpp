#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include <pucksim/experiment/results.hpp>
#include <pucksim/stats/batch_means.hpp>

#include "name_index.hpp"

namespace pucksim {
namespace detail {
namespace {

/// The union of the lists, in order of first appearance.
NameList united(const std::vector<const NameList*>& lists) {
    if (lists.empty()) return {};
    const NameIndex first{*lists.front()};
    NameList all = first.has_repeats() ? NameList{} : first.names();
    std::unordered_set<std::string_view> others;
    for (const NameList* list : std::span{lists}.subspan(first.has_repeats() ? 0 : 1))
        for (const MetricName& metric : *list)
            if ((first.has_repeats() || first.position_of(metric.name) == NameIndex::nowhere) &&
                others.insert(metric.name).second)
                all.push_back(metric);
    return all;
}

bool is_same_list(const NameList* a, const NameList* b) { return a == b || *a == *b; }

/// The different lists of names among some runs. Usually there is one list, of which each worker has its own copy.
struct DistinctLists {
    /// Returns the place of the run's list, from 1, or 0 if it has none.
    std::size_t add(const Replication& run) {
        const auto [entry, is_new] = places.try_emplace(run.metrics.get());
        if (is_new) {
            if (lists.empty() || !is_same_list(entry->first, lists.back())) lists.push_back(entry->first);
            entry->second = lists.size();
        }
        return entry->second;
    }

    std::vector<const NameList*> lists;
    std::unordered_map<const NameList*, std::size_t> places{{nullptr, 0}};
};

double mean_of_defined(std::span<const double> values) {
    double sum = 0;
    std::size_t count = 0;
    for (const double value : values) {
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
    }
    return count > 0 ? sum / static_cast<double>(count) : std::numeric_limits<double>::quiet_NaN();
}

NameList metrics_of(std::span<const ScenarioResult> scenarios) {
    DistinctLists distinct;
    for (const ScenarioResult& scenario : scenarios)
        for (const Replication& run : scenario.replications) distinct.add(run);
    return united(distinct.lists);
}

}  // namespace

struct Columns::Index {
    explicit Index(std::vector<const NameList*> its_lists) : lists(std::move(its_lists)) {
        for (const NameList* list : lists) positions.emplace_back(*list);
        if (lists.size() != 1 || positions.front().has_repeats()) all = united(lists);
    }

    std::vector<const NameList*> lists;
    /// An index for each of `lists`.
    std::vector<NameIndex> positions;
    /// The union of the lists. It is not made if there is a single list without repeated names.
    std::optional<NameList> all;
};

Columns::Columns(const ScenarioResult& scenario, const Columns* neighbour) : scenario_(scenario) {
    DistinctLists distinct;
    list_of_.reserve(scenario.replications.size());
    for (const Replication& run : scenario.replications) list_of_.push_back(distinct.add(run));
    index_ = neighbour != nullptr && std::ranges::equal(distinct.lists, neighbour->index_->lists, is_same_list)
                 ? neighbour->index_
                 : std::make_shared<const Index>(std::move(distinct.lists));
}

const std::vector<MetricName>& Columns::metrics() const { return index_->all ? *index_->all : *index_->lists.front(); }

bool Columns::has(std::string_view metric) const { return find(metric) != nullptr; }

const MetricName* Columns::find(std::string_view metric) const {
    for (const NameIndex& list : index_->positions)
        if (const std::uint32_t position = list.position_of(metric); position != NameIndex::nowhere)
            return &list.names()[position];
    return nullptr;
}

std::vector<double> Columns::operator[](std::string_view metric) const {
    std::vector<std::uint32_t> positions(index_->lists.size() + 1, NameIndex::nowhere);
    bool is_total = false;
    for (std::size_t list = 0; list < index_->lists.size(); ++list)
        if ((positions[list + 1] = index_->positions[list].position_of(metric)) != NameIndex::nowhere)
            is_total = (*index_->lists[list])[positions[list + 1]].role == Metric::Role::total;
    std::vector<double> values(list_of_.size(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const std::vector<double>& run = scenario_.replications[i].values; positions[list_of_[i]] < run.size())
            values[i] = run[positions[list_of_[i]]];
        else if (is_total && !run.empty())
            values[i] = 0;
    }
    return values;
}

std::vector<std::pair<std::string_view, std::vector<Bin>>> Columns::histograms() const {
    std::vector<std::pair<std::string_view, std::vector<Bin>>> all;
    for (const MetricName& metric : metrics()) {
        if (metric.role != Metric::Role::bin) continue;
        auto own = std::ranges::find(all, metric.element(), [](const auto& one) { return one.first; });
        if (own == all.end()) own = all.insert(own, {metric.element(), {}});
        Bin bin{own->second.empty() ? -Range::unbounded : own->second.back().high,
                metric.row() == "inf" ? Range::unbounded : parse_number(metric.row()), 0};
        for (const double weight : (*this)[metric.name]) bin.weight += std::isnan(weight) ? 0 : weight;
        own->second.push_back(bin);
    }
    return all;
}

std::vector<std::pair<std::uint64_t, double>> Columns::by_sample(std::string_view metric) const {
    const std::vector<double> values = (*this)[metric];
    const auto sample_of = [&](std::size_t i) { return (scenario_.replications[i].number - 1) / scenario_.runs_each; };
    std::vector<std::pair<std::uint64_t, double>> means;
    for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end) {
        for (++end; end < values.size() && sample_of(end) == sample_of(begin);) ++end;
        means.emplace_back(sample_of(begin), mean_of_defined(std::span{values}.subspan(begin, end - begin)));
    }
    return means;
}

std::vector<double> Columns::independent_values(std::string_view metric) const {
    if (scenario_.runs_each == 1) return (*this)[metric];
    std::vector<double> values;
    for (const auto& [sample, mean] : by_sample(metric)) values.push_back(mean);
    return values;
}

double Columns::mean(std::string_view metric) const { return mean_of_defined(independent_values(metric)); }

Estimate Columns::estimate(std::string_view metric, double confidence, bool batches) const {
    return (batches ? estimate_from_batches : estimate_mean)(independent_values(metric), confidence);
}

Estimate Columns::minus(const Columns& baseline, std::string_view metric, double confidence, bool batches) const {
    if (batches) return difference_from_batches((*this)[metric], baseline[metric], confidence);
    const auto theirs = baseline.by_sample(metric);
    auto partner = theirs.begin();
    std::vector<double> differences;
    for (const auto& [sample, value] : by_sample(metric)) {
        while (partner != theirs.end() && partner->first < sample) ++partner;
        if (partner != theirs.end() && partner->first == sample) differences.push_back(value - partner->second);
    }
    return estimate_mean(differences, confidence);
}

std::vector<Columns> columns_of(const std::vector<ScenarioResult>& scenarios) {
    std::vector<Columns> columns;
    columns.reserve(scenarios.size());
    for (const ScenarioResult& scenario : scenarios)
        columns.emplace_back(scenario, columns.empty() ? nullptr : &columns.back());
    return columns;
}

}  // namespace detail

std::vector<MetricName> ScenarioResult::metrics() const { return detail::metrics_of({this, 1}); }

std::vector<MetricName> StudyResult::metrics() const { return detail::metrics_of(scenarios); }

}  // namespace pucksim
