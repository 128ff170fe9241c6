#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "output_kind.hpp"

namespace pucksim::detail {

/// Writes a file so that it is either complete or as it was. It replaces only an empty file or one of the kind that is
/// written. Throws std::runtime_error with the cause.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);

/// Throws what `replace_file` would for an output of this kind, so that no work is done in vain.
void check_replaceable(const std::string& path, OutputKind kind);

/// Whether it is such as /dev/null or a pipe, which is written to and not replaced.
bool is_stream(const std::string& path);

/// Whether `replace_file` would put something in the place of earlier contents.
bool has_contents(const std::string& path);

/// Where a path leads through every symbolic link, also to a file that is not there yet.
std::filesystem::path destination_of(const std::string& path);

}  // namespace pucksim::detail
