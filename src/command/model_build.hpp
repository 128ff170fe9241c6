#pragma once

#include <filesystem>

#include "installation.hpp"

namespace pucksim::detail {

struct BuildOptions {
    /// CXXFLAGS can override these.
    Words general;
    /// Further options for compiling, which are left out if the compiler is clang.
    Words for_gcc{};
    Words link{};
};

/// The program made from one source file, with these options besides those that the library needs. It is compiled
/// unless the user's cache has it up to date. Throws std::invalid_argument if `source` is no such file.
std::filesystem::path built_model(const std::filesystem::path& source, const BuildOptions& options);

}  // namespace pucksim::detail
