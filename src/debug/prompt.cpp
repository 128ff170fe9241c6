#include "prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <cstring>
#include <iostream>
#include <memory>

#include <pucksim/platform/shared_memory.hpp>

namespace pucksim::detail {
namespace {

// Signals and libedit call plain functions, so these belong to the process.
std::vector<std::string> matches;
const Prompt::Completer* current_completer = nullptr;

/// A replica of the process sees it too.
std::atomic<bool>& interrupted() {
    static const auto flag = make_shared_with_children<std::atomic<bool>>();
    return *flag;
}

char* next_match(const char*, int index) {
    return index < std::ssize(matches) ? strdup(matches[static_cast<std::size_t>(index)].c_str()) : nullptr;
}

char** complete(const char* word, int start, int) {
    rl_attempted_completion_over = 1;  // No file names in place of ours.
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

void handle_interrupts(int flags, struct sigaction* earlier) {
    struct sigaction handler {};
    handler.sa_handler = [](int number) {
        // If the last has not been taken, a puck is in a loop with no wait, and will never come to a pause.
        if (interrupted().exchange(true)) {
            std::signal(number, SIG_DFL);
            std::raise(number);
        }
    };
    handler.sa_flags = flags;
    sigaction(SIGINT, &handler, earlier);
}

/// libedit drops every letter that the locale lacks. The model keeps its own locale.
char* read_in_users_locale() {
    static const locale_t users = newlocale(LC_CTYPE_MASK, "", locale_t{});
    const locale_t models = uselocale(users);
    char* line = readline("(pucksim) ");
    uselocale(models);
    return line;
}

}  // namespace

Prompt::Prompt(std::istream& in) : in_(in), on_terminal_(&in == &std::cin && isatty(STDIN_FILENO) != 0) {
    interrupted() = false;
    handle_interrupts(SA_RESTART, &earlier_handler_);
}

Prompt::~Prompt() { sigaction(SIGINT, &earlier_handler_, nullptr); }

bool Prompt::is_interrupted() { return interrupted(); }

bool Prompt::take_interrupt() { return interrupted() && interrupted().exchange(false); }

std::optional<std::string> Prompt::read(const Completer& completer) {
    if (!on_terminal_) {
        std::string line;
        return std::getline(in_, line) ? std::optional{line} : std::nullopt;
    }
    current_completer = &completer;
    rl_attempted_completion_function = complete;
    for (;;) {
        // At the prompt, Ctrl-C breaks off the reading and so drops the line.
        handle_interrupts(0, nullptr);
        const std::unique_ptr<char, void (*)(void*)> line{read_in_users_locale(), std::free};
        handle_interrupts(SA_RESTART, nullptr);
        const bool dropped = take_interrupt();
        if (line && *line != '\0') add_history(line.get());
        if (line) return line.get();
        std::cout << std::endl;
        if (!dropped) return std::nullopt;
    }
}

}  // namespace pucksim::detail
