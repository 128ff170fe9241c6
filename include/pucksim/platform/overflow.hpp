#pragma once

namespace pucksim::detail {

/// Has `explain` called, on a spare stack of this thread, with the address of any segmentation fault. If it returns
/// true the process aborts; otherwise the fault goes to whoever handled it before.
void watch_for_overflow(bool (*explain)(const void* address));

}  // namespace pucksim::detail
