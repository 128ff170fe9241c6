#pragma once

namespace pucksim::detail {

/// Has `notice` called, in a signal handler, when a thread crashes. The crash then takes its course. Call it once.
void call_on_crash(void (*notice)());

}  // namespace pucksim::detail
