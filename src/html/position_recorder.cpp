#include "position_recorder.hpp"

#include <algorithm>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_vehicles = 1000;
constexpr std::size_t most_belts_and_tanks = 60;
constexpr std::size_t most_places_and_paths = 20'000;

Json plan_data(const NetworkPlan& plan) {
    Json data{{"name", plan.name}, {"places", Json::array()}, {"paths", Json::array()}};
    for (const auto& [name, options] : plan.places)
        data["places"].push_back({{"name", name}, {"at", options.at ? Json{options.at->x, options.at->y} : Json{}}});
    for (const NetworkPlan::Path& path : plan.paths) {
        Json bends = Json::array();
        for (const MapPoint& bend : path.options.via) bends.push_back({bend.x, bend.y});
        data["paths"].push_back({{"from", path.from},
                                 {"to", path.to},
                                 {"oneWay", path.options.one_way},
                                 {"capacity", path.options.capacity.value_or(0)},
                                 {"via", bends}});
    }
    return data;
}

bool fits(const NetworkPlan& plan) { return plan.places.size() + plan.paths.size() <= most_places_and_paths; }

}  // namespace

std::size_t PositionRecorder::network_of(const Fleet& fleet) {
    const auto [known, is_new] = network_numbers_.try_emplace(&fleet.network(), networks_.size());
    if (is_new) networks_.push_back(plan_data(fleet.network()));
    return known->second;
}

void PositionRecorder::follow_load(const ElementEvent& event) {
    using enum ElementEvent::Kind;
    const bool may_move_load = event.kind == queue || event.kind == seize || event.kind == release;
    if (may_move_load && !event.is_of_driver && (window_end_ == 0 || !lying_.empty()))
        if (const auto* fleet = dynamic_cast<const Fleet*>(event.element); fleet != nullptr && focus_.has(*fleet))
            move_load(*fleet, event);
}

void PositionRecorder::move_load(const Fleet& fleet, const ElementEvent& event) {
    if (!fits(fleet.network())) return;
    const std::uint64_t puck = event.puck.id();
    if (event.kind == ElementEvent::Kind::queue) {
        if (window_end_ == 0) lying_.try_emplace(puck, Lying{network_of(fleet), {}, clock()});
        return;
    }
    const std::size_t place = fleet.vehicle(event.unit).position().from;
    if (event.kind == ElementEvent::Kind::seize) return lift(puck, place);
    if (window_end_ == 0 && !event.puck.finished()) lying_[puck] = {network_of(fleet), place, clock()};
}

void PositionRecorder::lift(std::uint64_t puck, std::optional<std::size_t> place) {
    const auto load = lying_.extract(puck);
    if (!load) return;
    const auto& [network, known_place, since] = load.mapped();
    if ((known_place || place) && (frame_ || since < window_end_))
        loads_.push_back({puck, network, known_place ? *known_place : *place, double{since}, double{clock()}});
}

void PositionRecorder::begin_frame(std::optional<std::size_t> frame) {
    if (frame_ && !frame) window_end_ = clock();
    frame_ = frame;
    if (frame == 0)
        for (const Element* element : simulation_.elements()) look_at(*element, 0);
}

void PositionRecorder::begin_tracks(const Element& element) {
    const auto begin = [&](Json& subjects, Json subject) {
        tracked_[&element] = {element.name(), subjects.size()};
        subject["name"] = element.name();
        subjects.push_back(std::move(subject));
    };
    const bool has_room = belts_.size() + tanks_.size() < most_belts_and_tanks;
    if (const auto* fleet = dynamic_cast<const Fleet*>(&element)) {
        if (vehicles_.size() + static_cast<std::size_t>(fleet->size()) > most_vehicles || !fits(fleet->network()))
            return void(left_out_ = true);
        tracked_[fleet] = {fleet->name(), vehicles_.size()};
        for (int number = 1; number <= fleet->size(); ++number) {
            const Vehicle& vehicle = fleet->vehicle(number);
            vehicles_.push_back({{"fleet", fleet->name()},
                                 {"number", number},
                                 {"type", vehicle.type()},
                                 {"capacity", vehicle.capacity()},
                                 {"network", network_of(*fleet)}});
            track_vehicle(vehicle, vehicles_.back());
        }
    } else if (const auto* belt = dynamic_cast<const Conveyor*>(&element)) {
        left_out_ = left_out_ || !has_room;
        if (has_room) begin(belts_, {{"length", belt->length()}, {"accumulating", belt->accumulating()}});
    } else if (const auto* tank = dynamic_cast<const RateLevel*>(&element)) {
        left_out_ = left_out_ || !has_room;
        if (has_room) begin(tanks_, {{"low", tank->low()}, {"high", tank->high()}});
    }
}

void PositionRecorder::look_at(const Element& element, int vehicle) {
    // The name tells the element from an earlier one at the same address.
    auto tracked = tracked_.find(&element);
    if (tracked == tracked_.end() || tracked->second.name != element.name()) {
        tracked_.erase(&element);
        if (focus_.has(element)) begin_tracks(element);
        if (tracked = tracked_.find(&element); tracked == tracked_.end()) return;
    }
    const std::size_t place = tracked->second.place;
    if (const auto* fleet = dynamic_cast<const Fleet*>(&element)) {
        if (vehicle > 0)
            track_vehicle(fleet->vehicle(vehicle), vehicles_[place + static_cast<std::size_t>(vehicle - 1)]);
    } else if (const auto* belt = dynamic_cast<const Conveyor*>(&element)) {
        Json items = Json::array();
        for (const auto& item : belt->items()) items.push_back({item.puck.id(), item.front, item.length});
        add_to_track(belts_[place], {belt->running() ? belt->speed() : 0, std::move(items)});
    } else if (const auto* tank = dynamic_cast<const RateLevel*>(&element)) {
        add_to_track(tanks_[place], {tank->value(), tank->net_rate()});
    }
}

void PositionRecorder::track_vehicle(const Vehicle& vehicle, Json& subject) {
    const Vehicle::Position at = vehicle.position();
    Json course{vehicle.state(), at.from,
                at.to,           at.path ? Json(*at.path) : Json(-1),
                at.share,        vehicle.moving() ? double{at.time_left} : 0,
                vehicle.cargo(), vehicle.driver().id()};
    for (const Puck load : vehicle.loads()) course.push_back(load.id());
    add_to_track(subject, course);
}

void PositionRecorder::add_to_track(Json& subject, const Json& course) {
    Json& track = subject["track"];
    const bool replaces_last = !track.empty() && track.back()[0] == *frame_;
    Json& moment = replaces_last ? track.back() : track.emplace_back();
    moment = {*frame_, double{clock()}};
    moment.insert(moment.end(), course.begin(), course.end());
    if (!replaces_last) bytes_ += embedded(moment).size();
}

void PositionRecorder::write(Json& replay) {
    for (const auto& [puck, load] : lying_)
        if (load.place) loads_.push_back({puck, load.network, *load.place, double{load.since}, nullptr});
    replay["positions"] = {{"networks", std::move(networks_)}, {"vehicles", std::move(vehicles_)},
                           {"belts", std::move(belts_)},       {"tanks", std::move(tanks_)},
                           {"loads", std::move(loads_)},       {"leftOut", left_out_}};
}

}  // namespace pucksim::detail
