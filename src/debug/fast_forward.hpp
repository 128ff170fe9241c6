#pragma once

#include <optional>
#include <span>

#include "console.hpp"

namespace pucksim::detail {

/// Lets a replay run unobserved, and so at full speed, from milestone to milestone. It starts the debugger at the last
/// of them, or sooner after Ctrl-C. A run that misses one never gets a debugger, and must be made again with one.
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
