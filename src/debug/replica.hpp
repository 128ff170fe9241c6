#pragma once

#include <memory>
#include <optional>
#include <sstream>

#include <pucksim/kernel/time.hpp>
#include <pucksim/platform/channel.hpp>

#include "prompt.hpp"

namespace pucksim::detail {

struct Session;

/// A copy of the process that goes back, and can change no file. The real run waits where it is, and takes over again
/// when the copy is about to pass it. So each event has its effect on the model's files once.
class Replica {
public:
    /// Makes the copy, in which this returns at once, with the session's `replica` set. In the real process it serves
    /// the copy, and then tells whether that handed back rather than died.
    static bool branch(Session& session, std::uint64_t event, Time clock);

    Replica(Session& session, std::uint64_t event, Time clock) : session_(session), event_(event), clock_(clock) {}

    bool has_caught_up(std::uint64_t event, Time clock) const { return event >= event_ && clock >= clock_; }
    /// Has the real process read a command.
    std::optional<std::string> read(const Prompt::Completer& completer);
    [[noreturn]] void hand_back();

private:
    enum class Word : char { wants_line, hands_back, line, end_of_input, complete };

    /// Begins a message to the real process, with the answers that it has to print.
    std::string message_of(Word word);
    bool serve();
    void pass_on_a_line();

    Session& session_;
    /// Where the real run is.
    std::uint64_t event_;
    Time clock_;
    Channel channel_;
    std::stringbuf answers_;
};

}  // namespace pucksim::detail
