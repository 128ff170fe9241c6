#include "traffic.hpp"

#include <algorithm>

namespace pucksim::detail {
namespace {

using Happened = ElementEvent::Kind;

constexpr std::size_t most_nodes = 200;
constexpr std::size_t most_origins = 8;

}  // namespace

void Traffic::take_stock() {
    using enum Metric::Role;
    for (const Element* element : simulation_.elements()) {
        if (left_out_nodes_ || !focus_.has(*element)) continue;
        for (const Metric& metric : element->summary().metrics) {
            const bool is_stock = metric.role == contents || metric.role == in_use;
            if (!is_stock && metric.role != capacity && metric.role != waiting) continue;
            const std::optional<std::size_t> at = node_of(*element);
            if (!at) break;
            if (metric.role == capacity) nodes_[*at].largest_capacity = nodes_[*at].capacity = metric.value;
            if (metric.role == waiting) nodes_[*at].has_line = true;
            if (is_stock) nodes_[*at].use.set(clock(), metric.value);
        }
    }
}

std::optional<std::size_t> Traffic::node_of(const Element& element) {
    // The name tells it from an earlier element at the same address.
    const auto known = node_numbers_.find(&element);
    if (known != node_numbers_.end() && nodes_[known->second].name == element.name()) return known->second;
    // A fleet tells of its vehicles itself, and not through the resource that keeps their shifts.
    if (!focus_.has(element) || element.kind() == std::string_view{"vehicles"}) return {};
    left_out_nodes_ = nodes_.size() >= most_nodes;
    if (left_out_nodes_) return {};
    nodes_.push_back({element.name(), element.kind(), focus_.box_of(element)});
    return node_numbers_[&element] = nodes_.size() - 1;
}

std::size_t Traffic::terminal(const char* kind, std::string_view name) {
    nodes_.push_back({.name = std::string{name}, .kind = kind, .visited = true});
    return nodes_.size() - 1;
}

Traffic::Journey* Traffic::journey_of(Puck puck) {
    if (const auto known = journeys_.find(puck.id()); known != journeys_.end()) return &known->second;
    if (puck.finished()) return nullptr;
    const std::string_view name =
        origins_.size() < most_origins || origins_.contains(puck.name()) ? puck.name() : "others";
    auto origin = origins_.find(name);
    if (origin == origins_.end()) origin = origins_.emplace(name, terminal("(origin)", name)).first;
    const auto birth = births_.extract(puck.id());
    return &journeys_.emplace(puck.id(), Journey{origin->second, birth ? birth.mapped() : clock()}).first->second;
}

bool Traffic::is(Puck puck, Role role) const {
    const auto visit = visits_.lower_bound({puck.id(), role, 0});
    return visit != visits_.end() && visit->second.puck == puck && std::get<Role>(visit->first) == role;
}

bool Traffic::has(Puck puck) const {
    const auto visit = visits_.lower_bound({puck.id(), Role::served, 0});
    return puck && visit != visits_.end() && visit->second.puck == puck;
}

std::vector<Puck> Traffic::visitors() const {
    std::vector<Puck> pucks;
    for (const auto& [place, visit] : visits_)
        if (visit.puck && !visit.puck.finished() && (pucks.empty() || pucks.back() != visit.puck))
            pucks.push_back(visit.puck);
    return pucks;
}

void Traffic::follow(const ElementEvent& event) {
    if (event.kind == Happened::set || event.kind >= Happened::start) return;  // These move no puck and no unit.
    if (event.is_of_driver) return;                                            // What a fleet has in use is its loads.
    const std::optional<std::size_t> at = node_of(*event.element);
    if (!at) return;
    Node& node = nodes_[*at];
    note_change(*at);
    switch (event.kind) {
        case Happened::capacity:
            node.capacity = event.amount;
            node.largest_capacity = std::max(node.largest_capacity, node.capacity);
            break;
        case Happened::set_up: return begin(Role::setting_up, *at, event, 1);
        case Happened::block: return begin(Role::blocked, *at, event, 1);
        case Happened::work:
            if (!take(Role::blocked, *at, event)) take(Role::setting_up, *at, event);
            break;
        case Happened::insert: return node.use.add(clock(), 1);
        case Happened::remove: return node.use.add(clock(), -1);
        case Happened::available: node.closed = false; break;
        case Happened::unavailable: node.closed = true; break;
        case Happened::fail:
            if (event.unit != 0) return void(node.broken_units.insert(event.unit));
            ++node.outages;
            node.broken += event.amount;
            break;
        case Happened::repair:
            if (event.unit != 0) return void(node.broken_units.erase(event.unit));
            // After a change of shift, a repair may name fewer units than its failure did.
            node.outages = std::max(0, node.outages - 1);
            node.broken = node.outages > 0 ? std::max(0.0, node.broken - event.amount) : 0;
            break;
        default: node.visited = true; move(*at, event);
    }
}

void Traffic::move(std::size_t at, const ElementEvent& event) {
    using enum ElementEvent::Kind;
    Node& node = nodes_[at];
    const Happened kind = event.kind;
    const auto add_use = [&](double sign) { node.use.add(clock(), std::max(-node.use.value(), sign * event.amount)); };
    const auto take_lost = [&](auto& of) { return take(Role::preempted, at, of) || take(Role::moved_on, at, of); };
    node.has_line = node.has_line || kind == queue || kind == pass || kind == serve;
    node.is_released = node.is_released || kind == release || kind == leave;

    if (kind == join && !node.has_line) {
        node.only_counts = true;
        add_use(1);
        arrive(event.puck, at);
        begin(Role::counted, at, event, event.amount);
    } else if (kind == queue || kind == balk) {
        Journey* journey = journey_of(event.puck);
        const auto earlier = journey != nullptr ? std::exchange(journey->service, {}) : std::nullopt;
        if (!earlier || earlier->node != at || earlier->line != LineKind::entry) arrive(event.puck, at);
        if (kind == queue) begin(Role::waiting, at, event, event.amount);
    } else if (kind == give_up || kind == leave_line) {
        if (const auto wait = find(Role::waiting, at, event); wait != visits_.end()) end(wait);
    } else if (kind == serve || kind == pass || kind == get) {
        if (kind == get) add_use(-1);
        if (admit(at, event) && event.line != LineKind::entry) hold(at, event, 0);
    } else if (kind == seize || kind == enter || kind == join || kind == resume) {
        add_use(1);
        kind == resume ? take_lost(event) : admit(at, event);
        hold(at, event, event.amount);
    } else if (kind == put || kind == leave) {
        add_use(kind == put ? 1 : -1);
        if (take(Role::counted, at, event)) return;
        // A puck that has nothing here only calls in, to add to a stock or to take from it.
        const bool has_nothing = find(Role::served, at, event) == visits_.end();
        if (admit(at, event, has_nothing || kind == put) && has_nothing) hold(at, event, 0);
        take(Role::served, at, event);
    } else if (kind == release) {
        // A puck may release units that it has lost, which leaves no more of them free.
        if (take(Role::served, at, event) || !take_lost(event)) add_use(-1);
    } else if (kind == evict) {
        add_use(-1);
        take(Role::served, at, event);
        take(Role::moved_on, at, event);
        if (!event.puck.finished()) begin(Role::preempted, at, event, event.amount);
    } else if (kind == hand_over) {
        ElementEvent giver = event;
        giver.puck = event.from;
        const bool is_lost = !take(Role::served, at, giver) && take_lost(giver);
        if (take(Role::blocked, at, giver)) begin(Role::blocked, at, event, 1);
        if (find(Role::served, at, event) == visits_.end()) arrive(event.puck, at);
        is_lost&& event.puck ? begin(Role::preempted, at, event, event.amount) : hold(at, event, event.amount);
    }
}

/// Ends the puck's wait, or else, if it `calls`, notes one of no length. False if the service had been told already.
bool Traffic::admit(std::size_t at, const ElementEvent& event, bool calls) {
    Journey* journey = journey_of(event.puck);
    if (journey == nullptr) return false;
    const bool by_line = event.kind == Happened::serve || event.kind == Happened::pass;
    const std::optional<HalfTold> earlier = std::exchange(journey->service, {});
    const auto wait = find(Role::waiting, at, event);
    if (wait != visits_.end() || by_line) journey->service = {at, event.line, by_line};
    if (wait != visits_.end()) {
        nodes_[at].lines[wait->second.line].waits.add(clock() - wait->second.since);
        end(wait);
        return true;
    }
    const bool is_told = earlier && earlier->node == at && earlier->by_line != by_line && event.kind != Happened::pass;
    if (is_told) journey->service.reset();
    // One that an entry line has let in has yet to pass the line behind it.
    if (is_told && (earlier->line != LineKind::entry || event.line == LineKind::entry)) return false;
    if (event.kind != Happened::leave) nodes_[at].lines[event.line].waits.add(0);
    if (calls && !is_told) arrive(event.puck, at);
    return true;
}

void Traffic::arrive(Puck puck, std::size_t at) {
    Journey* journey = journey_of(puck);
    if (journey == nullptr) return;
    const auto last = visits_.lower_bound({puck.id(), Role::waiting, 0});
    for (auto visit = visits_.lower_bound({puck.id(), Role::served, 0}); visit != last;) {
        // One that shares another's unit, as in a batch, has nothing to release.
        const Visit& own = visit->second;
        const bool is_over = own.amount == 0 && (own.unit != 0 || !nodes_[std::get<2>(visit->first)].is_released);
        visit = is_over ? end(visit) : std::next(visit);
    }
    travel(puck, *journey, at);
}

void Traffic::travel(Puck puck, Journey& journey, std::size_t to) {
    ++paths_[{journey.last_node, to}];
    if (journey.since < clock() && is_in_window(journey))
        moves_.push_back({puck.id(), journey.last_node, to, double{journey.since}, double{clock()}});
    journey.last_node = to;
    journey.since = clock();
}

/// Adds to what the puck has of the event's unit.
void Traffic::hold(std::size_t at, const ElementEvent& event, double amount) {
    if (journey_of(event.puck) == nullptr) return;
    if (const auto held = find(Role::served, at, event);
        held != visits_.end() && (held->second.unit == event.unit || held->second.amount == 0)) {
        amount += held->second.amount;
        end(held);
    }
    begin(Role::served, at, event, amount);
}

/// Takes the event's amount from the puck's visits, and tells whether it had any.
bool Traffic::take(Role role, std::size_t at, const ElementEvent& event) {
    auto visit = find(role, at, event);
    const bool had_any = visit != visits_.end();
    for (double left = event.amount; visit != visits_.end(); visit = find(role, at, event)) {
        auto [place, rest] = *visit;
        if (role == Role::counted)
            nodes_[at].lines[rest.line].waits.add(clock() - rest.since, std::min(left, rest.amount));
        const auto next = end(visit);
        if ((rest.amount -= left) > 0) begin(next, {place, rest});
        if ((left = -rest.amount) <= 0) break;
    }
    return had_any;
}

/// The oldest visit in the event's line and unit, or else the oldest of all.
Traffic::Visits::iterator Traffic::find(Role role, std::size_t at, const ElementEvent& event) {
    const auto [first, last] = visits_.equal_range({event.puck.id(), role, at});
    const auto fits = [&](auto& visit) { return visit.second.line == event.line && visit.second.unit == event.unit; };
    const auto match = std::find_if(first, last, fits);
    return first == last ? visits_.end() : match == last ? first : match;
}

void Traffic::begin(Visits::iterator before, const Visits::value_type& visit) {
    count(visit, 1);
    film_stay(*visits_.insert(before, visit));
}

void Traffic::count(const Visits::value_type& visit, double sign) {
    const auto& [puck, role, at] = visit.first;
    const double change = role == Role::counted ? sign * visit.second.amount : sign;
    nodes_[at].visitors[static_cast<std::size_t>(role)] += change;
    note_change(at);
    if (role != Role::waiting && role != Role::counted) return;
    nodes_[at].lines[visit.second.line].length.add(clock(), change);
}

Traffic::Visits::iterator Traffic::end(Visits::iterator visit) {
    count(*visit, -1);
    if (Json* stay = visit->second.stay; stay != nullptr && frame_) {
        (*stay)[6] = *frame_;
        if (stay == &stays_.back() && (*stay)[5] == *frame_) stays_.pop_back();  // No frame has it.
    }
    if (const auto journey = journeys_.find(visit->second.puck.id()); journey != journeys_.end())
        journey->second.since = clock();
    return visits_.erase(visit);
}

void Traffic::spawn(Puck puck) {
    if (window_end_ == 0) births_.emplace(puck.id(), clock());
}

void Traffic::run(Puck puck) {
    while (is(puck, Role::preempted)) {
        const auto visit = visits_.lower_bound({puck.id(), Role::preempted, 0});
        begin(visits_.end(), {{puck.id(), Role::moved_on, std::get<2>(visit->first)}, visit->second});
        end(visit);
    }
}

void Traffic::finish(Puck puck) {
    const auto journey = journeys_.find(puck.id());
    if (journey == journeys_.end()) return void(births_.erase(puck.id()));
    // It stays counted for as long as another has its ticket.
    const auto last = visits_.lower_bound({puck.id(), Role::counted, 0});
    for (auto visit = visits_.lower_bound({puck.id(), Role::served, 0}); visit != last;) visit = end(visit);
    if (!exit_) exit_ = terminal("(exit)", "finished");
    travel(puck, journey->second, *exit_);
    journeys_.erase(journey);
}

void Traffic::reset_statistics() {
    statistics_from_ = clock();
    for (Node& node : nodes_)
        for (auto& [kind, line] : node.lines) line.waits = {};
}

}  // namespace pucksim::detail
