#pragma once

#include <vector>

/// Lets a child process repeat a run and leave no trace. It guards against accidents, and not against malice.
namespace pucksim::detail::sandbox {

/// Not under Valgrind or an emulator. `enter` can then only keep the process from opening any file.
bool is_complete();

/// From now on, whatever this process writes goes nowhere, and calls that would change a file only pretend to.
/// The descriptors in `spared` stay as they are.
void enter(const std::vector<int>& spared = {});

/// Whether the process may have met something other than it would have outside. That is so once it has read a file that
/// it wrote, read standard input, opened a socket or run another program.
bool may_have_misled();

}  // namespace pucksim::detail::sandbox
