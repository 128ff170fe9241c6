#include "prompt.hpp"

#include <editline/readline.h>

#include <clocale>
#include <cstring>
#include <iostream>
#include <memory>

#include <pucksim/platform/descriptors.hpp>

namespace pucksim::detail {
namespace {

// libedit calls plain functions, so these belong to the process.
std::vector<std::string> matches;
const Prompt::Completer* current_completer = nullptr;

char* next_match(const char*, int index) {
    return index < std::ssize(matches) ? strdup(matches[static_cast<std::size_t>(index)].c_str()) : nullptr;
}

char** complete(const char* word, int start, int) {
    rl_attempted_completion_over = 1;  // This stops libedit from offering file names.
    // libedit completes the last word, but a name may have several, and begins after the command.
    const std::string before(rl_line_buffer, static_cast<std::size_t>(start));
    const std::size_t name_at =
        std::min(before.find_first_not_of(' ', before.find(' ', before.find_first_not_of(' '))), before.size());
    const std::string earlier_words = before.substr(name_at);
    matches.clear();
    for (const std::string& name : (*current_completer)(before.substr(0, name_at)))
        if (name.starts_with(earlier_words + word)) matches.push_back(name.substr(earlier_words.size()));
    return rl_completion_matches(word, next_match);
}

/// libedit drops every character that the locale lacks, so it reads in the user's locale. The model keeps its own.
char* read_in_users_locale() {
    static const locale_t users = newlocale(LC_CTYPE_MASK, "", locale_t{});
    const locale_t models = uselocale(users);
    char* line = readline("(pucksim) ");
    uselocale(models);
    return line;
}

}  // namespace

Prompt::Prompt(std::istream& in) : in_(in), on_terminal_(&in == &std::cin && is_terminal(Descriptor::standard_input)) {}

std::optional<std::string> Prompt::read(const Completer& completer) {
    if (!on_terminal_) {
        std::string line;
        return std::getline(in_, line) ? std::optional{line} : std::nullopt;
    }
    current_completer = &completer;
    rl_attempted_completion_function = complete;
    for (;;) {
        // At the prompt, Ctrl-C breaks off the reading and so drops the line.
        CtrlC::break_off_reads(true);
        const std::unique_ptr<char, void (*)(void*)> line{read_in_users_locale(), std::free};
        CtrlC::break_off_reads(false);
        const bool dropped = CtrlC::take();
        if (line && *line != '\0') add_history(line.get());
        if (line) return line.get();
        std::cout << std::endl;
        if (!dropped) return std::nullopt;
    }
}

}  // namespace pucksim::detail
