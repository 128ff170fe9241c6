#include <pucksim/report/figure_tables.hpp>

#include <cmath>
#include <list>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace pucksim::detail {
namespace {

/// Merges several lists of texts into one, whose order agrees with the order of each list.
class MergedOrder {
public:
    void begin_list() { next_ = texts_.begin(); }
    void add(std::string_view text) {
        const auto [place, is_new] = places_.try_emplace(text);
        if (is_new) place->second = texts_.insert(next_, text);
        next_ = std::next(place->second);
    }
    std::vector<std::string> texts() const { return {texts_.begin(), texts_.end()}; }

private:
    std::list<std::string_view> texts_;
    std::list<std::string_view>::iterator next_ = texts_.begin();
    std::unordered_map<std::string_view, std::list<std::string_view>::iterator> places_;
};

struct GrowingTable {
    std::size_t place = 0;
    const void* latest_list = nullptr;
    MergedOrder rows;
    MergedOrder figures;
};

}  // namespace

std::vector<FigureTable> figure_tables(std::span<const Columns> scenarios, const std::vector<std::string>* metrics) {
    std::unordered_set<std::string_view> wanted;
    if (metrics != nullptr) wanted.insert(metrics->begin(), metrics->end());
    std::map<std::string_view, GrowingTable> growing;
    std::unordered_set<const void*> seen{nullptr};
    for (const Columns& scenario : scenarios) {
        for (const Replication& run : scenario.scenario().replications) {
            if (!seen.insert(run.metrics.get()).second) continue;
            for (const MetricName& metric : *run.metrics) {
                if (metric.row_size == 0 || metric.role == Metric::Role::bin) continue;
                if (metrics != nullptr ? !wanted.contains(metric.name) : metric.hidden) continue;
                const auto [entry, is_new] = growing.try_emplace(metric.element());
                GrowingTable& table = entry->second;
                if (is_new) table.place = growing.size() - 1;
                if (std::exchange(table.latest_list, run.metrics.get()) != run.metrics.get()) {
                    table.rows.begin_list();
                    table.figures.begin_list();
                }
                table.rows.add(metric.row());
                table.figures.add(metric.figure());
            }
        }
    }
    std::vector<FigureTable> tables(growing.size());
    for (const auto& [name, table] : growing)
        tables[table.place] = {std::string{name}, table.rows.texts(), table.figures.texts()};
    return tables;
}

std::string_view verdict_on(const Estimate& estimate, const OutputOptions& output) {
    if (!output.at_least && !output.at_most) return {};
    if (estimate.count == 1) return "undecided";
    const double margin = estimate.half_width;
    const double least = output.at_least.value_or(-Range::unbounded);
    const double most = output.at_most.value_or(Range::unbounded);
    if (estimate.mean - margin >= least && estimate.mean + margin <= most) return "met";
    return estimate.mean + margin < least || estimate.mean - margin > most ? "missed" : "undecided";
}

}  // namespace pucksim::detail
