#pragma once

#include <memory>
#include <optional>
#include <sstream>

#include <pucksim/kernel/time.hpp>
#include <pucksim/platform/channel.hpp>

#include "prompt.hpp"

namespace pucksim::detail {

struct Session;

/// A forked copy of the process that goes back in the run, and that cannot change any file. The real run waits where it
/// is, and takes over again when the copy is about to pass it. So each event affects the model's files only once.
class Replica {
public:
    /// Forks the copy. In the copy, this returns at once with the session's `replica` set. The real process serves the
    /// copy's requests, and then returns true if the copy handed control back and false if it died.
    static bool branch(Session& session, std::uint64_t event, Time clock);

    Replica(Session& session, std::uint64_t event, Time clock) : session_(session), event_(event), clock_(clock) {}

    bool has_caught_up(std::uint64_t event, Time clock) const { return event >= event_ && clock >= clock_; }
    /// Asks the real process to read a command.
    std::optional<std::string> read(const Prompt::Completer& completer);
    [[noreturn]] void hand_back();

private:
    enum class Word : char { wants_line, hands_back, line, end_of_input, complete };

    /// Begins a message to the real process, with the answers that it has to print.
    std::string message_of(Word word);
    bool serve();
    void pass_on_a_line();

    Session& session_;
    /// The position of the real run.
    std::uint64_t event_;
    Time clock_;
    Channel channel_;
    std::stringbuf answers_;
};

}  // namespace pucksim::detail
