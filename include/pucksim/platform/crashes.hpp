#pragma once

namespace pucksim::detail {

/// Has `notice` called, in a signal handler, when a thread crashes. The crash then takes its course. Call it once.
void call_on_crash(void (*notice)());
/// For another handler that ends the process.
void give_crash_notice();

}  // namespace pucksim::detail
