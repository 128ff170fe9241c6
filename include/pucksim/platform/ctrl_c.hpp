#pragma once

#include <csignal>

namespace pucksim::detail {

/// While it exists, Ctrl-C sets a flag in place of ending the program, unless the flag is still set. Copies of the
/// process see the flag too.
class CtrlC {
public:
    CtrlC();
    CtrlC(const CtrlC&) = delete;
    CtrlC& operator=(const CtrlC&) = delete;
    ~CtrlC();

    static bool is_pressed();
    /// The same, and clears the flag.
    static bool take();
    /// Whether it also makes a read that is waiting fail.
    static void break_off_reads(bool breaks);
    /// For a copy of the process, whose parent sets the flag for both.
    static void ignore();

private:
    struct sigaction earlier_ {};
};

}  // namespace pucksim::detail
