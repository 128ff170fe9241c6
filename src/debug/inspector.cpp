#include "inspector.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <map>

#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/wait.hpp>
#include <pucksim/observe/narrator.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_rows = 20;
constexpr std::size_t most_in_a_cell = 8;

bool mentions(const std::string& text, const std::string& filter) {
    return plain_name(text).find(plain_name(filter)) != std::string::npos;
}

/// Of a list that is cut, those that match the filter are shown first.
std::string labels_of(std::vector<Puck> pucks, const std::string& filter = "") {
    const std::size_t shown = filter == "all" ? pucks.size() : std::min(pucks.size(), most_in_a_cell);
    if (shown < pucks.size() && !filter.empty())
        std::stable_partition(pucks.begin(), pucks.end(), [&](Puck puck) { return mentions(puck.label(), filter); });
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text += (i > 0 ? " " : "") + pucks[i].label();
    return shown < pucks.size() ? fmt::format("{} and {} more", text, pucks.size() - shown) : text;
}

const Wait* pending_wait(Puck puck) {
    const Wait* wait = Scheduler::alive(puck)->wait;
    return wait != nullptr && wait->pending() ? wait : nullptr;
}

/// Those in each element's line, in its order.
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

/// In order of their oldest waiter.
std::vector<const DelayList*> delay_lists_of(const Simulation& simulation) {
    std::vector<const DelayList*> lists;
    std::set<const DelayList*> seen;
    for (const Puck puck : simulation.pucks())
        if (const Wait* wait = pending_wait(puck))
            for (const DelayList* list : wait->delay_lists())
                if (seen.insert(list).second) lists.push_back(list);
    return lists;
}

}  // namespace

std::string state_of(const Element& element) {
    if (std::string value = element.value_text(); !value.empty()) return value;
    std::vector<std::string> parts;
    for (const Metric& metric : element.summary().metrics)
        for (const char* name :
             {"value", "count", "arrivals", "capacity", "in_use", "contents", "size", "still_waiting", "available"})
            if (metric.name == name && metric.shown == Metric::Shown::always)
                parts.push_back(metric.name + " " + readable(metric.value));
    return fmt::format("{}", fmt::join(parts, ", "));
}

void Inspector::print(TextRow header, std::size_t count, const Rows& row_at, const std::string& filter) const {
    const bool filtered = !filter.empty() && filter != "all";
    std::vector<TextRow> rows{std::move(header)};
    std::size_t left_out = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const bool full = rows.size() > most_rows && filter != "all";
        if (full && !filtered) {
            left_out = count - i;
            break;
        }
        TextRow row = row_at(i);
        if (filtered &&
            std::none_of(row.begin(), row.end(), [&](const std::string& cell) { return mentions(cell, filter); }))
            continue;
        full ? void(++left_out) : rows.push_back(std::move(row));
    }
    out_ << (rows.size() > 1 ? aligned(rows, rows.front().size()) : filtered ? "None matches.\n" : "None.\n");
    if (left_out > 0) fmt::print(out_, "... and {} more. Add a word to filter by, or 'all'.\n", left_out);
}

void Inspector::print_pucks(const std::vector<Puck>& pucks, const std::string& title, const std::string& filter) const {
    const auto row_at = [&](std::size_t i) -> TextRow {
        const Puck puck = pucks[i];
        return {puck.label(), std::string{to_string(puck.state())}, fmt::to_string(puck.priority()), puck.site().text(),
                puck.waiting_for()};
    };
    print({title, "state", "priority", "line", "waits for"}, pucks.size(), row_at, filter);
}

void Inspector::print_events(const std::vector<Event*>& events, const std::string& filter) const {
    const auto row_at = [&](std::size_t i) -> TextRow {
        Event& event = *events[i];
        const Time time = event.place == Event::Place::chain ? simulation_.now() : Time::from_ticks(event.rank);
        const bool is_puck = event.kind == Event::Kind::resume || event.kind == Event::Kind::retest;
        const std::string what =
            is_puck ? static_cast<Record&>(event).handle().label() : static_cast<const Action&>(event).describe();
        return {to_string(time), event.kind == Event::Kind::retest ? what + ", if its condition is true" : what,
                fmt::to_string(event.priority),
                (is_puck ? static_cast<Record&>(event).site : static_cast<const Action&>(event).site()).text()};
    };
    print({"time", "event", "priority", "line"}, events.size(), row_at, filter);
}

void Inspector::pucks(const std::string& filter) const { print_pucks(simulation_.pucks(), "puck", filter); }

void Inspector::current(const std::string& filter) const {
    std::vector<Event*> events;
    for (Event& event : simulation_.scheduler().chain) events.push_back(&event);
    print_events(events, filter);
}

void Inspector::future(const std::string& filter) const {
    std::vector<Event*> events;
    for (Event& event : simulation_.scheduler().background) events.push_back(&event);
    for (Event* event : simulation_.scheduler().future.in_order()) events.push_back(event);
    std::stable_sort(events.begin(), events.end(), [](const Event* a, const Event* b) { return a->rank < b->rank; });
    print_events(events, filter);
}

void Inspector::delays(const std::string& filter) const {
    const std::vector<const DelayList*> lists = delay_lists_of(simulation_);
    auto lines = lines_of(simulation_);
    std::vector<Element*> elements = simulation_.elements();
    std::erase_if(elements, [&](const Element* element) { return !lines.contains(element); });
    const auto row_at = [&](std::size_t i) -> TextRow {
        if (i < elements.size())
            return {"line of " + elements[i]->label(), state_of(*elements[i]), labels_of(lines[elements[i]], filter)};
        const DelayList& list = *lists[i - elements.size()];
        if (list.owner() == nullptr)
            return {"conditions on a variable", unnamed_value(list), labels_of(list.waiters(), filter)};
        return {"conditions on " + list.owner()->label(), state_of(*list.owner()), labels_of(list.waiters(), filter)};
    };
    print({"list", "now", "pucks"}, elements.size() + lists.size(), row_at, filter);
}

void Inspector::sets(const std::string& filter) const {
    std::vector<TextRow> rows;
    for (const Element* element : simulation_.elements())
        for (const Element::PuckGroup& group : element->groups())
            rows.push_back({element->name(), group.name, labels_of(group.pucks, filter)});
    print(
        {"element", "list", "pucks"}, rows.size(), [&](std::size_t i) { return rows[i]; }, filter);
}

void Inspector::stats(const std::string& filter) const {
    std::vector<TextRow> rows;
    for (const Summary& element : simulation_.summaries())
        for (const Metric& metric : element.metrics)
            if (metric.is_shown() || filter == "all")
                rows.push_back({element.name + "." + metric.name, readable(metric.value)});
    print(
        {"metric", "so far"}, rows.size(), [&](std::size_t i) { return rows[i]; }, filter);
}

void Inspector::show(const std::string& name) const {
    const auto [element, filter] = element_at_start_of(name);
    if (element == nullptr) {
        const std::vector<std::string> pucks = puck_names();
        if (name.find('#') != std::string::npos || parse_whole(name) ||
            std::find(pucks.begin(), pucks.end(), name) != pucks.end())
            return print_pucks({puck_called(name)}, "puck", "");
        throw BadCommand(fmt::format("There is no element '{}'. {}", name, hint(name, element_names())));
    }
    fmt::print(out_, "{}\n",
               one_line(fmt::format("{} ({}): {}", element->label(), element->site().text(), state_of(*element))));
    const auto print_any = [&, &wanted = filter](const std::vector<Puck>& pucks, const std::string& title) {
        if (!pucks.empty()) print_pucks(pucks, title, wanted);
    };
    print_any(element->holders(), "holder");
    print_any(lines_of(simulation_)[element], "waiter");
    for (const DelayList* list : delay_lists_of(simulation_))
        if (list->owner() == element) print_any(list->waiters(), "condition of");
    for (const Element::PuckGroup& group : element->groups()) print_any(group.pucks, group.name);
}

void Inspector::list(Site site, int lines_around) const {
    std::ifstream source{site.file != nullptr ? site.file : ""};
    if (!source && lines_around > 0)
        throw BadCommand(fmt::format("The source {} cannot be read from here.", site.file != nullptr ? site.file : ""));
    std::string text;
    for (long line = 1; line <= site.line + lines_around && std::getline(source, text); ++line)
        if (line >= site.line - lines_around)
            fmt::print(out_, "{}{:>5}  {}\n", line == site.line && lines_around > 0 ? '>' : ' ', line, text);
}

Puck Inspector::puck_called(const std::string& name) const {
    const std::string pattern = parse_whole(name) ? "#" + name : name;
    std::vector<Puck> pucks = simulation_.pucks();
    std::erase_if(pucks, [&](Puck puck) { return !is_called(puck, pattern); });
    if (pucks.size() == 1) return pucks.front();
    if (!pucks.empty()) throw BadCommand(fmt::format("Which one? There are {}.", labels_of(pucks)));
    if (pattern.find('#') != std::string::npos)
        throw BadCommand(fmt::format("No puck {} is alive. 'pucks' lists those that are.", pattern));
    throw BadCommand(fmt::format("No puck '{}' is alive. {}", name, hint(name, puck_names())));
}

const Element* Inspector::element_called(const std::string& name) const {
    const Element* alike = nullptr;
    for (const Element* element : simulation_.elements()) {
        if (element->name() == name) return element;
        if (alike == nullptr && plain_name(element->name()) == plain_name(name)) alike = element;
    }
    return alike;
}

std::pair<const Element*, std::string> Inspector::element_at_start_of(const std::string& words) const {
    // Names may have spaces, so it is the longest start of the text that is one.
    for (std::size_t end = words.size(); end != std::string::npos && end > 0; end = words.find_last_of(" =", end - 1))
        if (const Element* element = element_called(words.substr(0, end)))
            return {element, boost::trim_copy(words.substr(end))};
    return {};
}

std::vector<std::string> Inspector::element_names() const {
    std::vector<std::string> names;
    for (const Element* element : simulation_.elements()) names.push_back(element->name());
    return names;
}

std::vector<std::string> Inspector::puck_names() const {
    std::set<std::string_view> names;
    for (const Puck puck : simulation_.pucks()) names.insert(puck.name());
    return {names.begin(), names.end()};
}

}  // namespace pucksim::detail
