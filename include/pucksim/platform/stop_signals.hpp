#pragma once

namespace pucksim::detail {

/// While it exists, a first Ctrl-C, SIGTERM or SIGHUP is only noted, unless the program has its own use for it.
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
