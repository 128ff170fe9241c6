#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include <pucksim/model/resource.hpp>

#include "focus.hpp"
#include "level_history.hpp"

namespace pucksim::detail {

struct FlowNode;

/// Copies the units that a resource has in use to its node. They are not always the sum of what its holders hold: a
/// waiter may have a part of its units, and a holder keeps its other units when one of them fails.
class UseWatch final : ElementListener {
public:
    UseWatch(Resource& resource, FlowNode& node);

    bool is_watching() const { return subject() != nullptr; }
    /// Whether the use has changed since this was last called.
    bool take_news() { return std::exchange(has_news_, false); }

private:
    void on_event(const ElementEvent&) override {}
    void on_record(double in_use, Time now) override;
    void on_reset() override {}

    FlowNode& node_;
    bool has_news_ = false;
};

/// A node of the flow diagram is an element, an origin from which pucks come, or the exit at which they finish.
struct FlowNode {
    /// Calls `change` with the history of the element and that of its group, if they have any.
    template <class Change>
    void each_history(Change change) {
        if (history) change(*history);
        if (group_history != nullptr) change(*group_history);
    }
    void change_use(Time now, double change);
    /// For the events that change the capacity, or put units out of service or back.
    void change_availability(const ElementEvent& event);
    double units_down() const;

    std::size_t number = 0;
    std::string name;
    std::string kind;
    /// The members of a group are drawn in one box. `box` is the first node in this node's box, and keeps the fields
    /// `is_visited` and `moves_to` for them all.
    std::string group;
    FlowNode* box = this;
    bool is_visited = false;
    /// How many pucks have moved on from this box to each other box, by its number.
    std::map<std::size_t, std::uint64_t> moves_to;

    /// False for an element that is drawn only because a followed puck may visit it. Its counts are not recorded.
    bool is_followed = true;
    /// It counts pucks that wait for something else, as a Queue does.
    bool only_counts = false;
    /// Whether its main line has ever served a puck, and whether any puck has had to wait.
    bool has_served = false;
    bool has_queued = false;

    double in_use = 0;
    /// Null unless the element is a resource.
    std::unique_ptr<UseWatch> use_watch;
    double capacity = 0;
    double largest_capacity = 0;
    bool is_closed = false;
    /// Failures that name no unit are counted, with the units that they put down. The others are listed by unit.
    int outages = 0;
    double units_in_outages = 0;
    std::set<int> broken_units;

    std::unique_ptr<LevelHistory> history;
    LevelHistory* group_history = nullptr;
};

/// The nodes of the flow diagram. Their number is bounded, however many elements the model makes.
class FlowNodes {
public:
    explicit FlowNodes(Focus focus) : focus_(focus) {}

    /// Null if the element is not drawn.
    FlowNode* of(const Element& element) {
        const auto known = elements_.find(&element);
        // The name tells the element from an earlier one at the same address.
        return known != elements_.end() && known->second.name == element.name() ? known->second.node : add(element);
    }
    FlowNode& origin_of(Puck puck);
    FlowNode& exit();
    std::deque<FlowNode>& all() { return nodes_; }

    void reset_waits();
    /// For the end of the run.
    void write(Simulation& simulation, Time end, Json& replay);

private:
    struct Known {
        std::string name;
        FlowNode* node;
    };
    struct Group {
        FlowNode* box = nullptr;
        LevelHistory history;
        /// There was no room for one of its members, so its totals would be wrong.
        bool lacks_members = false;
    };

    FlowNode* add(const Element& element);
    FlowNode* node_for(const Element& element);
    FlowNode& add_node(std::string_view name, const char* kind);
    void use_reported_names(Simulation& simulation);
    Json paths_data();

    Focus focus_;
    std::deque<FlowNode> nodes_;
    std::unordered_map<const Element*, Known> elements_;
    std::map<std::string, Group> groups_;
    std::map<std::string, FlowNode*, std::less<>> origins_;
    FlowNode* exit_ = nullptr;
    std::size_t boxes_ = 0;
    std::size_t members_with_history_ = 0;
    bool has_left_out_ = false;
};

}  // namespace pucksim::detail
