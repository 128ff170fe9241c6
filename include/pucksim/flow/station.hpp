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
    /// The places in the buffer before the servers, unlimited by default, and in the one after them.
    std::optional<int> input{};
    int output = 0;
    /// The time to change a server over from one type of load to another. Each is at first set up for type 0.
    std::function<Time(int from, int to)> setup{};
    Discipline discipline{};
    /// Gives the servers numbers. See `Load::server`. So does anything else that tells them apart.
    bool numbered = false;
    DispatchRules dispatch{};
    Shifts shifts{};
    DutyRoster roster{};
    /// `resume` or `restart`.
    Preempted preempted = Preempted::resume;
};

/// Loads of one type with the same key share a server. The batch is formed when that comes free.
struct BatchOptions {
    int key = 0;
    int least = 1;
    /// By default, the same as `least`.
    int most = 0;
    /// Once a load has waited so long, a batch may have fewer than `least`.
    Time longest_wait = Time::never();
};

struct ProcessOptions {
    /// The work starts only when this station has room for the load, and that room is then kept for it.
    Station* pull = nullptr;
    /// The number of the only server that will do, or 0 for any.
    int server = 0;
    /// What the load counts for under `Wear::count`.
    int pieces = 1;
    BatchOptions batch{};
};

/// Shares of the time of a station's servers. These three add up to `idle`.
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
    /// False if no server was had in time, or another hold of the puck was dropped and cut the work short.
    /// A load that had entered the input buffer has then left it.
    [[nodiscard]] bool try_process_for(Delay patience, Load& load, const detail::Work& work);
    [[nodiscard]] bool try_process_for(Delay patience, Load& load, const detail::Work& work,
                                       const ProcessOptions& options);

    /// Whether a load could enter now.
    bool has_room() const;
    /// The loads on the servers and in both buffers.
    std::int64_t contents() const;
    /// The loads that wait outside for room. Those in the input buffer are `waiting()`.
    std::int64_t waiting_to_enter() const;
    /// The loads for which room is kept, and that have yet to come in.
    std::int64_t booked() const;
    /// The loads that are here or on their way in, and have yet to leave a server.
    std::int64_t backlog() const;
    /// The servers that hold a load which has nowhere to go.
    int blocked() const;
    std::int64_t completed() const;
    std::int64_t setups() const;
    /// Of the batches that have been done.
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

    /// With no options, nothing is asked of the server.
    bool visit(Delay patience, Load& load, const detail::Work& work, const ProcessOptions* options);
    Usage shares() const override { return usage(); }
    int units_wanted_outside() const override;
    void reject_unfinished(Site site) const;
    void summarize(Summary& summary) const override;

    std::unique_ptr<State> state_;
};

}  // namespace pucksim
