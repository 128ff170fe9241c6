#include <pucksim/observe/lists.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <pucksim/kernel/action.hpp>
#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/wait.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_in_a_cell = 8;

bool is_state(std::string_view metric) {
    static constexpr std::string_view names[] = {"value",    "count", "arrivals",      "capacity", "in_use",
                                                 "contents", "size",  "still_waiting", "available"};
    return std::find(std::begin(names), std::end(names), metric) != std::end(names);
}

}  // namespace

const Wait* pending_wait(Puck puck) {
    const Wait* wait = Scheduler::alive(puck)->wait;
    return wait != nullptr && wait->pending() ? wait : nullptr;
}

std::vector<Event*> current_events(Simulation& simulation) {
    std::vector<Event*> events;
    for (Event& event : detail::scheduler_of(simulation).chain) events.push_back(&event);
    return events;
}

std::vector<Event*> future_events(Simulation& simulation) {
    std::vector<Event*> events;
    for (Event& event : detail::scheduler_of(simulation).background) events.push_back(&event);
    for (Event* event : detail::scheduler_of(simulation).future.in_order()) events.push_back(event);
    std::stable_sort(events.begin(), events.end(), [](const Event* a, const Event* b) { return a->rank < b->rank; });
    return events;
}

TextRow event_row(const Simulation& simulation, Event& event) {
    const Time time = event.place == Event::Place::chain ? simulation.now() : Time::from_ticks(event.rank);
    const bool is_puck = event.kind == Event::Kind::resume || event.kind == Event::Kind::retest;
    const std::string what =
        is_puck ? static_cast<Record&>(event).handle().label() : static_cast<const Action&>(event).describe();
    return {to_string(time), event.kind == Event::Kind::retest ? what + ", if its condition is true" : what,
            fmt::to_string(event.priority),
            (is_puck ? static_cast<Record&>(event).site : static_cast<const Action&>(event).site()).text()};
}

std::map<const Element*, std::vector<Puck>> lines_of(const Simulation& simulation) {
    std::map<const Element*, std::vector<std::pair<const Ranked*, Puck>>> places;
    for (const Puck puck : simulation.pucks())
        if (const Wait* wait = pending_wait(puck))
            for (const auto& [element, place] : wait->places()) places[element].emplace_back(place, puck);
    std::map<const Element*, std::vector<Puck>> lines;
    for (auto& [element, line] : places) {
        std::stable_sort(line.begin(), line.end(),
                         [](const auto& a, const auto& b) { return a.first->before(*b.first); });
        for (const auto& [place, puck] : line) lines[element].push_back(puck);
    }
    return lines;
}

std::vector<const DelayList*> delay_lists_of(const Simulation& simulation) {
    std::vector<const DelayList*> lists;
    std::set<const DelayList*> seen;
    for (const Puck puck : simulation.pucks())
        if (const Wait* wait = pending_wait(puck))
            for (const DelayList* list : wait->delay_lists())
                if (seen.insert(list).second) lists.push_back(list);
    return lists;
}

std::vector<TextRow> delay_rows(const Simulation& simulation, const std::string& filter,
                                const std::function<std::string(const Element&)>& state) {
    std::vector<TextRow> rows;
    const auto lines = lines_of(simulation);
    for (const Element* element : simulation.elements())
        if (const auto line = lines.find(element); line != lines.end())
            rows.push_back({"line of " + element->label(), state(*element), labels_of(line->second, filter)});
    for (const DelayList* list : delay_lists_of(simulation)) {
        const Element* owner = list->owner();
        rows.push_back({"conditions on " + (owner != nullptr ? owner->label() : "a variable"),
                        owner != nullptr ? state(*owner) : unnamed_value(*list), labels_of(list->waiters(), filter)});
    }
    return rows;
}

std::string state_of(const Element& element) {
    if (std::string value = element.value_text(); !value.empty()) return value;
    std::string state;
    for (const Metric& metric : element.summary().metrics)
        if (metric.shown == Metric::Shown::always && is_state(metric.name))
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
