#pragma once

#include "traffic.hpp"

namespace pucksim::detail {

/// Records, frame by frame, which pucks are at which elements and how each element stands. It reads both from the
/// Traffic, and keeps only what differs from the frame before.
class VisitRecorder {
public:
    VisitRecorder(Traffic& traffic, Focus focus) : traffic_(traffic), focus_(focus) {}

    /// These two note what may have changed since the last frame.
    void note_event(const ElementEvent& event, const FlowNode& node);
    void note_finish(Puck puck) {
        if (shows(puck)) changed_pucks_.push_back(puck);
    }
    bool has_changes() const { return !changed_pucks_.empty() || !changed_nodes_.empty(); }
    void record(std::size_t frame);

    /// Whether the puck has this role at any element in the last frame.
    bool is(Puck puck, FlowVisit::Role role) const;
    bool is_carried(Puck puck) const;
    bool shows(Puck puck) const { return shown_.contains(puck.id()); }
    /// The pucks of the last frame that are alive and at an element that is followed, in order of spawning.
    std::vector<Puck> visitors() const;
    /// Whether the puck is at an element that is followed, or was in the last frame.
    bool is_visitor(Puck puck) const { return puck && (shows(puck) || !visits_to_show(puck).empty()); }

    /// About how much of the page the recording takes.
    std::size_t bytes() const { return 32 * (stays_.size() + changes_.size() + traffic_.moves_kept()); }
    bool is_full() const { return bytes() >= 2'000'000; }
    void write(Json& replay);

private:
    struct Shown {
        Puck puck;
        /// Each visit has its position in `stays_`, unless there was no room for it.
        std::multimap<FlowVisit, std::optional<std::size_t>> visits;
    };
    struct Counts {
        std::array<double, 5> by_role{};
        /// How many of the pucks that wait are in an entry line.
        double outside = 0;
    };

    std::vector<FlowVisit> visits_to_show(Puck puck) const;
    void record_first_frame();
    void record_visits(Puck puck, std::size_t frame);
    void begin_visit(Puck puck, const FlowVisit& visit, std::size_t frame);
    void count(const FlowVisit& visit, double sign);
    void record_state(const FlowNode& node, std::size_t frame);

    Traffic& traffic_;
    Focus focus_;
    std::vector<Puck> changed_pucks_;
    std::set<std::size_t> changed_nodes_;
    std::map<std::uint64_t, Shown> shown_;
    /// By the number of the node.
    std::map<std::size_t, Counts> counts_;
    Json stays_ = Json::array();
    Json changes_ = Json::array();
};

}  // namespace pucksim::detail
