#include "shell.hpp"

#include <pucksim/experiment/parameter.hpp>

#ifdef PUCKSIM_PAGE
asm(".pushsection .rodata\n"
    ".globl pucksim_page_shell\n"
    ".hidden pucksim_page_shell\n"
    "pucksim_page_shell: .incbin \"" PUCKSIM_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char pucksim_page_shell[];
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
