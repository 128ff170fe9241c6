#include "traffic.hpp"

#include <algorithm>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_nodes = 200;
constexpr std::size_t most_origins = 8;
constexpr std::size_t most_filmed_bytes = 2'000'000;

}  // namespace

void Traffic::take_stock() {
    for (const Element* element : simulation_.elements()) {
        for (const Metric& metric : element->summary().metrics) {
            const bool is_capacity = metric.name == "capacity";
            if (!is_capacity && metric.name != "contents" && metric.name != "size" && metric.name != "in_use") continue;
            if (const auto at = node_of(*element))
                is_capacity ? void(nodes_[*at].capacity = metric.value) : nodes_[*at].use.set(clock(), metric.value);
        }
    }
}

std::optional<std::size_t> Traffic::node_of(const Element& element) {
    // The name tells it from an earlier element at the same address.
    const auto known = node_numbers_.find(&element);
    if (known != node_numbers_.end() && nodes_[known->second].name == element.name()) return known->second;
    if (nodes_.size() >= most_nodes) {
        left_out_nodes_ = true;
        return {};
    }
    nodes_.push_back({element.name(), element.kind()});
    return node_numbers_[&element] = nodes_.size() - 1;
}

std::size_t Traffic::terminal(const char* kind, std::string_view name) {
    nodes_.push_back({.name = std::string{name}, .kind = kind, .visited = true});
    return nodes_.size() - 1;
}

Traffic::Journey& Traffic::journey_of(Puck puck) {
    if (const auto known = journeys_.find(puck.id()); known != journeys_.end()) return known->second;
    auto origin = origins_.find(puck.name());
    if (origin == origins_.end()) {
        const std::string name{origins_.size() < most_origins ? puck.name() : "others"};
        origin = origins_.find(name);
        if (origin == origins_.end()) origin = origins_.emplace(name, terminal("(origin)", name)).first;
    }
    return journeys_.emplace(puck.id(), Journey{puck, origin->second}).first->second;
}

bool Traffic::has_visit(Puck puck, Role role) const {
    const auto journey = journeys_.find(puck.id());
    return journey != journeys_.end() && std::any_of(journey->second.visits.begin(), journey->second.visits.end(),
                                                     [&](const Visit& visit) { return visit.role == role; });
}

void Traffic::follow(const Happening& happening) {
    struct Meaning {
        std::string_view what;
        Step step;
        /// What it does to the amount in use.
        int sign;
    };
    static constexpr Meaning meanings[] = {
        {"seize", Step::take, 1},        {"release", Step::release, -1},   {"queue", Step::queue, 0},
        {"enter", Step::take, 1},        {"leave", Step::release, -1},     {"join", Step::join, 1},
        {"serve", Step::pass, 0},        {"get", Step::pass, -1},          {"put", Step::put, 1},
        {"give up", Step::give_up, 0},   {"leave line", Step::give_up, 0}, {"balk", Step::give_up, 0},
        {"preempt", Step::preempt, -1},  {"evict", Step::preempt, -1},     {"resume", Step::resume, 1},
        {"capacity", Step::capacity, 0}, {"fail", Step::fail, 0},          {"repair", Step::repair, 0},
        {"unavailable", Step::close, 0}, {"available", Step::open, 0}};
    const Meaning* meaning = std::find_if(std::begin(meanings), std::end(meanings),
                                          [&](const Meaning& known) { return known.what == happening.what; });
    if (meaning == std::end(meanings)) return;
    const std::optional<std::size_t> at = node_of(*happening.element);
    if (!at) return;
    const double amount = happening.amount.value_or(1);
    if (meaning->step >= Step::capacity) return change(*at, meaning->step, amount);

    Node& node = nodes_[*at];
    node.visited = true;
    if (meaning->step == Step::release && release_lost_units(*at, happening.puck)) return;
    if (meaning->sign != 0) {
        node.use.set(clock(), std::max(0.0, node.use.value() + meaning->sign * amount));
        film_change(*at);
    }
    const Announcement before = std::exchange(node.latest, {meaning->what, happening.puck.id(), clock()});
    const bool repeated = std::exchange(node.latest_ended_a_wait, false) && before.puck == node.latest.puck &&
                          before.time == clock() && before.what != meaning->what;
    // A hold may be released after the puck that took it has finished.
    if (!happening.puck.finished() || journeys_.contains(happening.puck.id()))
        move(*at, happening.puck, meaning->step, amount, repeated);
}

void Traffic::move(std::size_t at, Puck puck, Step step, double amount, bool repeated) {
    Node& node = nodes_[at];
    Journey& journey = journey_of(puck);
    const auto take_out = [&](Role role) -> std::optional<Visit> {
        const auto found = std::find_if(journey.visits.begin(), journey.visits.end(),
                                        [&](const Visit& visit) { return visit.node == at && visit.role == role; });
        if (found == journey.visits.end()) return {};
        const Visit visit = *found;
        journey.visits.erase(found);
        end(visit);
        return visit;
    };
    const auto hold = [&](double change) {
        const std::optional<Visit> earlier = take_out(Role::served);
        const double units = change + (earlier ? earlier->amount : 0);
        if (change >= 0 || units > 0) begin(journey, at, Role::served, units);
    };
    const auto end_preemption = [&] {
        if (!take_out(Role::preempted)) take_out(Role::moved_on);
    };
    const auto serve = [&](double units) {
        if (const std::optional<Visit> wait = take_out(Role::waiting)) {
            node.waits.add(clock() - wait->since);
            node.latest_ended_a_wait = true;
        } else if (!repeated) {
            node.waits.add(0);
            arrive(journey, at);
        }
        hold(units);
    };
    const auto stand_in_line = [&] {
        take_out(Role::waiting);
        arrive(journey, at);
        begin(journey, at, Role::waiting, amount);
    };

    if (step == Step::join && node.queue.value() == 0 && node.waits.count() == 0) node.is_joined = true;
    switch (step) {
        case Step::queue: node.is_joined = false; return stand_in_line();
        case Step::join: return node.is_joined ? stand_in_line() : serve(amount);
        case Step::take: return serve(amount);
        case Step::pass: return repeated ? void() : serve(0);
        case Step::resume: end_preemption(); return hold(amount);
        case Step::preempt:
            end_preemption();
            hold(-amount);
            return begin(journey, at, Role::preempted, amount);
        case Step::give_up: take_out(Role::waiting); return;
        default: break;
    }
    node.is_released = node.is_released || step == Step::release;
    if (const std::optional<Visit> held = take_out(Role::served)) {
        if (held->amount > amount) begin(journey, at, Role::served, held->amount - amount);
    } else if (const std::optional<Visit> wait = take_out(Role::waiting)) {
        node.waits.add(clock() - wait->since, node.is_joined ? amount : 1);
        node.latest_ended_a_wait = !node.is_joined;
    } else if (!repeated) {
        // It only calls in, to add to a stock or to take from it.
        arrive(journey, at);
        begin(journey, at, Role::served, 0);
        take_out(Role::served);
    }
}

/// A puck may release units that it has lost, which leaves no more of them free.
bool Traffic::release_lost_units(std::size_t at, Puck puck) {
    const auto journey = journeys_.find(puck.id());
    if (journey == journeys_.end()) return false;
    std::vector<Visit>& visits = journey->second.visits;
    const auto is_held = [&](const Visit& visit) { return visit.node == at && visit.role == Role::served; };
    if (std::any_of(visits.begin(), visits.end(), is_held)) return false;
    return std::erase_if(visits, [&](const Visit& visit) {
               const bool is_lost = visit.node == at && visit.role >= Role::preempted;
               if (is_lost) end(visit);
               return is_lost;
           }) > 0;
}

void Traffic::run(Puck puck) {
    const auto journey = journeys_.find(puck.id());
    if (journey == journeys_.end()) return;
    for (Visit& visit : journey->second.visits) {
        if (visit.role != Role::preempted) continue;
        end(visit);
        visit.role = Role::moved_on;
        visit.stay.reset();
    }
}

void Traffic::arrive(Journey& journey, std::size_t at) {
    ++paths_[{std::exchange(journey.last_node, at), at}];
    std::erase_if(journey.visits, [&](const Visit& visit) {
        const bool is_over = visit.role == Role::served && visit.amount == 0 && !nodes_[visit.node].is_released;
        if (is_over) end(visit);
        return is_over;
    });
}

void Traffic::begin(Journey& journey, std::size_t at, Role role, double amount) {
    if (role == Role::waiting) nodes_[at].queue.add(clock(), 1);
    film_stay(journey, journey.visits.emplace_back(Visit{at, role, amount, clock()}));
}

void Traffic::end(const Visit& visit) {
    if (visit.role == Role::waiting) nodes_[visit.node].queue.add(clock(), -1);
    if (visit.stay && frame_) stays_[*visit.stay].to = frame_;
}

void Traffic::finish(Puck puck) {
    const auto journey = journeys_.find(puck.id());
    if (journey == journeys_.end()) return;
    if (!exit_) exit_ = terminal("(exit)", "finished");
    ++paths_[{journey->second.last_node, *exit_}];
    for (const Visit& visit : journey->second.visits) end(visit);
    journeys_.erase(journey);
}

void Traffic::change(std::size_t at, Step step, double amount) {
    Node& node = nodes_[at];
    if (step == Step::capacity) {
        node.capacity = amount;
    } else if (step == Step::fail) {
        ++node.outages;
        node.broken += amount;
    } else if (step == Step::repair) {
        // After a change of shift, a repair may name fewer units than its failure did.
        node.outages = std::max(0, node.outages - 1);
        node.broken = node.outages > 0 ? std::max(0.0, node.broken - amount) : 0;
    } else {
        node.closed = step == Step::close;
    }
    film_change(at);
}

void Traffic::reset_statistics() {
    statistics_from_ = clock();
    for (Node& node : nodes_) node.waits = {};
}

void Traffic::film(std::optional<std::size_t> frame) {
    frame_ = frame;
    if (frame != 0) return;
    for (std::size_t at = 0; at < nodes_.size(); ++at) film_change(at);
    std::vector<std::pair<Journey*, Visit*>> open;
    for (const Puck puck : simulation_.pucks())
        if (const auto journey = journeys_.find(puck.id()); journey != journeys_.end())
            for (Visit& visit : journey->second.visits) open.emplace_back(&journey->second, &visit);
    std::stable_sort(open.begin(), open.end(),
                     [](const auto& a, const auto& b) { return a.second->since < b.second->since; });
    for (const auto& [journey, visit] : open) film_stay(*journey, *visit);
}

bool Traffic::is_out_of_film() const { return filmed_bytes() >= most_filmed_bytes; }

void Traffic::film_stay(const Journey& journey, Visit& visit) {
    if (!frame_ || is_out_of_film() || visit.role == Role::moved_on) return;
    visit.stay = stays_.size();
    stays_.push_back({visit.node, journey.puck.id(), visit.role, visit.amount, *frame_});
}

void Traffic::film_change(std::size_t at) {
    const Node& node = nodes_[at];
    if (!frame_ || is_out_of_film()) return;
    const double down = node.closed || (node.capacity > 0 && node.broken > node.capacity) ? node.capacity : node.broken;
    changes_.push_back({at, *frame_, node.capacity, down, node.use.value()});
}

}  // namespace pucksim::detail
