#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include <pucksim/kernel/view.hpp>

#include "focus.hpp"
#include "series.hpp"

namespace pucksim::detail {

/// Follows pucks from element to element through a whole run. It goes only by the elements' events and the roles of
/// their metrics. Its memory grows with the pucks that are alive, and not with the run.
class Traffic {
public:
    /// The page knows the first five by number. A puck that is served may also be setting up or blocked. A preempted
    /// puck that runs has moved on, but may yet get its units back. One that is counted has joined an element with no
    /// line, such as a Queue, and waits for something else.
    enum class Role { served, waiting, preempted, setting_up, blocked, moved_on, counted };

    Traffic(Simulation& simulation, Focus focus) : simulation_(simulation), focus_(focus) {}

    /// Takes note of what the elements hold before the first event.
    void take_stock();
    void follow(const ElementEvent& event);
    void spawn(Puck puck);
    void run(Puck puck);
    void finish(Puck puck);
    void reset_statistics();
    bool is(Puck puck, Role role) const;
    /// Whether the puck is at any element, and all those that are.
    bool has(Puck puck) const;
    std::vector<Puck> visitors() const;

    /// From now on, keeps each stay and each change of an element as belonging to this frame. With none, it stops.
    void film(std::optional<std::size_t> frame);
    std::size_t filmed_bytes() const { return 32 * (stays_.size() + changes_.size() + moves_.size()); }
    bool is_out_of_film() const { return filmed_bytes() >= 2'000'000; }

    /// For the end of the run.
    void write(Json& replay);

private:
    struct Line {
        Series length;
        Statistics waits;
    };
    struct Node {
        std::string name;
        std::string kind;
        std::string group{};
        bool visited = false;
        /// Whether pucks tell it when they go. If not, a visit ends when the next begins.
        bool is_released = false;
        bool has_line = false;
        bool only_counts = false;
        bool closed = false;
        double capacity = 0;
        double largest_capacity = 0;
        double broken = 0;
        int outages = 0;
        /// Of those that have broken down by themselves.
        std::set<int> broken_units{};
        /// By role.
        std::array<double, 7> visitors{};
        Series use{};
        std::map<LineKind, Line> lines{};
    };
    /// A puck's id, its role, and the node.
    using Place = std::tuple<std::uint64_t, Role, std::size_t>;
    struct Visit {
        Puck puck;
        double amount;
        LineKind line;
        int unit;
        Time since;
        Json* stay = nullptr;
    };
    using Visits = std::multimap<Place, Visit>;
    /// A service may be told twice, in either order: by the line, and as the change of contents.
    struct HalfTold {
        std::size_t node;
        LineKind line;
        bool by_line;
    };
    struct Journey {
        std::size_t last_node;
        /// When it last came to an element or left one.
        Time since;
        std::optional<HalfTold> service{};
    };

    Time clock() const { return SimulationView{simulation_}.now(); }
    std::optional<std::size_t> node_of(const Element& element);
    std::size_t terminal(const char* kind, std::string_view name);
    /// Null for a callback, and for a puck that has finished.
    Journey* journey_of(Puck puck);

    void move(std::size_t at, const ElementEvent& event);
    bool admit(std::size_t at, const ElementEvent& event, bool calls = true);
    void arrive(Puck puck, std::size_t at);
    void travel(Puck puck, Journey& journey, std::size_t to);
    void hold(std::size_t at, const ElementEvent& event, double amount);
    bool take(Role role, std::size_t at, const ElementEvent& event);
    Visits::iterator find(Role role, std::size_t at, const ElementEvent& event);
    void begin(Role role, std::size_t at, const ElementEvent& event, double amount) {
        begin(visits_.end(), {{event.puck.id(), role, at}, {event.puck, amount, event.line, event.unit, clock()}});
    }
    void begin(Visits::iterator before, const Visits::value_type& visit);
    void count(const Visits::value_type& visit, double sign);
    Visits::iterator end(Visits::iterator visit);
    void film_stay(Visits::value_type& visit);
    void note_change(std::size_t at) {
        if (frame_) changed_.insert(at);
    }
    void film_changes();
    bool is_in_window(const Journey& journey) const { return frame_ || journey.since < window_end_; }
    std::vector<Visits::value_type*> oldest_first();

    Simulation& simulation_;
    Focus focus_;
    std::deque<Node> nodes_;
    std::unordered_map<const Element*, std::size_t> node_numbers_;
    std::map<std::string, std::size_t, std::less<>> origins_;
    std::optional<std::size_t> exit_;
    bool left_out_nodes_ = false;
    /// Of the pucks that have yet to visit an element.
    std::unordered_map<std::uint64_t, Time> births_;
    std::unordered_map<std::uint64_t, Journey> journeys_;
    Visits visits_;
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> paths_;
    Time statistics_from_;

    std::optional<std::size_t> frame_;
    /// 0 until the filming has stopped.
    Time window_end_;
    std::set<std::size_t> changed_;
    Json moves_ = Json::array();
    std::deque<Json> stays_;
    Json changes_ = Json::array();
};

}  // namespace pucksim::detail
