#pragma once

#include <map>
#include <vector>

#include "../experiment/runner.hpp"
#include "space.hpp"

namespace pucksim::detail::searching {

/// Makes the runs of candidates, as the scenarios of a plan that changes. A search that resumes takes all its steps
/// again, and finds here the runs that the store has.
class Trials {
public:
    Trials(Plan& plan, const Space& space, const RunOptions& options, std::uint64_t budget);

    /// Runs each candidate on so many replications from `first`.
    std::vector<ScenarioResult> run(const std::vector<Candidate>& candidates, const std::vector<std::uint64_t>& runs,
                                    std::uint64_t first);
    /// Runs each on that many replications from 1, as a study would, and ends with the check that the model repeats
    /// itself.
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
    Assignment assignment_;
    std::string unused_extra_;
    Runner runner_;
    /// The place of each candidate in `tried`.
    std::map<Candidate, std::size_t> indices_;
    std::uint64_t used_ = 0;
};

}  // namespace pucksim::detail::searching
