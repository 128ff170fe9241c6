#include <pucksim/platform/debugging.hpp>

#include <unistd.h>

#include <cstdlib>

extern "C" {
/// gdb uses this path to tell the library's frames from the model's.
extern const char pucksim_source_file[];
[[gnu::used, gnu::retain]] const char pucksim_source_file[] = __FILE__;

[[gnu::noinline]] void pucksim_trap() { asm volatile("" : : : "memory"); }
}

namespace pucksim::detail {

asm(".pushsection \".debug_gdb_scripts\", \"MS\", %progbits, 1\n"
    ".byte 4\n"  // A Python script in line, after its name.
    ".ascii \"pucksim_gdb.py\\n\"\n"
    ".incbin \"" PUCKSIM_GDB_SCRIPT
    "\"\n"
    ".byte 0\n"
    ".popsection");

void link_gdb_extension() {}

void stop_for_gdb() { pucksim_trap(); }

bool take_variable(const char* name) { return std::getenv(name) != nullptr && unsetenv(name) == 0; }

void write_from_signal_handler(std::string_view text) {
    [[maybe_unused]] const auto ignored = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace pucksim::detail
