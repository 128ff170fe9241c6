#include "breakpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include <pucksim/kernel/detail/read_time.hpp>
#include <pucksim/platform/packing.hpp>
#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {
namespace {

bool is_file(std::string_view path, std::string_view ending) {
    return path.ends_with(ending) && (path.size() == ending.size() || path[path.size() - ending.size() - 1] == '/');
}

double number_in(const std::string& value) { return value == "true" ? 1 : value == "false" ? 0 : parse_number(value); }

}  // namespace

Time time_in(const std::string& text, const Simulation& simulation) {
    try {
        return read_time(text, simulation.options().unit);
    } catch (const std::invalid_argument& problem) {
        throw BadCommand(fmt::format("No: {}.", problem.what()));
    }
}

bool Breakpoints::Breakpoint::is_hit_by(const Happening& happening) const {
    const bool is_element = happening.element != nullptr && happening.element->name() == name;
    switch (kind) {
        case Kind::puck: return happening.kind == Happening::Kind::run && is_called(happening.puck, name);
        case Kind::line:
            return happening.site.line == line && happening.kind == Happening::Kind::wait &&
                   is_file(happening.site.file, name);
        case Kind::element: return is_element;
        case Kind::watch:
            if (!is_element || !happening.is(ElementEvent::Kind::set)) return false;
            return !value ||
                   (happening.amount ? *happening.amount == number_in(*value) : happening.text == '"' + *value + '"');
        default: return false;
    }
}

std::string Breakpoints::add(Breakpoint breakpoint) {
    const auto added = all_.emplace(++last_number_, std::move(breakpoint)).first;
    return fmt::format("Breakpoint {}: {}.", added->first, added->second.description);
}

std::string Breakpoints::add_break(const std::string& place, const Inspector& inspector, const Simulation& simulation) {
    using Kind = Breakpoint::Kind;
    const auto for_puck = [&](const std::string& name) {
        return add({Kind::puck, fmt::format("after {} runs", name), name});
    };
    if (place.starts_with("puck ")) {
        const std::string name = boost::trim_copy(place.substr(5));
        return for_puck(parse_whole(name) ? "#" + name : name);
    }
    const Element* element = inspector.element_called(place);
    if (element != nullptr && element->kind() == std::string_view{"source"}) return for_puck(element->name());
    if (element != nullptr)
        return add({Kind::element, "when anything happens to " + element->label(), element->name()});

    std::vector<std::string> names = inspector.puck_names();
    const std::size_t mark = place.rfind('#');
    if (std::find(names.begin(), names.end(), place) != names.end() ||
        (mark != std::string::npos && parse_whole(place.substr(mark + 1)) > 0))
        return for_puck(place);

    const bool is_numeric = place.find_first_of("0123456789.-") == 0;
    if (const std::size_t colon = place.rfind(':');
        colon != std::string::npos && colon > 0 && std::isnan(parse_number(place.substr(0, colon)))) {
        const std::int64_t line = parse_whole(place.substr(colon + 1)).value_or(0);
        if (line < 1) throw BadCommand("A line is FILE:NUMBER, such as bank.cpp:12.");
        return add({.kind = Kind::line,
                    .description = "when a puck waits at " + place,
                    .name = place.substr(0, colon),
                    .line = line});
    }
    if (is_numeric) {
        const Time time = time_in(place, simulation);
        return add({.kind = Kind::time, .description = "at time " + to_string(time), .time = time});
    }
    for (std::string& name : inspector.element_names()) names.push_back(std::move(name));
    throw BadCommand(
        fmt::format("There is no element or puck '{}'. {} For a puck that is still to come, write: break puck {}",
                    place, hint(place, names), place));
}

std::string Breakpoints::add_watch(const std::string& words, const Inspector& inspector) {
    const auto [element, rest] = inspector.element_at_start_of(words);
    if (element == nullptr)
        throw BadCommand(fmt::format("There is no named Control '{}'. {}", words,
                                     hint(words.substr(0, words.find(' ')), inspector.element_names())));
    const std::string_view kind = element->kind();
    if (kind != "control" && kind != "level")
        throw BadCommand(fmt::format("Only a Control or a Level can be watched. For this {}, write: break {}", kind,
                                     element->name()));
    if (rest.empty())
        return add({Breakpoint::Kind::watch, fmt::format("when {} changes", element->name()), element->name()});
    const std::string value =
        boost::trim_copy_if(rest, [](char letter) { return letter == ' ' || letter == '=' || letter == '"'; });
    if (!element->value_text().starts_with('"') && std::isnan(number_in(value)))
        throw BadCommand(fmt::format("'{}' is not a value that {} can have. Write: watch NAME, or watch NAME VALUE",
                                     value, element->name()));
    return add({.kind = Breakpoint::Kind::watch,
                .description = fmt::format("when {} becomes {}", element->name(), value),
                .name = element->name(),
                .value = value});
}

std::string Breakpoints::remove(const std::string& which) {
    if (which == "all") return fmt::format("Deleted {}.", std::exchange(all_, {}).size());
    if (all_.erase(parse_whole(which).value_or(0)) == 0)
        throw BadCommand(fmt::format("There is no breakpoint '{}'. 'break' lists them.", which));
    return fmt::format("Deleted breakpoint {}.", which);
}

std::string Breakpoints::list() const {
    std::string text;
    for (const auto& [number, breakpoint] : all_)
        text += fmt::format("{}{}: {}", text.empty() ? "" : "\n", number, breakpoint.description);
    return text.empty() ? "There are no breakpoints." : text;
}

std::optional<std::string> Breakpoints::hit_by(const Happening& happening) const {
    for (const auto& [number, breakpoint] : all_)
        if (breakpoint.is_hit_by(happening))
            return fmt::format("Breakpoint {}: {}.", number,
                               happening.element != nullptr ? happening.sentence() : breakpoint.description);
    return std::nullopt;
}

std::optional<std::string> Breakpoints::hit_at(Time time) const {
    for (const auto& [number, breakpoint] : all_)
        if (breakpoint.kind == Breakpoint::Kind::time && breakpoint.time == time)
            return fmt::format("Breakpoint {}: {}.", number, breakpoint.description);
    return std::nullopt;
}

Time Breakpoints::next_time_after(Time time) const {
    Time next = Time::never();
    for (const auto& [number, breakpoint] : all_)
        if (breakpoint.kind == Breakpoint::Kind::time && breakpoint.time > time) next = std::min(next, breakpoint.time);
    return next;
}

void Breakpoints::pack(std::string& bytes) const {
    detail::pack(bytes, last_number_);
    for (const auto& [number, point] : all_) {
        detail::pack(bytes, number);
        detail::pack(bytes, point.kind);
        pack_all(bytes, point.description);
        pack_all(bytes, point.name);
        detail::pack(bytes, point.time);
        detail::pack(bytes, point.line);
        detail::pack(bytes, point.value.has_value());
        if (point.value) pack_all(bytes, *point.value);
    }
}

void Breakpoints::unpack(std::string_view& bytes) {
    using detail::unpack;
    last_number_ = unpack<std::int64_t>(bytes);
    for (all_.clear(); !bytes.empty();) {
        Breakpoint& point = all_[unpack<std::int64_t>(bytes)];
        point = {unpack<Breakpoint::Kind>(bytes), unpack_all<std::string>(bytes), unpack_all<std::string>(bytes),
                 unpack<Time>(bytes), unpack<long>(bytes)};
        if (unpack<bool>(bytes)) point.value = unpack_all<std::string>(bytes);
    }
}

}  // namespace pucksim::detail
