#include <algorithm>
#include <limits>
#include <unordered_map>

#include <pucksim/experiment/results.hpp>
#include <pucksim/stats/batch_means.hpp>

namespace pucksim::detail {

struct Columns::Index {
    std::vector<MetricName> metrics;
    std::vector<const std::vector<MetricName>*> lists;
    /// For each list.
    std::vector<std::unordered_map<std::string_view, std::size_t>> positions{};
};

Columns::Columns(const ScenarioResult& scenario, const Columns* neighbour) : scenario_(scenario) {
    // Each thread, and each message from a rank, has its own copy of what is usually one list.
    const auto same = [](const std::vector<MetricName>* a, const std::vector<MetricName>* b) {
        return a == b || *a == *b;
    };
    std::vector<const std::vector<MetricName>*> lists;
    std::unordered_map<const void*, std::size_t> seen{{nullptr, 0}};
    for (const Replication& replication : scenario.replications) {
        const std::vector<MetricName>* names = replication.metrics.get();
        const auto [entry, is_new] = seen.try_emplace(names);
        if (is_new) {
            if (lists.empty() || !same(names, lists.back())) lists.push_back(names);
            entry->second = lists.size();
        }
        list_of_.push_back(entry->second);
    }
    if (neighbour != nullptr && std::equal(lists.begin(), lists.end(), neighbour->index_->lists.begin(),
                                           neighbour->index_->lists.end(), same)) {
        index_ = neighbour->index_;
        return;
    }
    Index index{scenario.metrics(), std::move(lists)};
    for (const std::vector<MetricName>* names : index.lists) {
        auto& positions = index.positions.emplace_back();
        for (std::size_t i = 0; i < names->size(); ++i) positions.emplace((*names)[i].name, i);
    }
    index_ = std::make_shared<const Index>(std::move(index));
}

const std::vector<MetricName>& Columns::metrics() const { return index_->metrics; }

bool Columns::has(std::string_view metric) const {
    return std::any_of(index_->positions.begin(), index_->positions.end(),
                       [&](const auto& list) { return list.contains(metric); });
}

std::vector<double> Columns::operator[](std::string_view metric) const {
    std::vector<std::size_t> positions(index_->lists.size() + 1, std::numeric_limits<std::size_t>::max());
    for (std::size_t list = 0; list < index_->lists.size(); ++list)
        if (const auto found = index_->positions[list].find(metric); found != index_->positions[list].end())
            positions[list + 1] = found->second;
    std::vector<double> values(list_of_.size(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < values.size(); ++i)
        if (const std::vector<double>& run = scenario_.replications[i].values; positions[list_of_[i]] < run.size())
            values[i] = run[positions[list_of_[i]]];
    return values;
}

Estimate Columns::estimate(std::string_view metric, double confidence, bool batches) const {
    return (batches ? estimate_from_batches : estimate_mean)((*this)[metric], confidence);
}

Estimate Columns::minus(const Columns& baseline, std::string_view metric, double confidence, bool batches) const {
    const std::vector<double> ours = (*this)[metric];
    const std::vector<double> theirs = baseline[metric];
    if (batches) return difference_from_batches(ours, theirs, confidence);
    std::vector<double> differences;
    for (std::size_t i = 0, partner = 0; i < ours.size(); ++i) {
        const std::uint64_t number = scenario_.replications[i].number;
        while (partner < theirs.size() && baseline.scenario_.replications[partner].number < number) ++partner;
        if (partner < theirs.size() && baseline.scenario_.replications[partner].number == number)
            differences.push_back(ours[i] - theirs[partner]);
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

}  // namespace pucksim::detail
