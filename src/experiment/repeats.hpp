#pragma once

#include <optional>
#include <string>

#include "execute.hpp"

// Runs that are made again though the user did not ask for it. They are made in copies of this process that can change
// no file and print nothing.
namespace pucksim::detail {

Delivery repeat_run(const Plan& plan, const Task& task, const Routine& routine);

/// Why nothing follows from a repeat that is doubtful.
std::string why_doubtful(const Replication& repeat);

/// Before a study, makes the first moments of a few runs twice, and throws NotRepeatable if they differ. Returns
/// whether the study needs a single worker, because the model keeps a file open from one run to the next.
bool rehearse(const Plan& plan);

/// What the runs of a study have cost.
struct Effort {
    std::uint64_t runs;
    /// On the wall clock, and summed over all workers.
    Seconds took;
    Seconds work;
};

/// After a study, repeats as much as costs little beside it, and throws NotRepeatable if anything differs.
void check_repeats(const Plan& plan, const RunOptions& hooks, const StudyResult& result, const Effort& effort);

/// Repeats some runs that are in a store, and at least one of each scenario if `thorough`. Says how the first that does
/// not agree differs. Without `thorough`, doubtful repeats are let pass.
std::optional<std::string> difference_from_stored(const Plan& plan, const RunOptions& hooks,
                                                  const std::vector<Finished>& stored, bool thorough);

}  // namespace pucksim::detail
