#include <pucksim/flow/combiner.hpp>

#include "batch.hpp"

namespace pucksim {

std::optional<bool> Combiner::gather(detail::Delay patience, Load& load, int key, bool all_leave_together) {
    Simulation& sim = simulation();
    const Puck puck = sim.begin_wait(patience.site(), patience.time());
    if (ended()) return std::nullopt;
    load.leave();
    const std::shared_ptr<detail::Meeting> meeting = attend(key, patience, all_leave_together);
    if (!meeting) return std::nullopt;

    // The first to run leads, so the batch has a leader whoever is cancelled meanwhile.
    if (!meeting->shared) {
        const auto batch = std::make_shared<detail::Batch>();
        batch->size = static_cast<int>(meeting->pucks.size());
        batch->leader = puck;
        batch->inner = std::exchange(load.batch_, batch);
        meeting->shared = batch;
        return true;
    }
    if (auto& batch = *static_cast<detail::Batch*>(meeting->shared.get()); !batch.is_split) {
        sim.begin_wait(patience.site());
        detail::Batch::Passenger{sim, batch}.block();
    }
    return false;
}

}  // namespace pucksim
