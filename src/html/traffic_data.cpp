#include <algorithm>

#include "traffic.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_slices_in_all = 40'000;
constexpr std::size_t most_paths = 600;
constexpr std::size_t most_waiters_named = 4;

Json waits_data(const Statistics& waits) {
    Json bins = Json::array();
    Json quantiles = Json::array();
    if (waits.count() > 0) {
        for (const Bin& bin : waits.histogram()) bins.push_back({bin.low, bin.high, bin.weight});
        for (const int percent : {50, 75, 90, 95, 99}) quantiles.push_back({percent, waits.quantile(percent / 100.0)});
    }
    return {{"count", waits.count()},
            {"zeros", waits.zeros()},
            {"max", waits.max()},
            {"bins", bins},
            {"quantiles", quantiles}};
}

}  // namespace

Json Traffic::still_waiting(std::size_t at) const {
    std::vector<std::tuple<Time, std::uint64_t, const Journey*>> waiters;
    if (nodes_[at].queue.value() > 0)
        for (const auto& [id, journey] : journeys_)
            for (const Visit& visit : journey.visits)
                if (visit.node == at && visit.role == Role::waiting) waiters.emplace_back(visit.since, id, &journey);
    std::sort(waiters.begin(), waiters.end());
    Json oldest = Json::array();
    for (const auto& [since, id, journey] : waiters)
        if (oldest.size() < most_waiters_named)
            oldest.push_back({{"puck", journey->puck.label()}, {"waited", double{clock() - since}}});
    return {{"count", waiters.size()}, {"oldest", oldest}};
}

void Traffic::write(Json& replay) {
    // The results number the names that repeat.
    std::map<std::size_t, std::string> reported_names;
    const std::vector<Summary> summaries = simulation_.summaries();
    auto summary = summaries.begin();
    for (const Element* element : simulation_.elements()) {
        if (element->summary().metrics.empty() || summary == summaries.end()) continue;
        if (const auto known = node_numbers_.find(element);
            known != node_numbers_.end() && nodes_[known->second].name == element->name())
            reported_names[known->second] = summary->name;
        ++summary;
    }

    const std::size_t slices = most_slices_in_all / std::max<std::size_t>(1, nodes_.size());
    Json& nodes = replay["nodes"] = Json::array();
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        Node& node = nodes_[at];
        nodes.push_back({{"name", reported_names.try_emplace(at, node.name).first->second},
                         {"kind", node.kind},
                         {"visited", node.visited},
                         {"stillWaiting", still_waiting(at)},
                         {"queue", (node.is_joined ? node.use : node.queue).finish(clock(), slices)},
                         {"use", node.use.finish(clock(), slices)},
                         {"waits", waits_data(node.waits)}});
    }

    std::vector<std::array<std::uint64_t, 3>> paths;
    for (const auto& [ends, count] : paths_) paths.push_back({ends.first, ends.second, count});
    std::stable_sort(paths.begin(), paths.end(), [](const auto& a, const auto& b) { return a[2] > b[2]; });
    replay["simplified"] = left_out_nodes_ || paths.size() > most_paths;
    paths.resize(std::min(paths.size(), most_paths));
    replay["paths"] = paths;

    Json& stays = replay["stays"] = Json::array();
    for (const Stay& stay : stays_)
        stays.push_back({stay.node, stay.puck, stay.role, stay.amount, stay.from, stay.to ? Json(*stay.to) : Json(-1)});
    replay["changes"] = std::move(changes_);
    replay["warmup"] = double{statistics_from_};
}

}  // namespace pucksim::detail
