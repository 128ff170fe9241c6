#pragma once

#include <pucksim/kernel/view.hpp>

#include "../model/stays.hpp"
#include "flow_nodes.hpp"

namespace pucksim::detail {

/// What a puck is doing at one element, as the page draws it.
struct FlowVisit {
    /// The page knows these by number. A puck that is served may be setting up or blocked as well.
    enum class Role : std::uint8_t { served, waiting, preempted, setting_up, blocked };

    auto operator<=>(const FlowVisit&) const = default;  // NOLINT(modernize-use-nullptr): of the 0 it compares with.

    /// In ticks of the clock.
    std::int64_t since;
    std::size_t node;
    Role role;
    LineKind line = LineKind::main;
    double amount = 1;
    int unit = 0;
    /// For a puck that the element only counts, as a Queue does. The element counts the amount, and not the puck.
    bool is_counted = false;
    /// The puck is served while it waits for another to act: it is on a belt or a vehicle, or is a member of a batch.
    bool is_carried = false;
};

/// Follows pucks from element to element through a whole run, for the charts on the cards and the paths of the flow
/// diagram. It goes only by the elements' events and the roles of their metrics. Its memory grows with the number of
/// pucks that are alive, and not with the length of the run.
class Traffic final : StayTracker<FlowNode*> {
public:
    Traffic(Simulation& simulation, Focus focus) : simulation_(simulation), focus_(focus), nodes_(focus) {}

    /// Reads the capacities and the contents that the elements have before the first event.
    void start();
    /// Returns the node that the event has changed, or null.
    const FlowNode* follow(const ElementEvent& event);
    void spawn(Puck puck) { journeys_.try_emplace(puck.id(), Journey{puck, clock()}); }
    void finish(Puck puck);
    void reset_statistics();

    std::deque<FlowNode>& nodes() { return nodes_.all(); }
    /// The pucks that may be at an element now.
    std::vector<Puck> pucks() const;
    /// The oldest first.
    std::vector<FlowVisit> visits_of(Puck puck) const;
    /// From now on, each move of a puck between two elements is kept if it began before this time.
    void keep_moves_begun_before(Time time) { keeps_moves_before_ = time; }
    std::size_t moves_kept() const { return moves_.size(); }

    /// For the end of the run.
    void write(Json& replay);

private:
    /// What the page needs to know of a puck besides its stays.
    struct Journey {
        Puck puck;
        /// When the puck was spawned, or last came to an element or left one.
        Time since;
        /// Null until the puck visits its first element.
        FlowNode* last_node = nullptr;
        /// The puck was served at `last_node` and holds nothing there. It is drawn there until it goes elsewhere.
        bool lingers = false;
        /// An entry line has let the puck into `last_node`, so its next stay there is part of the same visit.
        bool was_let_in = false;
        /// Where the puck is setting up or blocked.
        std::vector<FlowVisit> hold_ups{};
    };

    FlowNode* on_arrival(const TrackedStay& stay) override;
    void on_end_of_wait(const NotedStay& stay) override;
    void on_hold(const NotedStay& stay, double more_units) override;

    Time clock() const { return SimulationView{simulation_}.now(); }
    /// Null for a callback, and for a puck that has finished.
    Journey* journey_of(Puck puck);
    void follow_stay(FlowNode& node, const ElementEvent& event);
    void follow_hold_up(const FlowNode& node, const ElementEvent& event);
    void travel(Journey& journey, FlowNode& to);
    bool keeps_move(const Journey& journey, const FlowNode& to) const;

    Simulation& simulation_;
    Focus focus_;
    FlowNodes nodes_;
    bool has_started_ = false;
    std::unordered_map<std::uint64_t, Journey> journeys_;
    Time statistics_from_;
    Time keeps_moves_before_;
    Json moves_ = Json::array();

    /// For the hooks: the event in progress, its node, and the journey of its puck.
    ElementEvent::Kind kind_ = ElementEvent::Kind::other;
    FlowNode* node_ = nullptr;
    Journey* journey_ = nullptr;
    /// Whether that event has changed what any stay holds.
    bool has_changed_hold_ = false;
};

}  // namespace pucksim::detail
