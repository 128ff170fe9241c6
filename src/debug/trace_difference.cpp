#include <istream>

#include <pucksim/debug/trace.hpp>

#include "trace_format.hpp"

namespace pucksim {
namespace {

/// Empty at the end. Line ends and blank lines, which an editor may have changed, count for nothing.
std::string next_line(std::istream& in, std::uint64_t& count) {
    for (std::string line; std::getline(in, line);) {
        ++count;
        line.erase(line.find_last_not_of(" \r") + 1);
        if (!line.empty()) return line;
    }
    if (in.bad()) throw std::runtime_error("a trace cannot be read");
    return {};
}

const detail::TraceLayout& layout_of(std::istream& in, std::uint64_t& count, const char* which) {
    const std::string line = next_line(in, count);
    for (const detail::TraceLayout& layout : detail::trace_layouts)
        if (line.ends_with(layout.first_line)) return layout;
    throw std::runtime_error(std::string{"the "} + which +
                             " file is not a trace as pucksim writes them: its first line is not a trace's header");
}

}  // namespace

std::optional<TraceDifference> first_difference(std::istream& first, std::istream& second) {
    TraceDifference difference{};
    std::uint64_t lines_of_second = 0;
    const detail::TraceLayout& layout = layout_of(first, difference.line, "first");
    if (&layout != &layout_of(second, lines_of_second, "second"))
        throw std::runtime_error("the two traces have different formats");

    const auto without_site = [&](std::string_view line) { return line.substr(0, line.rfind(layout.before_site)); };
    do {
        difference.common = std::move(difference.first);
        difference.first = next_line(first, difference.line);
        difference.second = next_line(second, lines_of_second);
        if (difference.first.empty()) difference.line = lines_of_second;
        if (without_site(difference.first) != without_site(difference.second) ||
            difference.first.empty() != difference.second.empty())
            return difference;
    } while (!difference.first.empty());
    return std::nullopt;
}

}  // namespace pucksim
