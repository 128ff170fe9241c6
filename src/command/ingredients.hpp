#pragma once

#include <filesystem>

#include "installation.hpp"

namespace pucksim::detail {

/// The files that went into a build, to tell later whether it is still up to date.
struct Ingredients {
    /// Known by their contents, since an edit may keep a file's size and time.
    Words sources;
    /// Libraries and tools, which are too large to read at each start, and so are known by their size and time.
    Words binaries;

    /// Writes nothing if a source is missing, or anything was changed after `start`, as the build may then be stale.
    void record(const std::filesystem::path& file, std::filesystem::file_time_type start) const;
};

/// False if there is no such record.
bool is_as_recorded(const std::filesystem::path& file);

/// The files that a compiler or a linker lists for Make, each as a target of its own.
Words dependencies_in(const std::filesystem::path& file);

}  // namespace pucksim::detail
