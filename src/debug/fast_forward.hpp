#pragma once

#include <optional>
#include <span>

#include "session.hpp"

namespace pucksim::detail {

/// Lets a replay run unobserved, and so at full speed, from milestone to milestone. It starts the debugger at the last
/// of them, or sooner after Ctrl-C. A run that misses one never gets a debugger, and must be made again with one.
class FastForward final : private Action {
public:
    FastForward(Simulation& simulation, Session& session, std::span<const History::Milestone> milestones)
        : Action(simulation), simulation_(simulation), session_(session), milestones_(milestones) {
        make_foremost();
        go_on();
    }

private:
    void go_on() {
        if (milestones_.empty() || Prompt::is_interrupted())
            debugger_.emplace(simulation_, session_);
        else
            schedule_in_background(milestones_.front().time - Time::from_ticks(scheduler_.now));
    }
    void fire() override {
        const History::Milestone& expected = milestones_.front();
        if (scheduler_.activations != expected.event || scheduler_.fingerprint != expected.fingerprint)
            throw LeaveRun{};
        milestones_ = milestones_.subspan(1);
        go_on();
    }
    bool needed() const override { return false; }

    Simulation& simulation_;
    Session& session_;
    std::span<const History::Milestone> milestones_;
    std::optional<Debugger> debugger_;
};

}  // namespace pucksim::detail
