#include <pucksim/platform/debugging.hpp>

#include <unistd.h>

namespace pucksim::detail {

asm(".pushsection \".debug_gdb_scripts\", \"MS\", %progbits, 1\n"
    ".byte 4\n"  // A Python script in line, after its name.
    ".ascii \"pucksim_gdb.py\\n\"\n"
    ".incbin \"" PUCKSIM_GDB_SCRIPT
    "\"\n"
    ".byte 0\n"
    ".popsection");

void link_gdb_extension() {}

void write_from_signal_handler(std::string_view text) {
    [[maybe_unused]] const auto ignored = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace pucksim::detail
