#include <algorithm>
#include <cmath>

#include "traffic.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_slices_in_all = 80'000;
constexpr std::size_t most_paths = 600;
constexpr int most_waiters_named = 4;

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

void Traffic::film(std::optional<std::size_t> frame) {
    if (frame_ && frame) film_changes();
    if (frame_ && !frame) window_end_ = clock();
    frame_ = frame;
    if (frame != 0) return;
    for (std::size_t at = 0; at < nodes_.size(); ++at) note_change(at);
    for (Visits::value_type* visit : oldest_first()) {
        film_stay(*visit);
        if (visit->second.stay != nullptr) visit->second.stay->push_back(double{visit->second.since});
    }
}

void Traffic::film_stay(Visits::value_type& visit) {
    const auto& [puck, role, at] = visit.first;
    Visit& own = visit.second;
    own.stay = nullptr;
    if (!frame_ || is_out_of_film() || role == Role::moved_on) return;
    own.stay = &stays_.emplace_back(
        Json::array({at, puck, role == Role::counted ? Role::waiting : role, own.amount, own.unit, *frame_, -1}));
}

void Traffic::film_changes() {
    for (const std::size_t at : std::exchange(changed_, {})) {
        const Node& node = nodes_[at];
        double down = node.broken;
        for (const int unit : node.broken_units) down += unit <= node.capacity ? 1 : 0;
        if (node.closed || (node.capacity > 0 && down > node.capacity)) down = node.capacity;
        const auto number = [&](Role role) { return std::llround(node.visitors[static_cast<std::size_t>(role)]); };
        const auto entry = node.lines.find(LineKind::entry);
        Json change{at,
                    *frame_,
                    node.capacity,
                    down,
                    node.use.value(),
                    number(Role::served),
                    number(Role::waiting) + number(Role::counted),
                    number(Role::preempted),
                    number(Role::setting_up),
                    number(Role::blocked),
                    entry != node.lines.end() ? std::llround(entry->second.length.value()) : 0};
        for (const int unit : node.broken_units) change.push_back(unit);
        changes_.push_back(std::move(change));
    }
}

std::vector<Traffic::Visits::value_type*> Traffic::oldest_first() {
    std::vector<Visits::value_type*> all;
    for (Visits::value_type& visit : visits_) all.push_back(&visit);
    std::stable_sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->second.since < b->second.since; });
    return all;
}

void Traffic::write(Json& replay) {
    // The results number the names that repeat.
    std::map<std::size_t, std::string> reported_names;
    const std::vector<Summary> summaries = simulation_.summaries();
    auto summary = summaries.begin();
    for (const Element* element : simulation_.elements()) {
        if (summary == summaries.end() || reported_names.size() == node_numbers_.size()) break;
        if (element->summary().metrics.empty()) continue;
        if (const auto known = node_numbers_.find(element);
            known != node_numbers_.end() && nodes_[known->second].name == element->name())
            reported_names[known->second] = summary->name;
        ++summary;
    }

    std::size_t series = 1;
    for (const Node& node : nodes_) series += 1 + node.lines.size();
    const std::size_t slices = most_slices_in_all / series;
    Json& nodes = replay["nodes"] = Json::array();
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        Node& node = nodes_[at];
        Json lines = Json::array();
        for (auto& [kind, line] : node.lines)
            lines.push_back({{"prefix", prefix_of(kind)},
                             {"length", line.length.finish(clock(), slices)},
                             {"waits", waits_data(line.waits)}});
        nodes.push_back({{"name", reported_names.try_emplace(at, node.name).first->second},
                         {"kind", node.kind},
                         {"group", node.group},
                         {"largestCapacity", node.largest_capacity},
                         {"visited", node.visited},
                         {"onlyCounts", node.only_counts},
                         {"stillWaiting", {{"count", 0}, {"oldest", Json::array()}}},
                         {"use", node.use.finish(clock(), slices)},
                         {"lines", lines}});
    }
    for (const Visits::value_type* visit : oldest_first()) {
        const auto& [id, role, at] = visit->first;
        if (role != Role::waiting && role != Role::counted) continue;
        Json& waiting = nodes[at]["stillWaiting"];
        if (waiting["count"].get_ref<Json::number_integer_t&>()++ < most_waiters_named)
            waiting["oldest"].push_back(
                {{"puck", visit->second.puck.label()}, {"waited", double{clock() - visit->second.since}}});
    }

    std::vector<std::array<std::uint64_t, 3>> paths;
    for (const auto& [ends, count] : paths_) paths.push_back({ends.first, ends.second, count});
    std::stable_sort(paths.begin(), paths.end(), [](const auto& a, const auto& b) { return a[2] > b[2]; });
    replay["simplified"] = left_out_nodes_ || paths.size() > most_paths;
    paths.resize(std::min(paths.size(), most_paths));
    replay["paths"] = paths;

    // Where these were going will never be known.
    for (const auto& [puck, journey] : journeys_)
        if (is_in_window(journey)) moves_.push_back({puck, journey.last_node, -1, double{journey.since}, nullptr});
    replay["moves"] = std::move(moves_);
    replay["stays"] = stays_;
    replay["changes"] = std::move(changes_);
    replay["warmup"] = double{statistics_from_};
}

}  // namespace pucksim::detail
