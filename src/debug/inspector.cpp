#include "inspector.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <fstream>

#include <pucksim/dates/detail/spelling.hpp>
#include <pucksim/kernel/calendar.hpp>
#include <pucksim/kernel/detail/read_time.hpp>
#include <pucksim/observe/lists.hpp>
#include <pucksim/observe/narrator.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/spelling.hpp>

#include "../input/written_date.hpp"
#include "vehicles.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_rows = 20;

Time time_of_date(const std::string& text, const SimulationCalendar* calendar) {
    if (calendar == nullptr) throw std::invalid_argument("it is a date, but the model has no SimulationCalendar");
    const std::optional<WrittenDate> date = WrittenDate::parse(text);
    if (!date || !date->shows_its_order())
        throw std::invalid_argument("write a date as 2027-03-23 or 2027-03-23 08:00");
    const std::optional<LocalTime> shown = date->read(DateOrder::unknown);
    if (!shown) throw std::invalid_argument("there is no such date");
    const DateTime moment = calendar->zone().resolve(date->at(*shown));
    if (moment < calendar->date_time_at(0))
        throw std::invalid_argument("the run starts later, on " + to_string(calendar->clock_at(0)));
    if (moment > calendar->date_time_at(Time::most_units - 1))
        throw std::invalid_argument("it is beyond the clock's range");
    return calendar->time_of(moment);
}

}  // namespace

bool starts_with_date(const std::string& text) {
    if (!std::isnan(parse_number(text))) return false;
    return WrittenDate::parse(text) || WrittenDate::parse(text.substr(0, text.rfind(' ')));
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

void Inspector::print(TextRow header, const std::vector<TextRow>& rows, const std::string& filter) const {
    const auto row_at = [&](std::size_t i) { return rows[i]; };
    print(std::move(header), rows.size(), row_at, filter);
}

void Inspector::print_pucks(const std::vector<Puck>& pucks, const std::string& title, const std::string& filter) const {
    const auto row_at = [&](std::size_t i) -> TextRow {
        const Puck puck = pucks[i];
        return {described(puck), std::string{to_string(puck.state())}, fmt::to_string(puck.priority()),
                puck.site().text(), puck.waiting_for()};
    };
    print({title, "state", "priority", "line", "waits for"}, pucks.size(), row_at, filter);
}

void Inspector::print_events(const std::vector<SimulationView::Pending>& events, const std::string& filter) const {
    const auto row_at = [&](std::size_t i) {
        TextRow row = event_row(events[i]);
        if (const Puck puck = events[i].puck) row[1].replace(0, puck.label().size(), described(puck));
        return row;
    };
    print({"time", "event", "priority", "line"}, events.size(), row_at, filter);
}

void Inspector::pucks(const std::string& filter) const { print_pucks(simulation_.pucks(), "puck", filter); }

void Inspector::current(const std::string& filter) const { print_events(view_.current_events(), filter); }

void Inspector::future(const std::string& filter) const { print_events(view_.future_events(), filter); }

void Inspector::delays(const std::string& filter) const {
    print({"list", "now", "pucks"}, delay_rows(simulation_, filter), filter);
}

void Inspector::sets(const std::string& filter) const {
    std::vector<TextRow> rows;
    for (const Element* element : simulation_.elements())
        for (const Element::PuckGroup& group : element->groups())
            rows.push_back({element->name(), group.name, labels_of(group.pucks, filter)});
    print({"element", "list", "pucks"}, rows, filter);
}

void Inspector::stats(const std::string& filter) const {
    std::vector<TextRow> rows;
    for (const Summary& element : simulation_.summaries())
        for (const Metric& metric : element.metrics)
            if (metric.is_shown() || filter == "all")
                rows.push_back({element.name + "." + metric.name, readable(metric.value)});
    print({"metric", "so far"}, rows, filter);
}

void Inspector::elements(const std::string& filter) const {
    const std::vector<Element*> all = simulation_.elements();
    const auto row_at = [&](std::size_t i) -> TextRow { return {all[i]->name(), all[i]->kind(), state_of(*all[i])}; };
    print({"element", "kind", "now"}, all.size(), row_at, filter);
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
    if (const auto* fleet = dynamic_cast<const Fleet*>(element))
        print({"vehicle", "state", "place", "cargo", "driver"}, vehicle_rows(*fleet), filter);
    const auto print_any = [&, &wanted = filter](const std::vector<Puck>& pucks, const std::string& title) {
        if (!pucks.empty()) print_pucks(pucks, title, wanted);
    };
    print_any(element->holders(), "holder");
    print_any(lines_of(simulation_)[element], "waiter");
    for (const SimulationView::Watched& list : view_.delay_lists())
        if (list.element == element) print_any(list.waiters, "condition of");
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

Time Inspector::time_in(const std::string& text) const {
    try {
        const SimulationCalendar* calendar = SimulationCalendar::of(simulation_);
        if (starts_with_date(text)) return time_of_date(text, calendar);
        const std::optional<Length> length = text.find(':') <= 2 ? parse_length(text) : std::nullopt;
        if (calendar != nullptr && length && *length <= 24h) return calendar->next(*length);
        return read_time(text, simulation_.options().unit);
    } catch (const std::invalid_argument& problem) {
        throw BadCommand(fmt::format("That time cannot be used: {}.", problem.what()));
    }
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
    // A name may contain spaces, so the longest prefix of the text that names an element wins.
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
