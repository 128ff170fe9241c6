#pragma once

#include <pucksim/platform/shared_memory.hpp>

#include "debugger.hpp"
#include "muting.hpp"
#include "prompt.hpp"
#include "replica.hpp"

namespace pucksim::detail {

/// A position between two events, given by the number of the last event and the time.
using RunPoint = std::pair<std::uint64_t, Time>;

/// Going back to a breakpoint takes two replays. The first finds the breakpoint's last hit, and the second stops there.
struct Search {
    RunPoint limit;
    std::optional<RunPoint> found{};
    bool is_over = false;
};

/// The debugger's state that lasts from one replay to the next.
struct Session {
    Session(std::istream& in, std::ostream& answers) : prompt(in), out(answers) { orders->goal.event = 0; }

    bool is_going_back() const { return orders->move == Orders::Move::back; }
    bool is_quitting() const { return orders->move == Orders::Move::quit; }

    Prompt prompt;
    std::ostream& out;
    std::shared_ptr<Orders> orders = make_shared_with_children<Orders>();
    History history;
    std::string last_move;
    std::optional<Search> search;
    /// The next replay may run without observers until shortly before this event. If that fails, it is not tried again.
    std::uint64_t may_skip_to = 0;
    /// This is set in the forked copy of the process that goes back.
    std::unique_ptr<Replica> replica;
    std::optional<Muting> muting;
};

/// Is thrown through the model's function to abandon a run. It is not a std::exception, so the model lets it pass.
struct LeaveRun {};

/// The front end of `--debug` for one run or replay. It takes commands between events.
class Console final : public Debugger {
public:
    Console(Simulation& simulation, Session& session);

private:
    void on_hit(const Breakpoint& breakpoint, const Happening* happening) override;
    void after_event(bool has_diverged) override;
    void on_over(const std::exception_ptr& error) override;
    void on_advance(Time now) override;
    bool wants_pause() override;
    void on_pause() override;

    void stop(const std::string& reason);
    void handle_hit();
    void end_search();
    void say(const std::string& text) const;
    void say_where();
    void interact();
    void take_commands();
    void go_back_in_replica();
    [[noreturn]] void leave_run();

    Session& session_;
    bool replaying_;
    /// The message of the first breakpoint that the current event has hit, and the reason why the run is stopping.
    std::string hit_;
    std::string reason_;
};

}  // namespace pucksim::detail
