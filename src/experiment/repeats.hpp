#pragma once

#include <optional>
#include <string>

#include "dispatcher.hpp"

// A repeat is a run that is made again although the user did not ask for it, for a check or for the web page. Repeats
// are made in forked processes inside a sandbox, where they can change no file and print nothing.
namespace pucksim::detail {

/// Makes one repeat, with `routine` in place of the model function unless it is empty.
Delivery repeat_run(const Plan& plan, const Task& task, const Routine& routine);

/// Explains to the user why a repeat that is marked `doubtful` proves nothing.
std::string why_doubtful(const Replication& repeat);

/// Before a study, makes the first moments of a few runs twice, and throws NotRepeatable if the two differ. Returns
/// true if the study needs a single worker, because the model keeps a file open from one run to the next.
bool check_before_study(const Plan& plan);

/// What the runs of a study have cost.
struct StudyCost {
    std::uint64_t runs;
    /// The time on the wall clock, and the working time summed over all workers.
    Seconds took;
    Seconds work;
};

/// After a study, repeats as many runs as a small share of its time allows. Throws NotRepeatable if any result differs.
void check_repeats(const Plan& plan, const RunOptions& hooks, const StudyResult& result, const StudyCost& cost);

/// Repeats some of the runs that are in a store, and describes the first difference that it finds. If `thorough`, it
/// repeats at least one run of each scenario, and a doubtful repeat that differs counts as a difference.
std::optional<std::string> difference_from_stored(const Plan& plan, const RunOptions& hooks,
                                                  const std::vector<Finished>& stored, bool thorough);

}  // namespace pucksim::detail
