#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/flow/detail/work.hpp>
#include <pucksim/flow/load.hpp>
#include <pucksim/kernel/this_puck.hpp>
#include <pucksim/model/resource.hpp>

namespace pucksim {

class Station;

struct StationOptions {
    int servers = 1;
    /// The numbers of places in the buffers before and after the servers. The input buffer is unlimited by default.
    std::optional<int> input{};
    int output = 0;
    /// The time to change a server over from one type of load to another. Every server begins set up for type 0.
    std::function<Time(int from, int to)> setup{};
    Discipline discipline{};
    /// Gives the servers numbers, for `Load::server`. Anything else that tells the servers apart also numbers them.
    bool numbered = false;
    DispatchRules dispatch{};
    Shifts shifts{};
    DutyRoster roster{};
    /// A station allows `resume` and `restart`, but not `drop`.
    Preempted preempted = Preempted::resume;
};

/// Lets loads with the same type and key share a server. The batch is formed when a server is free.
struct BatchOptions {
    int key = 0;
    int least = 1;
    /// By default, the same as `least`.
    int most = 0;
    /// Once a load has waited this long, its batch may start with fewer than `least` loads.
    Time longest_wait = Time::never();
};

struct ProcessOptions {
    /// The work starts only when this station has room for the load, and that room is then kept for it.
    Station* pull = nullptr;
    /// The number of the only server that will do, or 0 for any.
    int server = 0;
    /// The number of pieces that the load counts as under `Wear::count`.
    int pieces = 1;
    BatchOptions batch{};
};

/// How a station's servers have spent their time. `setup`, `blocked` and `starved` add up to `idle`.
struct StationUsage : Usage {
    double setup;
    double blocked;
    double starved;
};

/// Servers between an input and an output buffer. It is a Resource of its servers, so it takes Breakdowns and Outages.
class Station : public Resource {
public:
    Station(Simulation& simulation, std::string name, StationOptions options = {}, Site site = Site::here());
    ~Station() override;

    /// Waits for room, for a server, for any set-up and for the work. The load is then in the output buffer, or else
    /// blocks its server. It is an error if another hold of the puck is dropped and cuts the work short.
    void process(Load& load, const detail::Work& work) {
        if (!try_process_for({Time::never(), work.site}, load, work)) reject_unfinished(work.site);
    }
    void process(Load& load, const detail::Work& work, const ProcessOptions& options) {
        if (!try_process_for({Time::never(), work.site}, load, work, options)) reject_unfinished(work.site);
    }
    /// Returns false if the load got no server in time, or if another hold of the puck was dropped and cut the work
    /// short. A load that had entered the input buffer has then left the station.
    [[nodiscard]] bool try_process_for(Delay patience, Load& load, const detail::Work& work);
    [[nodiscard]] bool try_process_for(Delay patience, Load& load, const detail::Work& work,
                                       const ProcessOptions& options);

    /// Whether a load could enter now.
    bool has_room() const;
    /// The loads on the servers and in both buffers.
    std::int64_t contents() const;
    /// The loads that wait outside for room. `waiting()` counts the loads in the input buffer.
    std::int64_t waiting_to_enter() const;
    /// The loads for which room is kept, and that have yet to come in.
    std::int64_t booked() const;
    /// The loads that are here or on their way in, and have yet to leave a server.
    std::int64_t backlog() const;
    /// The servers that hold a load which has nowhere to go.
    int blocked() const;
    std::int64_t completed() const;
    std::int64_t setups() const;
    /// The sizes of the batches that have been finished.
    Statistics batch_sizes() const;
    StationUsage usage() const;
    /// Time at work over time on shift.
    double utilisation() const override;
    std::vector<TimeRatio> time_ratios() const override;

    std::vector<Puck> holders() const override;
    std::vector<PuckGroup> groups() const override;

private:
    struct Visit;
    struct Entry;
    struct State;
    struct Share;

    /// `options` is null if any server will do and no rule needs the load's type.
    bool visit(Delay patience, Load& load, const detail::Work& work, const ProcessOptions* options);
    Usage shares() const override { return usage(); }
    int units_wanted_outside() const override;
    void reject_unfinished(Site site) const;
    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
