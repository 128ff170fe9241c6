#pragma once

namespace pucksim::detail {

/// While this object exists, a first Ctrl-C, SIGTERM or SIGHUP is noted instead of ending the process. A signal that
/// the program already handles or ignores is left alone.
class StopSignals {
public:
    StopSignals();
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals();

    static bool arrived();
    /// Ends the process as the signal that arrived would have.
    [[noreturn]] static void obey();

private:
    unsigned handled_ = 0;
};

}  // namespace pucksim::detail
