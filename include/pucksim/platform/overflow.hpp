#pragma once

namespace pucksim::detail {

/// Arranges for `explain` to be called with the address of any segmentation fault, on this thread's signal stack. If it
/// returns true, the process aborts. Otherwise the fault goes to the handler that was installed before.
void watch_for_overflow(bool (*explain)(const void* address));

}  // namespace pucksim::detail
