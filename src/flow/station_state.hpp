#pragma once

#include <array>
#include <vector>

#include <pucksim/flow/station.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

/// A load's time at a station, from when room is kept for it.
struct Station::Visit final : detail::Stay {
    enum Phase : std::size_t { outside, expected, queued, awaiting_room, setting_up, working, blocking, done, phases };
    /// Its place among the blocked.
    struct Turn : detail::Link {
        Visit* visit;
    };

    struct Server final : detail::WatchedHold {
        explicit Server(Visit& owner) : visit(owner) {}
        void on_preemption_change() override;

        Visit& visit;
    };

    void end() override;
    static bool is_seated(Phase phase) { return phase > queued && phase < done; }
    static bool is_stuck(Phase phase) { return phase == awaiting_room || phase == blocking; }

    Phase phase = outside;
    /// It will give up its place in the input buffer if no server comes.
    bool is_impatient = false;
    /// Its server is broken, off shift or serving another, so it holds up none.
    bool is_lost = false;
    Turn turn;
    Server server{*this};
};

/// As an action, it looks at the servers once something else has finished changing them.
struct Station::State final : detail::Attachment, Action {
    static constexpr std::size_t most_spare_visits = 16;

    State(Station& owner, StationOptions settings);

    detail::OwnedStay<Visit> begin_visit(Puck puck);
    bool has_room() const;
    bool admit_at_once() { return !input || enter_if_room(); }
    bool enter_if_room();
    bool wait_for_room(Visit& visit, Time patience);
    bool book(Visit& visit, Site site);
    void keep_room_for(Visit& visit);
    void admit_waiting() {
        if (!entrance.order.empty()) admit_those_that_fit();
    }
    void admit_those_that_fit();
    void set_phase(Visit& visit, Visit::Phase phase);
    void count(const Visit& visit, Visit::Phase phase, int change);
    void count_server(Visit::Phase phase, int change);
    bool set_up(Visit& visit, int type, Site site);
    int& type_of_server(const Visit& visit, Site site);
    void give_up_server(Visit& visit, Visit::Phase next);
    void finish(Visit& visit);
    void fill_output();
    void vacate(Visit& visit);
    std::vector<Puck> pucks_in(Visit::Phase phase) const;

    void on_use_change() override;
    void fire() override { admit_waiting(); }
    std::string describe() const override { return "a look at the servers of " + station.label(); }
    Site site() const override { return station.site(); }

    Station& station;
    std::optional<int> input;
    int output;
    std::function<Time(int from, int to)> setup;
    detail::OrderedLine entrance;
    /// Those for whom room is kept, and those who have come in.
    detail::Stays bookings;
    detail::Contents contents;
    /// Those that have ended, which spare the next loads an allocation.
    std::vector<std::unique_ptr<Visit>> spare_visits;
    std::array<int, Visit::phases> in_phase{};
    int impatient_in_buffer = 0;
    /// In the order in which they finished.
    detail::List<Visit::Turn> blocked_loads;
    /// By the server's number.
    std::vector<int> set_up_for;
    /// The station is releasing a server itself, and will look at them afterwards.
    bool is_releasing = false;

    CountAccumulator<> completed{station};
    CountAccumulator<> setups{station};
    /// Numbers of servers.
    LevelAccumulator setting_up{station};
    LevelAccumulator blocked{station};
};

}  // namespace pucksim
