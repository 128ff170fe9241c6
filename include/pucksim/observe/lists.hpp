#pragma once

// Formats the scheduler's lists as text. The simulation must be paused between two events.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <pucksim/kernel/view.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim::detail {

/// Returns the event's time, description, priority and source line.
TextRow event_row(const SimulationView::Pending& event);

/// Returns the puck's label, followed by its description in brackets if it has one.
std::string described(Puck puck);

/// Returns the current state of an element, such as "in_use 2, capacity 2".
std::string state_of(const Element& element);
/// Returns the pucks in each element's waiting line, in order.
std::map<const Element*, std::vector<Puck>> lines_of(const Simulation& simulation);
/// Returns a row for each waiting line and each delay list that has pucks: its name, the state waited on, and the
/// pucks.
std::vector<TextRow> delay_rows(Simulation& simulation, const std::string& filter,
                                const std::function<std::string(const Element&)>& state = state_of);

/// Returns the labels of the first few pucks, and how many more there are. Labels that contain the filter come first,
/// and the filter "all" shows every label.
std::string labels_of(std::vector<Puck> pucks, const std::string& filter = "");
bool mentions(const std::string& text, const std::string& filter);

}  // namespace pucksim::detail
