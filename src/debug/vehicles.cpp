#include "vehicles.hpp"

#include <fmt/format.h>

namespace pucksim::detail {
namespace {

TextRow vehicle_row(const Fleet& fleet, const Vehicle& vehicle) {
    const Vehicle::Position position = vehicle.position();
    const std::string& from = fleet.network().places[position.from].name;
    const std::string& to = fleet.network().places[position.to].name;
    return {fmt::to_string(vehicle.number()) + (vehicle.type().empty() ? "" : " (" + vehicle.type() + ")"),
            std::string{to_string(vehicle.state())},
            position.from == position.to
                ? fmt::format("at '{}'", from)
                : fmt::format("{:.0f}% of the way from '{}' to '{}'", 100 * position.share, from, to),
            fmt::format("{} of {}", readable(vehicle.cargo()), readable(vehicle.capacity())),
            vehicle.driver() ? vehicle.driver().label() : "-"};
}

}  // namespace

std::vector<TextRow> vehicle_rows(const Fleet& fleet) {
    std::vector<TextRow> rows;
    for (int number = 1; number <= fleet.size(); ++number) rows.push_back(vehicle_row(fleet, fleet.vehicle(number)));
    return rows;
}

std::string vehicle_line(const Fleet& fleet, const Vehicle& vehicle) {
    const TextRow row = vehicle_row(fleet, vehicle);
    return fmt::format("vehicle {} of {}: {}, {}, cargo {}", row[0], fleet.label(), row[1], row[2], row[3]);
}

std::vector<std::string> vehicles_driven_by(Puck puck, const Simulation& simulation) {
    std::vector<std::string> lines;
    for (const Element* element : simulation.elements())
        if (const auto* fleet = dynamic_cast<const Fleet*>(element))
            for (int number = 1; number <= fleet->size(); ++number)
                if (const Vehicle& vehicle = fleet->vehicle(number); vehicle.driver() == puck)
                    lines.push_back(vehicle_line(*fleet, vehicle));
    return lines;
}

}  // namespace pucksim::detail
