#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/platform/ctrl_c.hpp>

namespace pucksim::detail {

/// Where the debugger's commands come from.
class Prompt {
public:
    /// Returns the words that may follow the command `before`, which is empty while the command itself is being typed.
    using Completer = std::function<std::vector<std::string>(const std::string& before)>;

    /// Standard input gets editing, history and completion if it is a terminal.
    explicit Prompt(std::istream& in);

    /// Reads a line. Returns nothing at the end of the input.
    std::optional<std::string> read(const Completer& completer);
    bool on_terminal() const { return on_terminal_; }

private:
    std::istream& in_;
    bool on_terminal_;
    CtrlC ctrl_c_;
};

}  // namespace pucksim::detail
