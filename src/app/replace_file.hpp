#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "output_kind.hpp"

namespace pucksim::detail {

/// Writes a file atomically, so that it is either complete or unchanged. An existing file is replaced only if it is
/// empty or holds the same kind of output. Throws std::runtime_error with the cause.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);

/// Called before any work is done. Throws if `replace_file` would fail for an output of this kind, or if the path has
/// the extension of another format.
void check_replaceable(const std::string& path, OutputKind kind);

/// Whether the path is a stream, such as "-", /dev/null or a pipe, which is written to and not replaced.
bool is_stream(const std::string& path);

/// Whether `replace_file` would put something in the place of earlier contents.
bool has_contents(const std::string& path);

/// The absolute path after following every symbolic link, even a link to a file that does not exist yet.
std::filesystem::path destination_of(const std::string& path);

}  // namespace pucksim::detail
