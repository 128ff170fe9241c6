#pragma once

#include <csignal>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace pucksim::detail {

/// Where the debugger's commands come from. While it exists, Ctrl-C sets a flag in place of ending the program,
/// unless the flag is still set.
class Prompt {
public:
    /// Given the command, or nothing while that is being typed, returns what may follow.
    using Completer = std::function<std::vector<std::string>(const std::string& before)>;

    /// Standard input gets editing, history and completion if it is a terminal.
    explicit Prompt(std::istream& in);
    Prompt(const Prompt&) = delete;
    Prompt& operator=(const Prompt&) = delete;
    ~Prompt();

    /// Nothing at the end of the input.
    std::optional<std::string> read(const Completer& completer);
    bool on_terminal() const { return on_terminal_; }
    /// Whether Ctrl-C has been pressed since the last call of `take_interrupt`.
    static bool is_interrupted();
    static bool take_interrupt();

private:
    std::istream& in_;
    bool on_terminal_;
    struct sigaction earlier_handler_ {};
};

}  // namespace pucksim::detail
