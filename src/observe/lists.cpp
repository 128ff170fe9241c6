#include <pucksim/observe/lists.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_in_a_cell = 8;

bool is_state(Metric::Role role) {
    using enum Metric::Role;
    return role == state || role == capacity || role == in_use || role == contents || role == level ||
           role == waiting || role == count;
}

}  // namespace

std::string described(Puck puck) {
    const std::string words = puck.description();
    return words.empty() ? puck.label() : fmt::format("{} ({})", puck.label(), words);
}

TextRow event_row(const SimulationView::Pending& event) {
    return {to_string(event.time), event.describe(), fmt::to_string(event.priority), event.site.text()};
}

std::map<const Element*, std::vector<Puck>> lines_of(const Simulation& simulation) {
    std::map<const Element*, std::vector<std::pair<const Ranked*, Puck>>> places;
    for (const Puck puck : simulation.pucks())
        if (const Wait* wait = SimulationView::wait_of(puck))
            for (const auto& [element, place] : wait->places()) places[element].emplace_back(place, puck);
    std::map<const Element*, std::vector<Puck>> lines;
    for (auto& [element, line] : places) {
        std::stable_sort(line.begin(), line.end(),
                         [](const auto& a, const auto& b) { return a.first->before(*b.first); });
        for (const auto& [place, puck] : line) lines[element].push_back(puck);
    }
    return lines;
}

std::vector<TextRow> delay_rows(Simulation& simulation, const std::string& filter,
                                const std::function<std::string(const Element&)>& state) {
    std::vector<TextRow> rows;
    const auto lines = lines_of(simulation);
    for (const Element* element : simulation.elements())
        if (const auto line = lines.find(element); line != lines.end())
            rows.push_back({"line of " + element->label(), state(*element), labels_of(line->second, filter)});
    for (const auto& [owner, value, waiters] : SimulationView{simulation}.delay_lists())
        rows.push_back({"conditions on " + (owner != nullptr ? owner->label() : "a variable"),
                        owner != nullptr ? state(*owner) : value, labels_of(waiters, filter)});
    return rows;
}

std::string state_of(const Element& element) {
    if (std::string value = element.value_text(); !value.empty()) return value;
    std::string state;
    for (const Metric& metric : element.summary().metrics)
        if (metric.shown == Metric::Shown::always && is_state(metric.role))
            state.append(state.empty() ? "" : ", ").append(metric.name).append(" ").append(readable(metric.value));
    return state;
}

bool mentions(const std::string& text, const std::string& filter) {
    return plain_name(text).find(plain_name(filter)) != std::string::npos;
}

std::string labels_of(std::vector<Puck> pucks, const std::string& filter) {
    const std::size_t shown = filter == "all" ? pucks.size() : std::min(pucks.size(), most_in_a_cell);
    if (shown < pucks.size() && !filter.empty())
        std::stable_partition(pucks.begin(), pucks.end(), [&](Puck puck) { return mentions(puck.label(), filter); });
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text.append(i > 0 ? " " : "").append(pucks[i].label());
    return shown < pucks.size() ? fmt::format("{} and {} more", text, pucks.size() - shown) : text;
}

}  // namespace pucksim::detail
