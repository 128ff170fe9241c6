#include "debug.hpp"

#include <fmt/format.h>

#include <fstream>

#include <pucksim/platform/launch.hpp>

#include "model_build.hpp"

namespace pucksim::detail {
namespace {

std::string program_to_debug(const std::string& file) {
    const BuildOptions options{
        // fmt turns on optimisation for its own code. Without -fno-var-tracking, gdb would then stop in a function
        // before the function has stored its arguments.
        .general = {"-O0", "-g", "-fno-var-tracking"},
        // g++ then calls the debugger at each basic block, which lets a replay find its place in a long loop. clang
        // would make such a call before a function has stored its arguments, and gdb would stop there.
        .for_gcc = {"-fsanitize-coverage=trace-pc"},
        // This links the debugger even into a model that has a `main` of its own.
        .link = {"-u", "pucksim_serve"}};
    if (is_source(file)) return built_model(file, options);
    const std::string program = std::filesystem::exists(file) ? file : found_on_path(file);
    std::string magic(4, ' ');
    if (!std::ifstream{program, std::ios::binary}.read(magic.data(), 4) || !magic.ends_with("ELF"))
        throw std::invalid_argument(
            fmt::format("{} is neither a program nor a C++ source file, such as bank.cpp", file));
    return std::filesystem::absolute(program);
}

/// A Python expression for the text. It is in hexadecimal, so that no character needs escaping.
std::string python_text(const std::string& text) {
    std::string digits;
    for (const char letter : text) digits += fmt::format("{:02x}", static_cast<unsigned char>(letter));
    return fmt::format("os.fsdecode(bytes.fromhex('{}'))", digits);
}

}  // namespace

int open_in_gdb(Words arguments) {
    if (arguments.front() == "--build") {
        if (arguments.size() != 2) throw std::invalid_argument("--build takes one file");
        fmt::print("{}\n", program_to_debug(arguments[1]));
        return 0;
    }
    const bool serves_editor = arguments.front() == "--dap";
    if (serves_editor && arguments.size() > 1)
        throw std::invalid_argument("--dap takes no file, as the editor names one when it launches the model");
    const char* chosen = std::getenv("GDB");
    const std::string gdb = found_on_path(chosen != nullptr && *chosen != '\0' ? chosen : "gdb");
    if (gdb.find('/') == std::string::npos || !std::filesystem::exists(gdb))
        throw std::runtime_error(fmt::format(
            "{} is not installed. Install gdb 13 or later, set GDB to one, or use the model's own --debug", gdb));
    arguments.front() = serves_editor ? own_program().string() : program_to_debug(arguments.front());

    std::string words;
    for (const std::string& word : arguments) words += python_text(word) + ", ";
    const std::string scripts = (own_program().parent_path() / installation().scripts).lexically_normal();
    Words command{gdb, "-q", "-ex",
                  fmt::format("python import os, sys; sys.dont_write_bytecode = True; sys.path.insert(0, {}); "
                              "from pucksim_debug.{} import main; main({})",
                              python_text(scripts), serves_editor ? "adapter" : "prompt", words)};
    // No .gdbinit is read, since the editor would take whatever it printed for a message of the protocol.
    if (serves_editor) command.insert(command.end(), {"-nx", "-batch"});
    become(command.front(), command);
}

}  // namespace pucksim::detail
