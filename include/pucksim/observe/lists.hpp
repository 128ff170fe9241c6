#pragma once

// The scheduler's lists, read from a simulation that stands still between two events.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <pucksim/kernel/view.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim::detail {

/// Its time, what it is, its priority and its line.
TextRow event_row(const SimulationView::Pending& event);

/// Its label, and in brackets its description if it has one.
std::string described(Puck puck);

/// The present state of an element, such as "in_use 2, capacity 2".
std::string state_of(const Element& element);
/// Those in each element's line, in its order.
std::map<const Element*, std::vector<Puck>> lines_of(const Simulation& simulation);
/// For each line and each delay list that has pucks: what it is, the state that they wait on, and the pucks.
std::vector<TextRow> delay_rows(Simulation& simulation, const std::string& filter,
                                const std::function<std::string(const Element&)>& state = state_of);

/// The first few, and how many more there are. Those that mention the filter come first, and "all" shows all.
std::string labels_of(std::vector<Puck> pucks, const std::string& filter = "");
bool mentions(const std::string& text, const std::string& filter);

}  // namespace pucksim::detail
