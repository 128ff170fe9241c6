#pragma once

// Each of these also has `waiting`, `waiters` and `waits`, as an OrderList does.

#include <pucksim/model/detail/waiting_room.hpp>

namespace pucksim {

/// A broadcast that can be repeated. It reaches the pucks that are waiting, and is not remembered.
class Signal : public detail::WaitingRoom {
public:
    Signal(Simulation& simulation, std::string name, Site site = Site::here())
        : WaitingRoom(simulation, "signal", std::move(name), {}, site) {}

    void wait(Site site = Site::here()) { stay({Time::never(), site}); }
    [[nodiscard]] bool try_wait_for(Delay patience) { return stay(patience); }

    /// Wakes every waiting puck, and returns their number.
    std::int64_t notify_all(Site site = Site::here()) { return let_go(everyone, {}, false, site); }
    /// Wakes the puck of highest priority that has waited longest. Returns false if nobody was waiting.
    bool notify_one(Site site = Site::here()) { return let_go(1, {}, false, site) == 1; }
};

/// A one-shot signal: once it has fired, nobody waits for it.
class Latch : public detail::WaitingRoom {
public:
    Latch(Simulation& simulation, std::string name, Site site = Site::here())
        : WaitingRoom(simulation, "latch", std::move(name), {}, site) {}

    void wait(Site site = Site::here()) { stay({Time::never(), site}); }
    [[nodiscard]] bool try_wait_for(Delay patience) { return stay(patience); }

    void fire(Site site = Site::here()) {
        if (!fired()) let_go(everyone, {}, true, site);
    }
    bool fired() const { return outstanding() > 0; }
};

/// Pucks pass while it is open, and wait while it is closed, as it is at first.
class Gate : public detail::WaitingRoom {
public:
    Gate(Simulation& simulation, std::string name, Discipline discipline = {}, Site site = Site::here())
        : WaitingRoom(simulation, "gate", std::move(name), std::move(discipline), site) {}

    void pass(Site site = Site::here()) { stay({Time::never(), site}); }
    [[nodiscard]] bool try_pass_for(Delay patience) { return stay(patience); }

    /// All who are waiting pass, even if it is closed again before they run.
    void open(Site site = Site::here()) {
        if (!is_open()) let_go(everyone, {}, true, site);
    }
    void close() { forget_outstanding(); }
    bool is_open() const { return outstanding() > 0; }
};

}  // namespace pucksim
