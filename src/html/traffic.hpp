#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include <pucksim/observe/narrator.hpp>

#include "series.hpp"

namespace pucksim::detail {

/// Follows pucks from element to element through a whole run. It goes only by what the elements announce, so it knows
/// kinds that it has never heard of. Its memory grows with the pucks that are alive, and not with the run.
class Traffic {
public:
    explicit Traffic(Simulation& simulation) : simulation_(simulation) {}

    /// Takes note of what the elements hold before the first event.
    void take_stock();
    void follow(const Happening& happening);
    void run(Puck puck);
    void finish(Puck puck);
    void reset_statistics();

    bool is_in_line(Puck puck) const { return has_visit(puck, Role::waiting); }
    bool is_in_service(Puck puck) const { return has_visit(puck, Role::served); }
    bool is_preempted(Puck puck) const { return has_visit(puck, Role::preempted); }

    /// From now on, keeps each stay and each change of an element as belonging to this frame. With none, it stops.
    void film(std::optional<std::size_t> frame);
    std::size_t filmed_bytes() const { return 32 * (stays_.size() + changes_.size()); }
    bool is_out_of_film() const;

    /// For the end of the run.
    void write(Json& replay);

private:
    enum class Step {
        queue,
        join,
        take,
        pass,
        put,
        release,
        give_up,
        preempt,
        resume,
        capacity,
        fail,
        repair,
        close,
        open
    };

    /// The page knows the first three by number. A preempted puck that runs has moved on, but may yet get its units
    /// back.
    enum class Role { served, waiting, preempted, moved_on };

    struct Announcement {
        std::string_view what;
        std::uint64_t puck = 0;
        Time time;
    };
    struct Node {
        std::string name;
        std::string kind;
        bool visited = false;
        /// Whether pucks tell it when they go. If not, a visit ends when the next begins.
        bool is_released = false;
        /// Whether it only counts pucks that wait for something else.
        bool is_joined = false;
        double capacity = 0;
        double broken = 0;
        int outages = 0;
        bool closed = false;
        Announcement latest{};
        /// One service may be announced twice, as "serve" and as "enter".
        bool latest_ended_a_wait = false;
        Series queue{};
        Series use{};
        Statistics waits{};
    };
    struct Visit {
        std::size_t node;
        Role role;
        double amount;
        Time since;
        std::optional<std::size_t> stay{};
    };
    struct Journey {
        Puck puck;
        std::size_t last_node;
        std::vector<Visit> visits{};
    };
    struct Stay {
        std::size_t node;
        std::uint64_t puck;
        Role role;
        double amount;
        std::size_t from;
        std::optional<std::size_t> to{};
    };

    Time clock() const { return SimulationView{simulation_}.now(); }
    bool has_visit(Puck puck, Role role) const;
    std::optional<std::size_t> node_of(const Element& element);
    std::size_t terminal(const char* kind, std::string_view name);
    Journey& journey_of(Puck puck);

    void move(std::size_t at, Puck puck, Step step, double amount, bool repeated);
    bool release_lost_units(std::size_t at, Puck puck);
    void change(std::size_t at, Step step, double amount);
    void arrive(Journey& journey, std::size_t at);
    void begin(Journey& journey, std::size_t at, Role role, double amount);
    void end(const Visit& visit);
    void film_stay(const Journey& journey, Visit& visit);
    void film_change(std::size_t at);
    Json still_waiting(std::size_t at) const;

    Simulation& simulation_;
    std::deque<Node> nodes_;
    std::unordered_map<const Element*, std::size_t> node_numbers_;
    std::map<std::string, std::size_t, std::less<>> origins_;
    std::optional<std::size_t> exit_;
    bool left_out_nodes_ = false;
    std::unordered_map<std::uint64_t, Journey> journeys_;
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> paths_;
    Time statistics_from_;

    std::optional<std::size_t> frame_;
    std::vector<Stay> stays_;
    Json changes_ = Json::array();
};

}  // namespace pucksim::detail
