// The `pucksim` program. A new subcommand is a function and a row of `subcommands`.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <pucksim/platform/launch.hpp>
#include <pucksim/text/one_line.hpp>

#include "debug.hpp"
#include "fit.hpp"
#include "model_build.hpp"

namespace pucksim::detail {
namespace {

int run(Words arguments) {
    // The program gets the source's name as argv[0], so that the commands that it prints begin with `pucksim run`.
    become(built_model(arguments.front(), {{"-O2", "-g"}}), arguments);
}

struct Subcommand {
    std::string_view name;
    std::string_view arguments;
    std::string_view help;
    /// The function gets at least one argument, and the first is the file or one of `own_options`.
    int (*function)(Words arguments);
    std::array<std::string_view, 2> own_options{};
};

constexpr Subcommand subcommands[] = {
    {"fit", "TABLE.csv --column NAME [OPTION...]", "Fits distributions or arrival rates. See pucksim fit --help.",
     fit_column},
    {"run", "MODEL.cpp [ARGUMENT...]", "Compiles the model if it has changed, and runs it with the arguments.", run},
    {"debug",
     "MODEL.cpp|PROGRAM [ARGUMENT...]",
     "Opens the run in gdb, to step through it both ways. --dap, in place of the file, serves an editor.\n"
     "  --build, before the file, only compiles it, and prints the path of the program.",
     open_in_gdb,
     {"--dap", "--build"}},
};

int print_usage(std::FILE* stream, int status) {
    for (const Subcommand& subcommand : subcommands)
        fmt::print(stream, "pucksim {} {}\n  {}\n", subcommand.name, subcommand.arguments, subcommand.help);
    fmt::print(stream,
               "pucksim --version\n\n"
               "CXX names another compiler, and CXXFLAGS and LDFLAGS add to its options. GDB names another gdb.\n"
               "Builds are kept in $XDG_CACHE_HOME/pucksim, or else in ~/.cache/pucksim.\n");
    return status;
}

int dispatch(const Words& words) {
    const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
    if (words.empty()) return print_usage(stderr, 2);
    if (asks_for_help(words[0])) return print_usage(stdout, 0);
    if (words[0] == "--version") {
        fmt::print("pucksim {}\n", installation().version);
        return 0;
    }
    for (const Subcommand& subcommand : subcommands) {
        if (subcommand.name != words[0]) continue;
        if (subcommand.function == fit_column)
            return fit_column({words.begin() + 1, words.end()});  // It has its own help.
        if (words.size() > 1 && asks_for_help(words[1])) return print_usage(stdout, 0);
        if (words.size() == 1 ||
            (words[1].starts_with("--") && std::ranges::count(subcommand.own_options, words[1]) == 0))
            throw std::invalid_argument(
                fmt::format("the file comes first: pucksim {} {}", subcommand.name, subcommand.arguments));
        return subcommand.function({words.begin() + 1, words.end()});
    }
    throw std::invalid_argument(fmt::format("there is no command '{}'. See pucksim --help", words[0]));
}

int report_error(const std::exception& problem, int status) {
    fmt::print(stderr, "pucksim: {}\n", one_line(problem.what()));
    return status;
}

}  // namespace
}  // namespace pucksim::detail

int main(int argc, char** argv) {
    try {
        return pucksim::detail::dispatch({argv + 1, argv + argc});
    } catch (const std::invalid_argument& problem) {
        return pucksim::detail::report_error(problem, 2);
    } catch (const std::exception& problem) {
        return pucksim::detail::report_error(problem, 1);
    }
}
