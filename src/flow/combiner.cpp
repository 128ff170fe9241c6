#include <pucksim/flow/combiner.hpp>

#include <fmt/format.h>

#include "batch.hpp"

namespace pucksim {

std::optional<bool> Combiner::gather(Delay patience, Load& load, int key, bool all_leave_together) {
    Simulation& sim = simulation();
    const Puck puck = sim.begin_wait(patience.site(), patience.time());
    if (ended()) return std::nullopt;
    load.leave();
    const std::shared_ptr<detail::Meeting> meeting = attend(key, patience, all_leave_together);
    if (!meeting) return std::nullopt;

    // The first puck to run becomes the leader, so that the batch has one even if some pucks are cancelled meanwhile.
    if (!meeting->shared) {
        const auto batch = std::make_shared<detail::Batch>();
        batch->size = static_cast<int>(meeting->pucks.size());
        batch->leader = puck;
        batch->inner = std::exchange(load.batch_, batch);
        meeting->shared = batch;
        return true;
    }
    auto& batch = *static_cast<detail::Batch*>(meeting->shared.get());
    if (!batch.is_split) {
        sim.begin_wait(patience.site());
        detail::Batch::Passenger{sim, batch}.block();
    }
    if (batch.is_lost && std::uncaught_exceptions() == 0)
        throw_model_error(
            fmt::format("the load that led this one's batch, that of {}, was destroyed by a cancellation or an "
                        "exception. To let the others go on, catch that and call load.split(), or else cancel them too",
                        batch.leader.label()),
            patience.site());
    return false;
}

}  // namespace pucksim
