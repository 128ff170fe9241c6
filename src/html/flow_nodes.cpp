#include "flow_nodes.hpp"

#include <algorithm>

#include <pucksim/kernel/view.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_boxes = 200;
constexpr std::size_t most_nodes = 5000;
constexpr std::size_t most_members_with_history = 100;
constexpr std::size_t most_origins = 8;
constexpr std::size_t most_paths = 600;
constexpr std::size_t most_slices_in_all = 80'000;

}  // namespace

UseWatch::UseWatch(Resource& resource, FlowNode& node) : ElementListener(resource), node_(node) {
    node.change_use(SimulationView{resource.simulation()}.now(), resource.in_use());
}

void UseWatch::on_record(double in_use, Time now) {
    node_.change_use(now, in_use - node_.in_use);
    has_news_ = true;
}

void FlowNode::change_use(Time now, double change) {
    change = std::max(change, -in_use);
    in_use += change;
    each_history([&](LevelHistory& charts) { charts.change_use(now, change); });
}

void FlowNode::change_availability(const ElementEvent& event) {
    using Kind = ElementEvent::Kind;
    if (event.kind == Kind::capacity) {
        capacity = event.amount;
        largest_capacity = std::max(largest_capacity, capacity);
    } else if (event.kind == Kind::available || event.kind == Kind::unavailable) {
        is_closed = event.kind == Kind::unavailable;
    } else if (event.unit != 0) {
        event.kind == Kind::fail ? void(broken_units.insert(event.unit)) : void(broken_units.erase(event.unit));
    } else if (event.kind == Kind::fail) {
        ++outages;
        units_in_outages += event.amount;
    } else {
        // After a change of shift, a repair may name fewer units than its failure did.
        outages = std::max(0, outages - 1);
        units_in_outages = outages > 0 ? std::max(0.0, units_in_outages - event.amount) : 0;
    }
}

double FlowNode::units_down() const {
    double down = units_in_outages;
    for (const int unit : broken_units) down += unit <= capacity ? 1 : 0;
    return is_closed || (capacity > 0 && down > capacity) ? capacity : down;
}

FlowNode* FlowNodes::add(const Element& element) {
    FlowNode* node = node_for(element);
    elements_[&element] = {element.name(), node};
    return node;
}

FlowNode* FlowNodes::node_for(const Element& element) {
    // A fleet announces what its vehicles do itself, so the resource that keeps their shifts is not drawn.
    if (element.kind() == std::string_view{"vehicles"}) return nullptr;
    const std::string* group_name = element.simulation().group_of(element.name());
    const bool is_hidden = group_name != nullptr && group_name->empty();
    const bool is_followed = focus_.has(element);
    if (!is_followed && (is_hidden || !focus_.names_pucks())) return nullptr;

    Group* group = group_name != nullptr && !is_hidden ? &groups_[*group_name] : nullptr;
    // An element that the user has asked to follow gets a box of its own, even if it is in a group.
    const bool shares_box = group != nullptr && !(focus_.is_narrow() && is_followed);
    const bool needs_box = !shares_box || group->box == nullptr;
    if (nodes_.size() >= most_nodes || (needs_box && boxes_ >= most_boxes)) {
        if (group != nullptr) group->lacks_members = true;
        has_left_out_ = true;
        return nullptr;
    }
    FlowNode& node = add_node(element.name(), element.kind());
    node.is_followed = is_followed;
    boxes_ += needs_box ? 1 : 0;
    if (shares_box) {
        if (needs_box) group->box = &node;
        node.group = *group_name;
        node.box = group->box;
    }
    if (is_followed && (!shares_box || members_with_history_++ < most_members_with_history))
        node.history = std::make_unique<LevelHistory>();
    if (group != nullptr && (!focus_.is_narrow() || focus_.names(*group_name))) node.group_history = &group->history;
    if (const auto* resource = dynamic_cast<const Resource*>(&element))
        node.use_watch = std::make_unique<UseWatch>(const_cast<Resource&>(*resource), node);
    return &node;
}

FlowNode& FlowNodes::add_node(std::string_view name, const char* kind) {
    FlowNode& node = nodes_.emplace_back();
    node.number = nodes_.size() - 1;
    node.name = name;
    node.kind = kind;
    return node;
}

FlowNode& FlowNodes::origin_of(Puck puck) {
    // Pucks whose names differ only in a number at the end, as the drivers of a fleet do, share an origin.
    std::string_view name = puck.name();
    if (const std::size_t last = name.find_last_not_of("0123456789"); last > 0 && last + 1 < name.size())
        if (last != std::string_view::npos && name[last] == ' ') name = name.substr(0, last);
    if (const auto origin = origins_.find(name); origin != origins_.end()) return *origin->second;
    if (origins_.size() >= most_origins) name = "others";
    FlowNode*& node = origins_[std::string{name}];
    if (node == nullptr) node = &add_node(name, "(origin)");
    node->is_visited = true;
    return *node;
}

FlowNode& FlowNodes::exit() {
    if (exit_ == nullptr) exit_ = &add_node("finished", "(exit)");
    exit_->is_visited = true;
    return *exit_;
}

void FlowNodes::reset_waits() {
    for (FlowNode& node : nodes_) node.each_history([](LevelHistory& history) { history.reset_waits(); });
}

/// The results add a number to a name that several elements have, and a card finds its node by that name.
void FlowNodes::use_reported_names(Simulation& simulation) {
    std::map<const Element*, FlowNode*> unnamed;
    for (const auto& [element, known] : elements_)
        if (known.node != nullptr) unnamed[element] = known.node;
    const std::vector<Summary> summaries = simulation.summaries();
    auto summary = summaries.begin();
    for (const Element* element : simulation.elements()) {
        if (summary == summaries.end() || unnamed.empty()) break;
        if (element->summary().metrics.empty()) continue;
        if (const auto entry = unnamed.extract(element); entry && entry.mapped()->name == element->name())
            entry.mapped()->name = summary->name;
        ++summary;
    }
}

/// The busiest paths between boxes.
Json FlowNodes::paths_data() {
    std::vector<std::array<std::uint64_t, 3>> paths;
    for (const FlowNode& node : nodes_)
        for (const auto& [to, count] : node.moves_to) paths.push_back({node.number, to, count});
    std::stable_sort(paths.begin(), paths.end(), [](const auto& a, const auto& b) { return a[2] > b[2]; });
    has_left_out_ = has_left_out_ || paths.size() > most_paths;
    paths.resize(std::min(paths.size(), most_paths));
    return paths;
}

void FlowNodes::write(Simulation& simulation, Time end, Json& replay) {
    use_reported_names(simulation);
    std::set<const LevelHistory*> group_histories;
    std::size_t series = 1;
    for (const FlowNode& node : nodes_) {
        series += node.history ? node.history->series_count() : 0;
        if (node.group_history != nullptr && group_histories.insert(node.group_history).second)
            series += node.group_history->series_count();
    }
    const std::size_t slices = most_slices_in_all / series;

    Json& groups = replay["groups"] = Json::array();
    for (auto& [name, group] : groups_)
        if (!group.lacks_members && group_histories.contains(&group.history))
            groups.push_back({{"name", name}, {"history", group.history.finish(end, slices)}});
    Json& nodes = replay["nodes"] = Json::array();
    for (const FlowNode& node : nodes_)
        nodes.push_back({{"name", node.name},
                         {"kind", node.kind},
                         {"group", node.group},
                         {"largestCapacity", node.largest_capacity},
                         {"visited", node.box->is_visited},
                         {"hasCounts", node.is_followed && (node.group.empty() || !groups_[node.group].lacks_members)},
                         {"onlyCounts", node.only_counts},
                         {"hasServed", node.has_served},
                         {"hasQueued", node.has_queued},
                         {"history", node.history ? node.history->finish(end, slices) : Json{}}});
    replay["paths"] = paths_data();
    replay["simplified"] = has_left_out_;
}

}  // namespace pucksim::detail
