#include "traffic.hpp"

#include <algorithm>

namespace pucksim::detail {

void Traffic::start() {
    using enum Metric::Role;
    has_started_ = true;
    for (const Element* element : simulation_.elements()) {
        if (!focus_.has(*element)) continue;
        for (const Metric& metric : element->summary().metrics) {
            const bool is_stock = metric.role == contents || metric.role == in_use;
            if (!is_stock && metric.role != capacity && metric.role != waiting) continue;
            FlowNode* node = nodes_.of(*element);
            if (node == nullptr) break;
            if (metric.role == capacity) node->largest_capacity = node->capacity = metric.value;
            if (is_stock) node->change_use(clock(), metric.value - node->in_use);
        }
    }
}

const FlowNode* Traffic::follow(const ElementEvent& event) {
    using Kind = ElementEvent::Kind;
    if (event.kind == Kind::set || event.kind >= Kind::start) return nullptr;  // These move no puck and no unit.
    if (event.is_of_driver) return nullptr;  // The flow shows a fleet's loads, and the map its vehicles.
    // `start` reads the capacities and the contents. Until then, the model may yet hide or group the element.
    if (!has_started_ && event.kind <= Kind::capacity) return nullptr;
    FlowNode* node = nodes_.of(*event.element);
    if (node == nullptr) return nullptr;
    if (event.kind < Kind::capacity)
        follow_stay(*node, event);
    else if (event.kind <= Kind::available)
        node->change_availability(event);
    else if (event.kind <= Kind::work)
        follow_hold_up(*node, event);
    else
        node->change_use(clock(), event.kind == Kind::insert ? 1 : -1);
    return node;
}

Traffic::Journey* Traffic::journey_of(Puck puck) {
    const auto known = journeys_.find(puck.id());
    return known != journeys_.end() ? &known->second : nullptr;
}

void Traffic::follow_stay(FlowNode& node, const ElementEvent& event) {
    using enum ElementEvent::Kind;
    kind_ = event.kind;
    has_changed_hold_ = false;
    node_ = &node;
    journey_ = journey_of(event.puck);
    node.box->is_visited = true;
    StayTracker::follow(event, clock());
    // Any puck may change the contents of a stock, so those are not the sum of what the stays hold.
    if (kind_ == enter || kind_ == put || kind_ == join) node.change_use(clock(), event.amount);
    if (kind_ == leave || kind_ == get) node.change_use(clock(), -event.amount);
    if (kind_ == hand_over) follow_hold_up(node, event);
    if (journey_ == nullptr) return;

    // A puck that is handed units, or takes from a stock that it did not enter, comes to the element with no wait.
    const bool may_be_newcomer = kind_ == hand_over || (kind_ == leave && !has_changed_hold_);
    if (may_be_newcomer && journey_->last_node != &node) travel(*journey_, node);
    if (journey_->last_node == &node && (kind_ == release || kind_ == leave || kind_ == put)) journey_->lingers = false;
    if (!journey_->lingers || journey_->last_node == &node) journey_->since = clock();
}

FlowNode* Traffic::on_arrival(const TrackedStay& stay) {
    if (stay.has_queued) {
        node_->has_queued = true;
        node_->each_history([&](LevelHistory& history) { history.change_length(stay.line, clock(), 1); });
    }
    if (journey_ != nullptr) {
        const bool is_inside = std::exchange(journey_->was_let_in, false) && journey_->last_node == node_;
        if (!is_inside) travel(*journey_, *node_);
    }
    return node_;
}

void Traffic::on_end_of_wait(const NotedStay& stay) {
    if (stay.is_counted) return;
    FlowNode& node = *stay.note;
    node.each_history([&](LevelHistory& history) {
        if (stay.has_queued) history.change_length(stay.line, clock(), -1);
        if (stay.is_served()) history.add_wait(stay.line, stay.served - stay.arrived, 1);
    });
    if (!stay.is_served()) return;
    node.has_served = node.has_served || stay.line == LineKind::main;
    if (journey_ == nullptr) return;
    // A puck that stood in several lines is now at the element that served it.
    journey_->last_node = &node;
    (stay.line == LineKind::entry ? journey_->was_let_in : journey_->lingers) = true;
}

void Traffic::on_hold(const NotedStay& stay, double more_units) {
    FlowNode& node = *stay.note;
    has_changed_hold_ = true;
    if (stay.is_counted) {
        node.only_counts = node.has_queued = true;
        node.each_history([&](LevelHistory& history) {
            history.change_length(stay.line, clock(), more_units);
            if (more_units < 0) history.add_wait(stay.line, clock() - stay.arrived, -more_units);
        });
        return;
    }
    const bool is_watched = node.use_watch && node.use_watch->is_watching();
    if (!is_watched && !stay.is_in_stock && kind_ != ElementEvent::Kind::join && kind_ != ElementEvent::Kind::leave)
        node.change_use(clock(), more_units);
    if (journey_ != nullptr && journey_->last_node == &node) journey_->lingers = false;
}

void Traffic::follow_hold_up(const FlowNode& node, const ElementEvent& event) {
    using Kind = ElementEvent::Kind;
    using Role = FlowVisit::Role;
    const auto begin = [&](Role role) {
        if (Journey* journey = journey_of(event.puck))
            journey->hold_ups.push_back({clock().ticks(), node.number, role});
    };
    const auto end = [&](Puck puck, Role role) {
        Journey* journey = journey_of(puck);
        const auto is_it = [&](const FlowVisit& visit) { return visit.node == node.number && visit.role == role; };
        return journey != nullptr && std::erase_if(journey->hold_ups, is_it) > 0;
    };
    if (event.kind == Kind::set_up) begin(Role::setting_up);
    if (event.kind == Kind::block || (event.kind == Kind::hand_over && end(event.from, Role::blocked)))
        begin(Role::blocked);
    if (event.kind == Kind::work && !end(event.puck, Role::blocked)) end(event.puck, Role::setting_up);
}

void Traffic::travel(Journey& journey, FlowNode& to) {
    if (journey.last_node == nullptr) journey.last_node = &nodes_.origin_of(journey.puck);
    FlowNode& from = *journey.last_node;
    ++from.box->moves_to[to.box->number];
    if (!std::exchange(journey.lingers, false) && journey.since < clock() && keeps_move(journey, to))
        moves_.push_back({journey.puck.id(), from.number, to.number, double{journey.since}, double{clock()}});
    journey.last_node = &to;
    journey.since = clock();
}

bool Traffic::keeps_move(const Journey& journey, const FlowNode& to) const {
    return journey.since < keeps_moves_before_ &&
           ((journey.last_node->is_followed && to.is_followed) || focus_.has(journey.puck));
}

void Traffic::finish(Puck puck) {
    journey_ = nullptr;
    forget(puck);
    auto journey = journeys_.extract(puck.id());
    if (journey && journey.mapped().last_node != nullptr) travel(journey.mapped(), nodes_.exit());
}

void Traffic::reset_statistics() {
    statistics_from_ = clock();
    nodes_.reset_waits();
}

std::vector<Puck> Traffic::pucks() const {
    std::vector<Puck> pucks = simulation_.pucks();
    // A Queue counts a puck that has finished for as long as another puck has its ticket.
    each_waiting([&](const NotedStay& stay) {
        if (stay.puck.finished()) pucks.push_back(stay.puck);
    });
    std::ranges::sort(pucks, {}, &Puck::id);
    pucks.erase(std::unique(pucks.begin(), pucks.end()), pucks.end());
    return pucks;
}

std::vector<FlowVisit> Traffic::visits_of(Puck puck) const {
    using enum FlowVisit::Role;
    std::vector<FlowVisit> visits;
    const auto journey = journeys_.find(puck.id());
    const bool is_alive = journey != journeys_.end();
    each_stay_of(puck, [&](const NotedStay& stay) {
        const std::size_t node = stay.note->number;
        if (stay.is_counted)
            visits.push_back({stay.arrived.ticks(), node, waiting, stay.line, stay.amount_held, 0, true});
        else if (!stay.is_served())
            visits.push_back({stay.arrived.ticks(), node, waiting, stay.line, stay.amount, stay.unit});
        else if (is_alive && stay.is_evicted())
            visits.push_back({stay.evicted.ticks(), node, preempted, stay.line, stay.amount_held, stay.unit});
        else if (is_alive)
            visits.push_back({stay.held_since.ticks(), node, served, stay.line, stay.amount_held, stay.unit, false,
                              stay.is_sharing || stay.note->kind == "fleet" || stay.note->kind == "conveyor"});
    });
    if (is_alive) {
        const Journey& own = journey->second;
        if (own.lingers) visits.push_back({own.since.ticks(), own.last_node->number, served, LineKind::main, 0});
        visits.insert(visits.end(), own.hold_ups.begin(), own.hold_ups.end());
    }
    std::sort(visits.begin(), visits.end());
    return visits;
}

void Traffic::write(Json& replay) {
    std::vector<const NotedStay*> waits;
    each_waiting([&](const NotedStay& stay) { waits.push_back(&stay); });
    std::ranges::sort(waits, {}, &TrackedStay::number);
    for (const NotedStay* wait : waits)
        wait->note->each_history(
            [&](LevelHistory& history) { history.add_still_waiting(wait->puck, clock() - wait->arrived); });
    nodes_.write(simulation_, clock(), replay);

    // The run ended before these pucks came to another element.
    for (const auto& [id, journey] : journeys_)
        if (journey.last_node != nullptr && keeps_move(journey, *journey.last_node))
            moves_.push_back({id, journey.last_node->number, -1, double{journey.since}, nullptr});
    replay["moves"] = std::move(moves_);
    replay["warmup"] = double{statistics_from_};
}

}  // namespace pucksim::detail
