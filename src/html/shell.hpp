#pragma once

#include <string_view>

namespace pucksim::detail {

/// The page with all but its data. Throws StudyError if the library was built without it.
std::string_view page_shell();
std::string_view page_version();

}  // namespace pucksim::detail
