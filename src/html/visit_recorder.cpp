#include "visit_recorder.hpp"

#include <algorithm>
#include <cmath>

namespace pucksim::detail {

void VisitRecorder::note_event(const ElementEvent& event, const FlowNode& node) {
    if (node.is_followed) changed_nodes_.insert(node.number);
    const auto note = [&](Puck puck) {
        if (node.is_followed || focus_.has(puck) || shows(puck)) changed_pucks_.push_back(puck);
    };
    if (event.kind == ElementEvent::Kind::hand_over) note(event.from);
    note(event.puck);
}

void VisitRecorder::record(std::size_t frame) {
    if (frame == 0) record_first_frame();
    for (const Puck puck : std::exchange(changed_pucks_, {})) record_visits(puck, frame);
    for (const FlowNode& node : traffic_.nodes())
        if (node.use_watch && node.use_watch->take_news() && node.is_followed) changed_nodes_.insert(node.number);
    for (const std::size_t node : std::exchange(changed_nodes_, {})) record_state(traffic_.nodes()[node], frame);
}

/// The page draws a line in the order of its stays, so these are recorded oldest first, each with its true start.
void VisitRecorder::record_first_frame() {
    std::vector<std::pair<FlowVisit, Puck>> all;
    for (const Puck puck : traffic_.pucks())
        for (const FlowVisit& visit : visits_to_show(puck)) all.emplace_back(visit, puck);
    std::ranges::stable_sort(all, {}, [](const auto& one) { return one.first.since; });
    for (const auto& [visit, puck] : all) begin_visit(puck, visit, 0);
    for (const FlowNode& node : traffic_.nodes()) changed_nodes_.insert(node.number);
}

std::vector<FlowVisit> VisitRecorder::visits_to_show(Puck puck) const {
    std::vector<FlowVisit> visits = traffic_.visits_of(puck);
    if (!visits.empty() && !focus_.has(puck))
        std::erase_if(visits, [&](const FlowVisit& visit) { return !traffic_.nodes()[visit.node].is_followed; });
    return visits;
}

void VisitRecorder::record_visits(Puck puck, std::size_t frame) {
    auto& shown = shown_[puck.id()].visits;
    auto earlier = std::exchange(shown, {});
    for (const FlowVisit& visit : visits_to_show(puck)) {
        if (auto unchanged = earlier.extract(visit))
            shown.insert(std::move(unchanged));
        else
            begin_visit(puck, visit, frame);
    }
    for (const auto& [visit, position] : earlier) {
        count(visit, -1);
        if (position) stays_[*position][6] = frame;
    }
    if (shown.empty()) shown_.erase(puck.id());
}

void VisitRecorder::begin_visit(Puck puck, const FlowVisit& visit, std::size_t frame) {
    Shown& shown = shown_[puck.id()];
    shown.puck = puck;
    const bool has_room = !is_full();
    shown.visits.emplace(visit, has_room ? std::optional{stays_.size()} : std::nullopt);
    count(visit, 1);
    if (!has_room) return;
    stays_.push_back({visit.node, puck.id(), visit.role, visit.amount, visit.unit, frame, -1});
    if (frame == 0) stays_.back().push_back(double{Time::from_ticks(visit.since)});
}

void VisitRecorder::count(const FlowVisit& visit, double sign) {
    Counts& counts = counts_[visit.node];
    counts.by_role[static_cast<std::size_t>(visit.role)] += visit.is_counted ? sign * visit.amount : sign;
    if (visit.role == FlowVisit::Role::waiting && visit.line == LineKind::entry) counts.outside += sign;
    changed_nodes_.insert(visit.node);
}

/// Adds what page/types.d.ts calls a Change.
void VisitRecorder::record_state(const FlowNode& node, std::size_t frame) {
    if (!node.is_followed) return;
    const Counts& counts = counts_[node.number];
    Json change{node.number, frame, node.capacity, node.units_down(), node.in_use};
    for (const double count : counts.by_role) change.push_back(std::llround(count));
    change.push_back(std::llround(counts.outside));
    for (const int unit : node.broken_units) change.push_back(unit);
    changes_.push_back(std::move(change));
}

bool VisitRecorder::is(Puck puck, FlowVisit::Role role) const {
    const auto shown = shown_.find(puck.id());
    return shown != shown_.end() &&
           std::ranges::any_of(shown->second.visits, [&](const auto& visit) { return visit.first.role == role; });
}

bool VisitRecorder::is_carried(Puck puck) const {
    const auto shown = shown_.find(puck.id());
    return shown != shown_.end() &&
           std::ranges::any_of(shown->second.visits, [](const auto& visit) { return visit.first.is_carried; });
}

std::vector<Puck> VisitRecorder::visitors() const {
    std::vector<Puck> pucks;
    for (const auto& [id, shown] : shown_)
        if (!shown.puck.finished()) pucks.push_back(shown.puck);
    return pucks;
}

void VisitRecorder::write(Json& replay) {
    replay["stays"] = std::move(stays_);
    replay["changes"] = std::move(changes_);
}

}  // namespace pucksim::detail
