#include "shell.hpp"

#include <pucksim/experiment/parameter.hpp>
#include <pucksim/platform/embed.hpp>

#ifdef PUCKSIM_PAGE
PUCKSIM_EMBED(pucksim_page_shell, PUCKSIM_PAGE);
#endif

namespace pucksim::detail {

#ifdef PUCKSIM_PAGE
std::string_view page_shell() { return pucksim_page_shell; }
std::string_view page_version() { return PUCKSIM_VERSION; }
#else
std::string_view page_shell() {
    throw StudyError("this pucksim was built without the web page. Build it with -DPUCKSIM_HTML=ON");
}
std::string_view page_version() { return {}; }
#endif

}  // namespace pucksim::detail
