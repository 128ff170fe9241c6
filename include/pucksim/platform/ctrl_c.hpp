#pragma once

#include <csignal>

namespace pucksim::detail {

/// While this object exists, Ctrl-C sets a flag instead of ending the program. A second Ctrl-C ends the program if the
/// flag is still set. Forked copies of the process share the flag.
class CtrlC {
public:
    CtrlC();
    CtrlC(const CtrlC&) = delete;
    CtrlC& operator=(const CtrlC&) = delete;
    ~CtrlC();

    static bool is_pressed();
    /// Returns the flag and clears it.
    static bool take();
    /// Sets whether Ctrl-C also makes a blocked read fail.
    static void break_off_reads(bool breaks);
    /// Call this in a forked copy of the process, since the parent sets the flag for both.
    static void ignore();

private:
    struct sigaction earlier_ {};
};

}  // namespace pucksim::detail
