#pragma once

#include <vector>

/// Lets a child process repeat a run without changing any file. It guards against accidents, and not against malice.
namespace pucksim::detail::sandbox {

/// Returns false under Valgrind or an emulator, where `enter` can only keep the process from opening any file at all.
bool is_complete();

/// From now on, whatever this process writes goes nowhere, and calls that would change a file only pretend to.
/// The descriptors in `spared` stay as they are.
void enter(const std::vector<int>& spared = {});

/// Returns whether the sandbox may have changed the program's behaviour. That is possible once the process has read a
/// file that it wrote, read standard input, opened a socket or run another program.
bool may_have_misled();

}  // namespace pucksim::detail::sandbox
