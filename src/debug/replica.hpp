#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <sstream>

#include <pucksim/kernel/time.hpp>
#include <pucksim/platform/channel.hpp>

#include "prompt.hpp"

namespace pucksim::detail {

struct Session;

/// Where the run is to stop next, besides at breakpoints.
struct Goal {
    std::uint64_t event = std::numeric_limits<std::uint64_t>::max();
    /// The id of a puck, or 0.
    std::uint64_t puck = 0;
    bool next_time = false;
    Time time = Time::never();
    /// The user has seen the clock get this far already.
    Time after{};
};

/// A copy of the process that goes back, and can change no file. The real run waits where it is, and takes over again
/// when the copy is about to pass it. So each event has its effect on the model's files once.
class Replica {
public:
    /// Makes the copy, in which this returns at once, with the session's `replica` set. In the real process it serves
    /// the copy, and then returns the goal with which to go on, or nothing if the copy died.
    static std::optional<Goal> branch(Session& session, std::uint64_t event, Time clock);

    Replica(Session& session, std::uint64_t event, Time clock) : session_(session), event_(event), clock_(clock) {}

    bool has_caught_up(std::uint64_t event, Time clock) const { return event >= event_ && clock >= clock_; }
    /// Has the real process read a command.
    std::optional<std::string> read(const Prompt::Completer& completer);
    [[noreturn]] void hand_back(Goal goal, Time clock);

private:
    enum class Word : char { wants_line, hands_back, line, end_of_input, complete };

    /// Begins a message to the real process, with the answers that it has to print.
    std::string message_of(Word word);
    std::optional<Goal> serve();
    void pass_on_a_line();

    Session& session_;
    /// Where the real run is.
    std::uint64_t event_;
    Time clock_;
    Channel channel_;
    std::stringbuf answers_;
};

}  // namespace pucksim::detail
