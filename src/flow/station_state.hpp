#pragma once

#include <array>
#include <vector>

#include <pucksim/flow/station.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

/// A load's stay at a station. It begins when room is kept for the load.
struct Station::Visit final : detail::Stay {
    enum Phase : std::size_t { outside, expected, queued, awaiting_room, setting_up, working, blocking, done, phases };
    /// A visit's link in the list of blocked loads, or in the ring of a batch.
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
    /// True if the load will give up its place in the input buffer when no server comes in time.
    bool is_impatient = false;
    /// True while the load does not occupy a server, because its server is broken, is off shift or is held by another.
    bool is_lost = false;
    /// True if the load has asked for a batch.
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
    /// The puck that leads the batch. It is set once this load has a place on that puck's server.
    Puck leader;
    /// True while another load of the batch holds the server.
    bool is_rider = false;
    int server_number = 0;
    Ride* ride = nullptr;
};

/// The state of a station. It is also an Action, which admits waiting loads after a repair or a shift has freed
/// servers.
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
    /// Unless the load `keeps_server`, the server is about to be released, which updates the server's own statistics.
    void count(const Visit& visit, Visit::Phase phase, int change, bool keeps_server);
    void count_server(const Visit& visit, Visit::Phase phase, int change, bool keeps_server);
    bool set_up(Visit& visit, int type, Site site);
    void set_terms(Visit& visit, const Load& load, const ProcessOptions& options, Site site);

    // Batches: station_batches.cpp.
    void ask_for_batch(Visit& visit, const ProcessOptions& options, Site site);
    /// Waits while the leader does the work. Returns false if the leader left before the work was done.
    bool ride(Visit& visit, Site site);
    void finish_batch(Visit& leader);
    /// Call this before a load leaves its server, because the rest of its batch may still need the server.
    void leave_batch(Visit& visit);

    void give_up_server(Visit& visit, Visit::Phase next);
    void finish(Visit& visit);
    /// These two are `set_phase` and `finish` for other source files, which cannot inline them.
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
    detail::OrderedLine entrance;
    /// The loads for which room is kept, and the loads that have come in.
    detail::Stays bookings;
    detail::Contents contents;
    /// Visits that have ended. Reusing one saves an allocation. The latest is reused first, because it is the most
    /// likely to be in the cache.
    std::array<Visit*, 16> spare_visits{};
    std::size_t spare_count = 0;
    std::array<int, Visit::phases> in_phase{};
    int impatient_in_buffer = 0;
    /// The blocked loads, in the order in which they finished.
    detail::List<Visit::Turn> blocked_loads;
    /// The number of loads that are in a batch whose server another load holds.
    int riders = 0;
    std::function<Time(int from, int to)> setup;
    /// True if a set-up or a rule of dispatch needs to know the type of each load.
    bool tells_types;
    /// True while the station is releasing a server itself. It admits waiting loads afterwards, without the Action.
    bool is_releasing = false;

    CountAccumulator<> completed{station};
    CountAccumulator<> setups{station};
    SampleAccumulator batch_sizes{station};
    /// The numbers of servers that are being set up and that are blocked.
    LevelAccumulator setting_up{station};
    LevelAccumulator blocked{station};
};

}  // namespace pucksim
