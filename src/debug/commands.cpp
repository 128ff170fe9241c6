#include <fmt/ostream.h>

#include <boost/algorithm/string/trim.hpp>
#include <iostream>

#include <pucksim/text/spelling.hpp>

#include "debugger.hpp"

namespace pucksim::detail {
namespace {

/// One command as it was typed.
struct Call {
    Debugger& debugger;
    std::string argument;
    std::ostream& out;
    Inspector inspector = debugger.inspector(out);

    void say(const std::string& text) const { out << text << '\n'; }
    Breakpoints& breakpoints() const { return debugger.breakpoints(); }

    std::uint64_t number(std::int64_t least) const {
        const std::int64_t value = argument.empty() ? 1 : parse_whole(argument).value_or(-1);
        if (value < least)
            throw BadCommand(fmt::format("'{}' must be a whole number of at least {}.", argument, least));
        return static_cast<std::uint64_t>(value);
    }
    Puck puck() const {
        if (!argument.empty()) return inspector.puck_called(argument);
        if (debugger.subject().finished())
            throw BadCommand("Name a puck: the one that ran last has finished, or none has run.");
        return debugger.subject();
    }
};

struct Command {
    std::string_view name;
    /// This is empty if the command takes no argument, and in square brackets if the argument is optional.
    std::string_view argument;
    std::string_view help;
    void (*run)(const Call&);
    /// On a terminal, an empty line repeats the command.
    bool repeats = false;
};

void help(const Call& call);

void list_source(const Call& call) {
    const Site site = call.argument.empty() ? call.debugger.last_site() : call.puck().site();
    if (site.file == nullptr) throw BadCommand("Nothing has run yet. Name a puck.");
    call.inspector.list(site, 5);
}

void add_or_list_breakpoints(const Call& call) {
    call.say(call.argument.empty() ? call.breakpoints().list()
                                   : call.breakpoints().add_break(call.argument, call.inspector));
}

// An abbreviation that fits several commands, such as "s", means the first of them.
constexpr Command commands[] = {
    {"step", "[N]", "run one puck to its next wait, or N of them", [](const Call& c) { c.debugger.step(c.number(1)); },
     true},
    {"next", "[PUCK]", "run until this puck has run again", [](const Call& c) { c.debugger.follow(c.puck()); }, true},
    {"advance", "", "run to the next clock time", [](const Call& c) { c.debugger.advance(); }, true},
    {"until", "TIME", "run until the clock reads TIME, which may be a date",
     [](const Call& c) { c.debugger.run_until(c.inspector.time_in(c.argument)); }},
    {"continue", "", "run to a breakpoint or the end; Ctrl-C pauses", [](const Call& c) { c.debugger.resume(); }},
    {"break", "[PLACE]", "stop at a TIME, a puck's NAME or #ID, a FILE:LINE, an element or 'stock < 2'; alone, list",
     add_or_list_breakpoints},
    {"back", "[N]", "go back one event, or N", [](const Call& c) { c.debugger.back(c.number(1)); }, true},
    {"goto", "EVENT", "go back or on to just after that event", [](const Call& c) { c.debugger.go_to(c.number(0)); }},
    {"reverse-continue", "", "go back to the last stop at a breakpoint", [](const Call& c) { c.debugger.reverse(); },
     true},
    {"rc", "", "short for reverse-continue", [](const Call& c) { c.debugger.reverse(); }, true},
    {"watch", "NAME [VALUE]", "stop when a Control or another element changes, or takes that value",
     [](const Call& c) { c.say(c.breakpoints().add_watch(c.argument, c.inspector)); }},
    {"pucks", "[FILTER]", "every puck, with its state and line", [](const Call& c) { c.inspector.pucks(c.argument); }},
    {"current", "[FILTER]", "the current-event chain", [](const Call& c) { c.inspector.current(c.argument); }},
    {"future", "[FILTER]", "the future events", [](const Call& c) { c.inspector.future(c.argument); }},
    {"delays", "[FILTER]", "the waiting lines and the delay lists",
     [](const Call& c) { c.inspector.delays(c.argument); }},
    {"delete", "NUMBER", "delete a breakpoint, or 'all'",
     [](const Call& c) { c.say(c.breakpoints().remove(c.argument)); }},
    {"sets", "[FILTER]", "the sets, and other lists that elements keep",
     [](const Call& c) { c.inspector.sets(c.argument); }},
    {"show", "NAME [FILTER]", "an element's value, holders and waiters",
     [](const Call& c) { c.inspector.show(c.argument); }},
    {"elements", "[FILTER]", "every element, with its state", [](const Call& c) { c.inspector.elements(c.argument); }},
    {"why", "[PUCK]", "what a puck waits for, and who is in its way", [](const Call& c) { c.inspector.why(c.puck()); }},
    {"list", "[PUCK]", "the source around a puck's line", list_source},
    {"stats", "[FILTER]", "the statistics so far", [](const Call& c) { c.inspector.stats(c.argument); }},
    {"help", "[COMMAND]", "this list", help},
    {"quit", "", "leave, without a report", [](const Call& c) { c.debugger.quit(); }},
};

std::vector<std::string> command_names() {
    std::vector<std::string> names;
    for (const Command& command : commands) names.emplace_back(command.name);
    return names;
}

const Command& command_called(const std::string& word) {
    for (const Command& command : commands)
        if (command.name.starts_with(plain_name(word))) return command;
    const std::string advice = hint(word, command_names());
    throw BadCommand(
        fmt::format("There is no command '{}'. {}", word, advice.starts_with("Did") ? advice : "'help' lists them."));
}

void help(const Call& call) {
    std::vector<TextRow> rows;
    for (const Command& command : commands)
        if (call.argument.empty() || &command == &command_called(call.argument))
            rows.push_back({fmt::format("{} {}", command.name, command.argument), std::string{command.help}});
    call.out << aligned(rows, 2);
    if (call.argument.empty())
        call.say("The start of a command will do. A list is cut at 20 rows unless its FILTER is 'all'.");
}

}  // namespace

bool execute_command(Debugger& debugger, const std::string& line, std::ostream& out) {
    const std::string text = boost::trim_copy(line);
    if (text.empty() || text.starts_with('#')) return false;

    const std::size_t gap = std::min(text.find_first_of(" \t"), text.size());
    const std::string word = text.substr(0, gap);
    const Command& command = command_called(word);
    std::string argument = boost::trim_copy(text.substr(gap));
    if (argument.size() > 2 && (argument.front() == '"' || argument.front() == '\'') &&
        argument.back() == argument.front())
        argument = argument.substr(1, argument.size() - 2);
    if (argument.empty() ? !command.argument.empty() && !command.argument.starts_with('[') : command.argument.empty())
        throw BadCommand(boost::trim_copy(fmt::format("Write: {} {}", command.name, command.argument)));
    command.run({debugger, argument, out});
    return command.repeats;
}

std::vector<std::string> completions(const Debugger& debugger, const std::string& before) {
    const std::string word = boost::trim_copy(before);
    if (word.empty() || word == "help") return command_names();
    const Inspector inspector = debugger.inspector(std::cout);
    std::vector<std::string> names = inspector.element_names();
    if (word == "why" || word == "next" || word == "list") {
        names.clear();
        for (const Puck puck : inspector.simulation().pucks()) names.push_back(puck.label());
    } else if (word != "show" && word != "watch") {
        for (std::string& name : inspector.puck_names()) names.push_back(std::move(name));
    }
    return names;
}

}  // namespace pucksim::detail
