#pragma once

#include <optional>
#include <span>

#include "console.hpp"

namespace pucksim::detail {

/// Lets a replay run without observers, and so at full speed, from one milestone of the History to the next. It starts
/// the debugger at the last milestone, or sooner after Ctrl-C. A replay that differs at a milestone is abandoned, and
/// must be made again with a debugger from the start.
class FastForward final : private Action {
public:
    FastForward(Simulation& simulation, Session& session, std::span<const History::Milestone> milestones)
        : Action(simulation), session_(session), milestones_(milestones) {
        make_foremost();
        go_on();
    }

private:
    void go_on() {
        if (milestones_.empty() || CtrlC::is_pressed())
            debugger_.emplace(host(), session_);
        else
            schedule_in_background(milestones_.front().time - present());
    }
    void fire() override {
        const History::Milestone& expected = milestones_.front();
        const SimulationView view{host()};
        if (view.activations() != expected.event || view.fingerprint() != expected.fingerprint) throw LeaveRun{};
        milestones_ = milestones_.subspan(1);
        go_on();
    }
    bool needed() const override { return false; }

    Session& session_;
    std::span<const History::Milestone> milestones_;
    std::optional<Console> debugger_;
};

}  // namespace pucksim::detail
