#pragma once

#include <memory>
#include <string>

#include <pucksim/debug/trace.hpp>

namespace pucksim::detail {

/// Formats happenings as the lines of one trace format.
class TraceWriter {
public:
    static std::unique_ptr<TraceWriter> make(const Simulation& simulation, const TraceOptions& options);
    virtual ~TraceWriter() = default;

    /// Appends any number of whole lines, which may be none.
    virtual void write(const Happening& happening, std::uint64_t event, Time now, std::string& lines) = 0;
    /// Is called when a puck has finished, whether or not the trace shows that.
    virtual void forget(Puck) {}
    /// Adds the lines for the end of the run.
    virtual void end_run(Time /*now*/, std::string& /*lines*/) {}
};

}  // namespace pucksim::detail
