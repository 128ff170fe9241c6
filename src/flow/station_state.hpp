#pragma once

#include <array>
#include <vector>

#include <pucksim/flow/station.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

/// A load's time at a station, from when room is kept for it.
struct Station::Visit final : detail::Stay {
    enum Phase : std::size_t { outside, expected, queued, awaiting_room, setting_up, working, blocking, done, phases };
    /// Its place among the blocked, or in a batch.
    struct Turn : detail::Link {
        Visit* visit;
    };

    struct Server final : detail::WatchedHold {
        explicit Server(Visit& owner) : visit(owner) {}
        void on_preemption_change() override;
        detail::BatchClaim& batch() const override;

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
    /// It has asked for a batch.
    bool shares = false;
    Turn turn;
    Server server{*this};
    std::unique_ptr<Share> share;
};

/// A load's part in a batch. The loads that are on one server are linked in a ring, and one of them holds it.
struct Station::Share final : detail::BatchClaim {
    /// The wait of a load while another leads the work.
    struct Ride final : Wait {
        Ride(Simulation& simulation, Share& rider) : Wait(simulation), share(rider) { share.ride = this; }
        ~Ride() { share.ride = nullptr; }
        std::string describe() const override { return "its batch, which " + share.leader.label() + " leads"; }
        void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(share.leader); }
        void withdraw() override {}

        Share& share;
    };

    Share(Simulation& simulation, Visit& owner) : BatchClaim(simulation, owner.server), visit(owner) {
        ring.visit = &owner;
        ring.make_empty_list();
    }
    void join(BatchClaim& first) override;
    bool is_alone() const { return ring.is_empty_list(); }
    Share& next_mate() const { return *static_cast<Visit::Turn*>(ring.next)->visit->share; }
    void leave_ring() {
        ring.unlink();
        ring.make_empty_list();
    }

    Visit& visit;
    Visit::Turn ring;
    /// Set from when it is given a place on another's server.
    Puck leader;
    /// Another holds its server.
    bool is_rider = false;
    int server_number = 0;
    Ride* ride = nullptr;
};

/// As an action, it looks at the servers once something else has finished changing them.
struct Station::State final : detail::Attachment, Action {
    State(Station& owner, StationOptions settings);
    ~State() override;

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
    void count_server(const Visit& visit, Visit::Phase phase, int change);
    bool set_up(Visit& visit, int type, Site site);
    void set_terms(Visit& visit, const Load& load, const ProcessOptions& options, Site site);

    // Batches: station_batches.cpp.
    void ask_for_batch(Visit& visit, const ProcessOptions& options, Site site);
    /// False if the leader has left before the work was done.
    bool ride(Visit& visit, Site site);
    void finish_batch(Visit& leader);
    /// Before a load leaves its server, which the others may still need.
    void leave_batch(Visit& visit);

    void give_up_server(Visit& visit, Visit::Phase next);
    void finish(Visit& visit);
    /// `set_phase` and `finish`, not inlined.
    void change_phase(Visit& visit, Visit::Phase phase);
    void finish_mate(Visit& visit);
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
    /// Those that have ended, which spare the next loads an allocation. The latest is taken first, as it is still in
    /// the cache.
    std::array<Visit*, 16> spare_visits{};
    std::size_t spare_count = 0;
    std::array<int, Visit::phases> in_phase{};
    int impatient_in_buffer = 0;
    /// In the order in which they finished.
    detail::List<Visit::Turn> blocked_loads;
    /// The loads that are on servers which others hold.
    int riders = 0;
    /// Requests tell the servers the types of their loads.
    bool tells_types;
    /// The station is releasing a server itself, and will look at them afterwards.
    bool is_releasing = false;

    CountAccumulator<> completed{station};
    CountAccumulator<> setups{station};
    SampleAccumulator batch_sizes{station};
    /// Numbers of servers.
    LevelAccumulator setting_up{station};
    LevelAccumulator blocked{station};
};

}  // namespace pucksim
