#include "breakpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <limits>

#include <pucksim/flow/rate_level.hpp>
#include <pucksim/kernel/calendar.hpp>
#include <pucksim/text/spelling.hpp>

#include "source_lines.hpp"

namespace pucksim::detail {
namespace {

double number_in(std::string_view value) { return value == "true" ? 1 : value == "false" ? 0 : parse_number(value); }

bool is_variable(const Element& element) {
    const std::string_view kind = element.kind();
    return kind == "control" || kind == "level";
}

double precision_of(double number) { return std::abs(number) * std::numeric_limits<double>::epsilon(); }

const RateLevel* as_tank(const Element* element) { return dynamic_cast<const RateLevel*>(element); }

Breakpoint on_element(const Element& element) {
    return {Breakpoint::Kind::element, "when anything happens to " + element.label(), element.name()};
}

/// An empty name means the element's value. The name "waiting" means the length of its line, as in a model's code.
std::optional<double> metric_of(const Element& element, std::string_view name) {
    if (const std::string value = element.value_text(); name.empty() && !value.empty()) {
        // The number may be followed by words, as in "2 at a rate of 0.5".
        const double number = parse_number(value.substr(0, value.find(' ')));
        if (!std::isnan(number) || is_variable(element)) return number;
    }
    for (const Metric& metric : element.summary().metrics)
        if (metric.name == name || (name.empty() && metric.role == Metric::Role::level) ||
            (name == "waiting" && metric.role == Metric::Role::waiting))
            return metric.value;
    return std::nullopt;
}

}  // namespace

ShortText::ShortText(std::string_view text) : size_(text.copy(letters_.data(), letters_.size())) {
    if (size_ < text.size()) throw BadCommand(fmt::format("A breakpoint can have {} characters at most.", size_));
}

double figure_of(const Breakpoint& condition, const Inspector& inspector) {
    const Element* element = inspector.element_called(std::string{condition.name.view()});
    if (const RateLevel* tank = as_tank(element); tank != nullptr && condition.follows_tank) {
        // A tank may pass a value between two ticks, so it counts as equal to the value while it is that close.
        const bool tests_equality = condition.relation.less == condition.relation.greater;
        const double step = std::abs(tank->net_rate()) / Time::ticks_per_unit + precision_of(condition.number);
        return tests_equality && std::abs(tank->value() - condition.number) <= step ? condition.number : tank->value();
    }
    return (element != nullptr ? metric_of(*element, condition.detail.view()) : std::nullopt).value_or(NAN);
}

Time next_crossing(const Breakpoint& condition, const Inspector& inspector, Time now) {
    const RateLevel* tank = as_tank(inspector.element_called(std::string{condition.name.view()}));
    if (tank == nullptr || tank->net_rate() == 0) return Time::never();
    const double way = condition.number - tank->value();
    const double time = std::max(std::abs(way), precision_of(condition.number)) / std::abs(tank->net_rate());
    if (way * tank->net_rate() < 0 || double{now} + time >= Time::most_units) return Time::never();
    return now + std::max(Time{time}, Time::from_ticks(1));
}

std::string Breakpoint::announcement(const Happening* happening) const {
    const bool is_at_element = happening != nullptr && happening->element != nullptr;
    return fmt::format("Breakpoint {}: {}.", id, is_at_element ? happening->sentence() : description.view());
}

bool Breakpoint::becomes_true(double figure) {
    return !std::exchange(was_true, relation.holds(figure, number)) && was_true;
}

bool Breakpoint::is_hit_by(const Happening& happening) {
    const bool is_element = happening.element != nullptr && happening.element->name() == name.view();
    const bool is_set = is_element && happening.is(ElementEvent::Kind::set);
    const std::string_view text = happening.text;
    switch (kind) {
        case Kind::puck: return happening.kind == Happening::Kind::run && is_called(happening.puck, name.view());
        case Kind::line:
            return happening.site.line == line && happening.kind == Happening::Kind::wait &&
                   is_file(happening.site.file, name.view());
        case Kind::element: return is_element;
        case Kind::watch:
            if (!is_set || !relation.equal) return is_set;
            return happening.amount ? *happening.amount == number
                                    : text.size() >= 2 && text.substr(1, text.size() - 2) == detail.view();
        case Kind::condition:
            if (detail.view().empty() && !follows_tank) return is_set && becomes_true(happening.amount.value_or(NAN));
            is_untested = is_untested || is_element;
            return false;
        default: return false;
    }
}

std::string Breakpoints::add(Breakpoint breakpoint) {
    if (all_.size() == most) throw BadCommand(fmt::format("There can be {} breakpoints at most. Delete some.", most));
    breakpoint.id = ++last_id_;
    return all_.emplace_back(breakpoint).announcement(nullptr);
}

std::string Breakpoints::add_break(const std::string& place, const Inspector& inspector) {
    using Kind = Breakpoint::Kind;
    const auto for_puck = [&](const std::string& name) {
        return add({Kind::puck, fmt::format("when {} runs", name), name});
    };
    if (place.starts_with("puck ")) {
        const std::string name = boost::trim_copy(place.substr(5));
        return for_puck(parse_whole(name) ? "#" + name : name);
    }
    if (const Element* element = inspector.element_called(place))
        return element->kind() == std::string_view{"source"} ? for_puck(element->name()) : add(on_element(*element));

    std::vector<std::string> names = inspector.puck_names();
    const std::size_t mark = place.rfind('#');
    if (std::find(names.begin(), names.end(), place) != names.end() ||
        (mark != std::string::npos && parse_whole(place.substr(mark + 1)) > 0))
        return for_puck(place);
    if (place.find_first_of("<=>") != std::string::npos) return add_condition(place, inspector);
    const bool is_date = starts_with_date(place);
    if (const std::size_t colon = place.rfind(':');
        !is_date && colon != std::string::npos && colon > 0 && std::isnan(parse_number(place.substr(0, colon))))
        return add_line(place, inspector);
    if (is_date || place.find_first_of("0123456789.-") == 0) {
        const Time time = inspector.time_in(place);
        return add({.kind = Kind::time,
                    .description = "at time " + time_and_date(inspector.simulation(), time),
                    .time = time});
    }
    for (std::string& name : inspector.element_names()) names.push_back(std::move(name));
    throw BadCommand(
        fmt::format("There is no element or puck '{}'. {} For a puck that is still to come, write: break puck {}",
                    place, hint(place, names), place));
}

std::string Breakpoints::add_line(const std::string& place, const Inspector& inspector) {
    const std::string file = place.substr(0, place.rfind(':'));
    const std::int64_t line = parse_whole(place.substr(file.size() + 1)).value_or(0);
    if (line < 1) throw BadCommand("A line is FILE:NUMBER, such as bank.cpp:12.");
    return add({.kind = Breakpoint::Kind::line,
                .description = "when a puck waits at " + place,
                .name = file,
                .line = line}) +
           warning_about(file, line, inspector.simulation());
}

std::string Breakpoints::add_condition(const std::string& words, const Inspector& inspector) {
    const std::size_t end = words.find_last_of("<=>") + 1;
    const std::size_t start = words.find_last_not_of("<=>!", end - 1) + 1;
    const std::string sign = words.substr(start, end - start);
    const std::string subject = boost::trim_copy(words.substr(0, start));
    const std::string value = boost::trim_copy(words.substr(end));
    constexpr std::string_view signs[] = {"<", "<=", "==", "!=", ">=", ">"};
    if (std::find(std::begin(signs), std::end(signs), sign) == std::end(signs) || std::isnan(number_in(value)))
        throw BadCommand("A condition is a name, one of < <= == != >= >, and a number, such as: stock < 2");

    const std::size_t dot = inspector.element_called(subject) != nullptr ? std::string::npos : subject.rfind('.');
    const std::string name = subject.substr(0, dot);
    const std::string metric = dot == std::string::npos ? "" : subject.substr(dot + 1);
    const Element* element = inspector.element_called(name);
    if (element == nullptr)
        throw BadCommand(fmt::format("There is no element '{}'. {}", name, hint(name, inspector.element_names())));
    const std::optional<double> figure = metric_of(*element, metric);
    if (metric.empty() && figure && std::isnan(*figure))
        throw BadCommand(fmt::format("{0} is not a number. Write: watch {0} VALUE", element->name()));
    if (!figure) {
        std::vector<std::string> metrics;
        for (const Metric& known : element->summary().metrics) metrics.push_back(name + '.' + known.name);
        throw BadCommand(fmt::format("There is no figure '{}'. {}", subject, hint(subject, metrics)));
    }
    const Breakpoint::Relation relation{
        sign[0] == '<' || sign == "!=", sign.ends_with('=') && sign != "!=", sign[0] == '>' || sign == "!="};
    return add({.kind = Breakpoint::Kind::condition,
                .description = fmt::format("when {} {} {}", subject, sign, value),
                .name = element->name(),
                .detail = metric,
                .relation = relation,
                .number = number_in(value),
                .follows_tank = as_tank(element) != nullptr && (metric.empty() || metric == "value")}) +
           (relation.holds(*figure, number_in(value))
                ? " The condition is true already, so the run stops when it next becomes true."
                : "");
}

std::string Breakpoints::add_watch(const std::string& words, const Inspector& inspector) {
    const auto [element, rest] = inspector.element_at_start_of(words);
    if (rest.find_first_of("<>!") == 0) return add_condition(words, inspector);
    if (element == nullptr)
        throw BadCommand(fmt::format("There is no named Control or other element '{}'. {}", words,
                                     hint(words.substr(0, words.find(' ')), inspector.element_names())));
    if (rest.empty() && !is_variable(*element)) return add(on_element(*element));
    if (rest.empty())
        return add({Breakpoint::Kind::watch, fmt::format("when {} changes", element->name()), element->name()});
    const std::string value =
        boost::trim_copy_if(rest, [](char letter) { return letter == ' ' || letter == '=' || letter == '"'; });
    if (!is_variable(*element) && !std::isnan(number_in(value)) && metric_of(*element, ""))
        return add_condition(element->name() + " == " + value, inspector);
    if (!is_variable(*element) || (!element->value_text().starts_with('"') && std::isnan(number_in(value))))
        throw BadCommand(fmt::format("'{}' is not a value that {} can have. Write: watch NAME, or watch NAME VALUE",
                                     value, element->name()));
    return add({.kind = Breakpoint::Kind::watch,
                .description = fmt::format("when {} becomes {}", element->name(), value),
                .name = element->name(),
                .detail = value,
                .relation = {.equal = true},
                .number = number_in(value)});
}

std::string Breakpoints::remove(const std::string& which) {
    const std::size_t before = all_.size();
    const auto is_meant = [&](const Breakpoint& one) { return which == "all" || parse_whole(which) == one.id; };
    all_.erase(std::remove_if(all_.begin(), all_.end(), is_meant), all_.end());
    if (which == "all") return fmt::format("Deleted {}.", before);
    if (all_.size() == before) throw BadCommand(fmt::format("There is no breakpoint '{}'. 'break' lists them.", which));
    return fmt::format("Deleted breakpoint {}.", which);
}

std::string Breakpoints::list() const {
    std::string text;
    for (const Breakpoint& breakpoint : all_)
        text += fmt::format("{}{}: {}", text.empty() ? "" : "\n", breakpoint.id, breakpoint.description.view());
    return text.empty() ? "There are no breakpoints." : text;
}

Time Breakpoints::next_time_after(Time time) const {
    Time next = Time::never();
    for (const Breakpoint& breakpoint : all_)
        if (breakpoint.kind == Breakpoint::Kind::time && breakpoint.time > time) next = std::min(next, breakpoint.time);
    return next;
}

void Breakpoints::prime(const Inspector& inspector) {
    for (Breakpoint& breakpoint : all_)
        if (breakpoint.kind == Breakpoint::Kind::condition && !breakpoint.is_untested)
            breakpoint.becomes_true(figure_of(breakpoint, inspector));
}

}  // namespace pucksim::detail
