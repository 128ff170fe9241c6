#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <pucksim/observe/narrator.hpp>

namespace pucksim {

namespace detail {
class TraceWriter;
}

enum class TraceFormat { text, csv, json };

struct TraceOptions {
    /// `json` is Chrome's trace format, which Perfetto opens.
    TraceFormat format = TraceFormat::text;
    /// From this time, up to but not including that.
    Time from{};
    Time until = Time::never();
    /// If any are given, only what involves one of these pucks: "truck", "truck#3" or "#3".
    std::vector<std::string> pucks{};
    /// If any are given, only what happens to an element of one of these names.
    std::vector<std::string> elements{};
};

/// While it exists, writes a line for each change of state. It keeps none of them in memory.
class Trace : public detail::Narrator {
public:
    Trace(Simulation& simulation, std::ostream& out, TraceOptions options = {});
    ~Trace() override;

    /// The names in the filters that have matched nothing.
    std::vector<std::string> unmatched() const { return {unmatched_.begin(), unmatched_.end()}; }

private:
    void on_happening(const detail::Happening& happening) override;
    void on_end() override;
    bool passes(const detail::Happening& happening);
    void send_lines();

    std::ostream& out_;
    TraceOptions options_;
    std::unique_ptr<detail::TraceWriter> writer_;
    std::string lines_;
    std::set<std::string> unmatched_;
};

struct TraceDifference {
    /// From 1.
    std::uint64_t line;
    /// The last line that they share, and then that of each, which is empty if its trace has ended.
    std::string common;
    std::string first;
    std::string second;
    /// The earlier of those two lines' events, as the debugger's `goto` takes it. Not every line of JSON has one.
    std::optional<std::uint64_t> event;
};

/// Where two traces of one format first differ, if they do. Source lines are left out of the comparison, since editing
/// a model moves them. Throws std::runtime_error if one is no trace, or their formats differ.
std::optional<TraceDifference> first_difference(std::istream& first, std::istream& second);

}  // namespace pucksim
