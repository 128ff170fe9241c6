#include <pucksim/flow/load.hpp>

#include <pucksim/flow/combiner.hpp>
#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/control.hpp>

#include "bookkeeping.hpp"

namespace pucksim {

struct detail::Batch {
    Group members{nullptr};
    std::size_t have_run = 0;
    Control<bool> is_split{false};
};

Load::Load(const LoadOptions& options, Site site) : options_(options) {
    if (options.length != 0) detail::require_positive("a load", "its length", options.length, site);
    if (options.size < 1) detail::require_positive("a load", "its size", options.size, site);
}

void Load::split() {
    for (const auto& batch : std::exchange(batches_, {})) batch->is_split = true;
}

std::optional<bool> Combiner::gather(detail::Delay patience, Load& load, int key, bool all_leave_together) {
    simulation().begin_wait(patience.site(), patience.time());
    load.leave();
    const Group group = all_leave_together ? meet_within(patience, key) : try_meet_for(patience, key);
    if (!group) return std::nullopt;

    // The first to run leads, so the batch has a leader whoever is cancelled meanwhile.
    const auto [entry, leads] = setting_off_.try_emplace(group.begin());
    if (leads) {
        entry->second = load.batches_.emplace_back(std::make_shared<detail::Batch>());
        entry->second->members = group;
    }
    const std::shared_ptr<detail::Batch> batch = entry->second;
    if (++batch->have_run == group.size()) setting_off_.erase(entry);
    if (!leads) wait_until([&] { return batch->is_split.get(); }, patience.site());
    return leads;
}

}  // namespace pucksim
