#pragma once

#include <map>
#include <optional>

#include <pucksim/flow/conveyor.hpp>
#include <pucksim/flow/fleet.hpp>
#include <pucksim/flow/rate_level.hpp>
#include <pucksim/kernel/view.hpp>

#include "data.hpp"
#include "focus.hpp"

namespace pucksim::detail {

/// Records where things are: vehicles and loads on their networks, items on belts, and the levels of tanks. Each of
/// these has a track, which lists the moments at which its course changed. The page moves it between those moments.
class PositionRecorder {
public:
    PositionRecorder(Simulation& simulation, Focus focus) : simulation_(simulation), focus_(focus) {}

    void follow(const ElementEvent& event) {
        if (event.unit != 0 || event.kind == ElementEvent::Kind::queue) follow_load(event);
        if (frame_) look_at(*event.element, event.unit);
    }
    void finish(Puck puck) { lift(puck.id(), {}); }
    /// What happens from now on belongs to this frame. With no frame, the recording stops.
    void begin_frame(std::optional<std::size_t> frame);
    bool is_full() const { return bytes_ >= 2'000'000; }
    /// For the end of the run.
    void write(Json& replay);

private:
    /// `place` is the position of a belt in `belts_`, of a tank in `tanks_`, or of a fleet's first in `vehicles_`.
    struct Tracked {
        std::string name;
        std::size_t place;
    };
    /// A load lies where it was put down. Before its first trip, the place is known only when it is picked up.
    struct Lying {
        std::size_t network;
        std::optional<std::size_t> place;
        Time since;
    };

    Time clock() const { return SimulationView{simulation_}.now(); }
    std::size_t network_of(const Fleet& fleet);
    void follow_load(const ElementEvent& event);
    void move_load(const Fleet& fleet, const ElementEvent& event);
    void lift(std::uint64_t puck, std::optional<std::size_t> place);
    void look_at(const Element& element, int vehicle);
    void begin_tracks(const Element& element);
    void track_vehicle(const Vehicle& vehicle, Json& subject);
    void add_to_track(Json& subject, const Json& course);

    Simulation& simulation_;
    Focus focus_;
    std::optional<std::size_t> frame_;
    /// This is 0 until the recording has stopped.
    Time window_end_;
    std::size_t bytes_ = 0;
    bool left_out_ = false;
    std::map<const Element*, Tracked> tracked_;
    std::map<const NetworkPlan*, std::size_t> network_numbers_;
    std::map<std::uint64_t, Lying> lying_;
    Json networks_ = Json::array();
    Json vehicles_ = Json::array();
    Json belts_ = Json::array();
    Json tanks_ = Json::array();
    Json loads_ = Json::array();
};

}  // namespace pucksim::detail
