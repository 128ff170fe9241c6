#pragma once

#include <map>
#include <vector>

#include "../experiment/runner.hpp"
#include "space.hpp"

namespace pucksim::detail::searching {

/// Runs candidates, by making them the scenarios of a plan. A search that resumes from a store takes all its steps
/// again, and gets the stored runs from here in place of new ones.
class Trials {
public:
    Trials(Plan& plan, const Space& space, const RunOptions& options, std::uint64_t budget);

    /// Runs candidate i on `runs[i]` replications, starting at the number `first`.
    std::vector<ScenarioResult> run(const std::vector<Candidate>& candidates, const std::vector<std::uint64_t>& runs,
                                    std::uint64_t first);
    /// Runs each candidate on the replications from 1 to `runs`, as a study would, and then checks that repeated runs
    /// give the same results.
    StudyResult run_last(const std::vector<Candidate>& candidates, std::uint64_t runs);

    std::uint64_t used() const { return used_; }
    const ScenarioResult& runs_of(const Candidate& candidate) const { return tried.scenarios[indices_.at(candidate)]; }

    /// Every candidate with all its runs.
    StudyResult tried;

private:
    void note(const Candidate& candidate, const ScenarioResult& result);

    Plan& plan_;
    const Space& space_;
    std::uint64_t budget_;
    WorkerOptions worker_options_;
    Runner runner_;
    /// The place of each candidate in `tried`.
    std::map<Candidate, std::size_t> indices_;
    std::uint64_t used_ = 0;
};

}  // namespace pucksim::detail::searching
