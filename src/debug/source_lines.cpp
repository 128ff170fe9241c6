#include "source_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>

#include <pucksim/kernel/element.hpp>

namespace pucksim::detail {
namespace {

/// How the names of the library's calls that may wait begin.
constexpr std::string_view waiting_calls[] = {
    "wait",  "try_",  "seize",   "preempt", "work",  "yield",    "suspend", "settle",     "join",
    "enter", "get",   "put",     "draw",    "pass",  "meet",     "gather",  "combine",    "first_where",
    "use",   "carry", "process", "convey",  "drive", "transfer", "stay",    "take_first", "match"};

bool has_waiting_call(const std::string& code) {
    const auto is_in_name = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    for (auto name = code.begin(); (name = std::find_if(name, code.end(), is_in_name)) != code.end();) {
        const auto end = std::find_if_not(name, code.end(), is_in_name);
        const auto begins_it = [word = std::string_view{name, end}](auto call) { return word.starts_with(call); };
        if (end != code.end() && *end == '(' && std::ranges::any_of(waiting_calls, begins_it)) return true;
        name = end;
    }
    return false;
}

std::string path_of(const std::string& file, const Simulation& simulation) {
    const auto is_in_it = [&](Site site) { return site.file != nullptr && is_file(site.file, file); };
    for (const Element* element : simulation.elements())
        if (is_in_it(element->site())) return element->site().file;
    for (const Puck puck : simulation.pucks())
        if (is_in_it(puck.site())) return puck.site().file;
    return {};
}

}  // namespace

bool is_file(std::string_view path, std::string_view ending) {
    return path.ends_with(ending) && (path.size() == ending.size() || path[path.size() - ending.size() - 1] == '/');
}

std::string warning_about(const std::string& file, long line, const Simulation& simulation) {
    const std::string path = path_of(file, simulation);
    std::ifstream source{path.empty() ? file : path};
    if (!source) return path.empty() ? "\nWarning: no puck or element is in a file of that name so far." : "";
    // A compiler may attribute a call that is spread over several lines to any of those lines.
    std::string statement;
    long number = 0;
    for (std::string text; number < line && std::getline(source, text); ++number) {
        if (statement.ends_with(';') || statement.ends_with('}') || statement.ends_with(") {")) statement.clear();
        statement += boost::trim_copy(text.substr(0, text.find("//")));
    }
    if (number < line) return fmt::format("\nWarning: {} has only {} lines.", file, number);
    if (has_waiting_call(statement) || statement.starts_with("})")) return {};
    return "\nWarning: nothing seems to wait at that line. To stop at any line, use: pucksim debug";
}

}  // namespace pucksim::detail
