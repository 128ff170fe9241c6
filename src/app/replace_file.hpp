#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace pucksim::detail {

/// Writes a file so that it is either complete or as it was. Throws std::runtime_error with the cause.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);

/// Throws what `replace_file` would for want of a folder or a permission, so that no work is done in vain.
void check_writable(const std::string& path);

}  // namespace pucksim::detail
