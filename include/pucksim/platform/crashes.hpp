#pragma once

namespace pucksim::detail {

/// Arranges for a signal handler to call `notice` when a thread crashes. The crash then goes on. Call this only once.
void call_on_crash(void (*notice)());
/// Calls that `notice` from another signal handler that is about to end the process.
void give_crash_notice();

}  // namespace pucksim::detail
