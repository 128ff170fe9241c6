#include <charconv>
#include <istream>

#include <pucksim/debug/trace.hpp>

#include "trace_format.hpp"

namespace pucksim {
namespace {

/// Returns the next line, or an empty text at the end. Line endings and blank lines are ignored, as an editor may
/// change them.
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
                             " file is not a trace as pucksim writes them: its first line is not a trace's header. One "
                             "that a spreadsheet has saved again cannot be compared");
}

std::optional<std::uint64_t> event_of(std::string_view line, const detail::TraceLayout& layout) {
    const std::size_t mark = line.find(layout.before_event);
    if (mark == std::string_view::npos) return std::nullopt;
    line.remove_prefix(std::min(line.find_first_not_of(' ', mark + layout.before_event.size()), line.size()));
    std::uint64_t event = 0;
    return std::from_chars(line.data(), line.data() + line.size(), event).ec == std::errc{} ? std::optional{event}
                                                                                            : std::nullopt;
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
            difference.first.empty() != difference.second.empty()) {
            const auto ours = event_of(difference.first, layout);
            const auto theirs = event_of(difference.second, layout);
            difference.event = ours && theirs ? std::min(ours, theirs) : std::max(ours, theirs);
            return difference;
        }
    } while (!difference.first.empty());
    return std::nullopt;
}

}  // namespace pucksim
