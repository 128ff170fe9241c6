#pragma once

// How the debugger describes the vehicles of a fleet.

#include <string>
#include <vector>

#include <pucksim/flow/fleet.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim::detail {

/// Returns a row for each vehicle, with its number, state, place, cargo and driver.
std::vector<TextRow> vehicle_rows(const Fleet& fleet);
/// Returns a text such as "vehicle 1 of fleet 'trucks': off shift, at 'depot', cargo 0 of 10".
std::string vehicle_line(const Fleet& fleet, const Vehicle& vehicle);
/// Returns such a text for each vehicle that the puck drives.
std::vector<std::string> vehicles_driven_by(Puck puck, const Simulation& simulation);

}  // namespace pucksim::detail
