#include <pucksim/experiment/diagnostics.hpp>

#include <cmath>
#include <map>

#include "execute.hpp"

namespace pucksim {
namespace {

using detail::Finished;
using detail::Task;

/// A relative tolerance, since sums that are taken in another order differ in their last digits.
double change_between(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    const double change = std::abs(a - b);
    if (std::isnan(change)) return Range::unbounded;
    return change > 1e-9 * std::max(std::abs(a), std::abs(b)) + 1e-12 ? change : 0;
}

}  // namespace

std::vector<TieDependence> check_ties(const Model& model, const StudyResult& result) {
    const detail::Plan plan{model, result.study};
    if (result.batches || result.model != model.name() || result.scenarios.size() != plan.scenarios.size())
        throw StudyError("check_ties needs what run_study gave for this model");
    std::vector<Task> tasks;
    for (std::size_t i = 0; i < result.scenarios.size(); ++i) {
        const std::vector<Replication>& runs = result.scenarios[i].replications;
        for (std::size_t k = 0; !runs.empty() && k < std::max<std::size_t>(runs.size(), 20); ++k)
            if (const Replication& run = runs[k % runs.size()]; !run.failed()) tasks.push_back({i, run.number, k + 1});
    }

    std::map<std::pair<std::size_t, std::string>, TieDependence> found;
    const auto compare = [&](const Finished& run, const std::string& metric, double value, double shuffled) {
        if (change_between(value, shuffled) == 0) return;
        const TieDependence candidate{plan.scenarios[run.scenario].name, metric, run.replication.number, value,
                                      shuffled};
        // The whole tuple is compared, so that the order in which the threads finish decides nothing.
        const auto weight = [](const TieDependence& of) {
            return std::tuple{change_between(of.value, of.shuffled_value), ~of.replication, of.shuffled_value};
        };
        TieDependence& kept = found.try_emplace({run.scenario, metric}, candidate).first->second;
        if (weight(candidate) > weight(kept)) kept = candidate;
    };
    detail::execute(plan, tasks, {}, [&](const std::vector<Finished>& runs) {
        for (const Finished& run : runs) {
            const std::vector<Replication>& originals = result.scenarios[run.scenario].replications;
            const Replication& original =
                *std::partition_point(originals.begin(), originals.end(),
                                      [&](const Replication& other) { return other.number < run.replication.number; });
            if (run.replication.failed()) {
                compare(run, "failed", 0, 1);
                continue;
            }
            const bool same_metrics = *original.metrics == *run.replication.metrics;
            for (std::size_t i = 0; i < original.values.size(); ++i) {
                const std::string& metric = (*original.metrics)[i].name;
                compare(run, metric, original.values[i],
                        same_metrics ? run.replication.values[i] : run.replication[metric]);
            }
        }
    });
    std::vector<TieDependence> dependences;
    dependences.reserve(found.size());
    for (auto& [key, dependence] : found) dependences.push_back(std::move(dependence));
    return dependences;
}

}  // namespace pucksim
