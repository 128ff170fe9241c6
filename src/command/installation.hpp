#pragma once

#include <string>
#include <vector>

namespace pucksim::detail {

using Words = std::vector<std::string>;

/// How the library was built and where it is, as CMake found it. A relative path starts at this program's folder.
struct Installation {
    std::string version;
    std::string compiler;
    std::string headers;
    /// The folder of gdb's side of the debugger.
    std::string scripts;
    Words archives;
    Words compile_options;
    Words link_options;
};

Installation installation();

}  // namespace pucksim::detail
