#pragma once

#include <string_view>

namespace pucksim::detail {

/// The page's HTML, styles and scripts, without the data. Throws StudyError in a build without PUCKSIM_HTML.
std::string_view page_shell();
std::string_view page_version();

}  // namespace pucksim::detail
