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
    /// The trace covers the times from `from` up to, but not including, `until`.
    Time from{};
    Time until = Time::never();
    /// If this is not empty, the trace has only what involves one of these pucks: "truck", "truck#3" or "#3".
    std::vector<std::string> pucks{};
    /// If this is not empty, the trace has only what happens to an element with one of these names.
    std::vector<std::string> elements{};
};

/// While this object exists, it writes a line for each change of state. It keeps no lines in memory.
class Trace : public detail::Narrator {
public:
    Trace(Simulation& simulation, std::ostream& out, TraceOptions options = {});
    ~Trace() override;

    /// Returns the names in the filters that have matched nothing so far.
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
    /// The number of the first line that differs, counted from 1.
    std::uint64_t line;
    /// The last line that the traces share, and the next line of each. A line is empty if its trace has ended.
    std::string common;
    std::string first;
    std::string second;
    /// The earlier of those two lines' event numbers, which the debugger's `goto` takes. Some lines of JSON have none.
    std::optional<std::uint64_t> event;
};

/// Finds where two traces first differ, if they do. Source lines are not compared, since editing a model moves them.
/// Throws std::runtime_error if a stream is not a trace, or if the two formats differ.
std::optional<TraceDifference> first_difference(std::istream& first, std::istream& second);

}  // namespace pucksim
