#pragma once

#include <filesystem>

#include "installation.hpp"

namespace pucksim::detail {

/// The files that went into a build, to tell later whether it is still up to date.
struct BuildInputs {
    /// Source files, which are compared by their contents, since an edit may keep a file's size and time.
    Words sources;
    /// Libraries and tools, which are too large to read at each start, and so are compared by their size and time.
    Words binaries;

    /// Writes the signature of each input to `file`. Nothing is written if a source is missing or any input was changed
    /// after `start`, as the build may then be stale.
    void record(const std::filesystem::path& file, std::filesystem::file_time_type start) const;
};

/// Whether every input still has the signature that is recorded in `file`. It is false if there is no such file.
bool is_as_recorded(const std::filesystem::path& file);

/// The files in a dependency list that a compiler or a linker wrote for Make, where each is a target of its own.
Words dependencies_in(const std::filesystem::path& file);

}  // namespace pucksim::detail
