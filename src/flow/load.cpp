#include <pucksim/flow/load.hpp>

#include <map>

#include <pucksim/flow/combiner.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

struct detail::Batch {
    /// The wait of a load that travels with the leader.
    struct Passenger final : Wait, Link {
        Passenger(Simulation& simulation, Batch& batch) : Wait(simulation), leader(batch.leader) {
            batch.passengers.push_back(*this);
        }

        std::string describe() const override { return leader.label() + " to split its load"; }
        void list_obstacles(Obstacles& obstacles) const override { obstacles.pucks.push_back(leader); }
        void withdraw() override { unlink(); }
        void let_go() {
            unlink();
            if (!record_.scheduler->ended) grant();
        }

        Puck leader;
    };

    Group members{nullptr};
    Puck leader;
    List<Passenger> passengers;
    bool is_split = false;
};

/// The batches of one instant, by the list that their members share. All members run before the clock moves.
struct Combiner::Departures {
    Time time;
    std::map<const Puck*, std::shared_ptr<detail::Batch>> batches;
};

Load::Load(const LoadOptions& options, Site site) : options_(options) {
    if (options.length != 0) detail::require_positive("a load", "its length", options.length, site);
    if (options.size < 1) detail::require_positive("a load", "its size", options.size, site);
}

Load::~Load() {
    while (!batches_.empty()) split();
}

int Load::count() const { return batches_.empty() ? 1 : static_cast<int>(batches_.back()->members.size()); }

void Load::split() {
    if (batches_.empty()) return;
    detail::Batch& batch = *batches_.back();
    batch.is_split = true;
    while (!batch.passengers.empty()) batch.passengers.front().let_go();
    batches_.pop_back();
}

Combiner::Combiner(Simulation& simulation, std::string name, std::int64_t size, Site site)
    : Rendezvous(simulation, std::move(name), size, site), departures_(std::make_shared<Departures>()) {}

std::optional<bool> Combiner::gather(detail::Delay patience, Load& load, int key, bool all_leave_together) {
    // The combiner may be gone by the time that a member runs.
    Simulation& sim = simulation();
    const std::shared_ptr<Departures> departures = departures_;
    const Puck puck = sim.begin_wait(patience.site(), patience.time());
    load.leave();
    const Group group = all_leave_together ? meet_within(patience, key) : try_meet_for(patience, key);
    if (!group) return std::nullopt;

    if (std::exchange(departures->time, sim.now()) != sim.now()) departures->batches.clear();
    std::shared_ptr<detail::Batch>& entry = departures->batches[group.begin()];
    // The first to run leads, so the batch has a leader whoever is cancelled meanwhile.
    if (!entry) {
        entry = load.batches_.emplace_back(std::make_shared<detail::Batch>());
        entry->members = group;
        entry->leader = puck;
        return true;
    }
    if (const std::shared_ptr<detail::Batch> batch = entry; !batch->is_split) {
        sim.begin_wait(patience.site());
        detail::Batch::Passenger{sim, *batch}.block();
    }
    return false;
}

}  // namespace pucksim
