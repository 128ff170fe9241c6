#pragma once

#include <array>
#include <map>

#include <pucksim/flow/station.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

/// As a Ranked, it stands among those that keep a server from work.
struct Station::Visit final : detail::Stay, Ranked {
    enum Phase : std::size_t { outside, expected, queued, awaiting_room, setting_up, working, blocking, done, phases };

    explicit Visit(Puck visitor) { puck = visitor; }
    ~Visit() override;
    bool holds_up_server() const { return phase == awaiting_room || phase == setting_up || phase == blocking; }

    Phase phase = outside;
    /// It will give up its place in the input buffer if no server comes.
    bool is_impatient = false;
    Hold server;
};

/// As an action, it looks at the servers once the resource has finished changing them.
struct Station::State final : detail::Attachment, Action {
    State(Station& owner, StationOptions settings);

    bool has_room() const;
    bool book(Visit& visit, detail::Delay patience);
    void admit_waiting();
    void set_phase(Visit& visit, Visit::Phase phase);
    void set_up(Visit& visit, int type, Site site);
    void fill_output();
    void vacate(Visit& visit);
    void record_held_up();
    std::vector<Puck> pucks_in(Visit::Phase phase) const;

    void on_use_change() override;
    void fire() override;
    std::string describe() const override { return "a look at the servers of " + station.label(); }
    Site site() const override { return station.site(); }

    Station& station;
    StationOptions options;
    detail::QuietLine entrance;
    /// Those for whom room is kept, and those who have come in.
    detail::Contents bookings;
    detail::Contents contents;
    std::array<int, Visit::phases> in_phase{};
    /// The blocked come first, in the order in which they finished.
    RankedList<Ranked> held_up;
    std::int64_t phase_changes = 0;
    /// By the server's number.
    std::map<int, int> set_up_for;

    std::int64_t completed = 0;
    std::int64_t setups = 0;
    /// `held_up` is searched only after a preemption, and while one of its loads is without a server.
    std::int64_t preemptions_seen = 0;
    bool some_lack_servers = false;
    /// Numbers of servers. The first are those that are neither broken nor off shift.
    detail::TimeWeighted manned;
    detail::TimeWeighted setting_up;
    detail::TimeWeighted blocked;
};

}  // namespace pucksim
