#pragma once

#include <map>
#include <set>
#include <vector>

#include <pucksim/stats/estimate.hpp>

#include "space.hpp"
#include "surrogate.hpp"

namespace pucksim::detail::searching {

/// The runs of one candidate in one round, summarised as measures. The first measure is the cost: the search's metric,
/// with its sign changed if it is to be high. Each further measure is the amount by which a metric exceeds its limit,
/// so a candidate meets that limit if the measure is below 0.
struct Outcome {
    Candidate candidate;
    std::size_t round;
    std::size_t runs;
    /// Each estimate is over the runs in which its measure is defined.
    std::vector<Estimate> measures;
    /// Whether a run failed or had a deadlock, or a measure is infinite.
    bool is_unusable;
};

/// The outcomes of a search so far, and for each measure a surrogate, which is a statistical model fitted to them. The
/// leader is the candidate that seems best at the moment.
class Evidence {
public:
    Evidence(const Space& space, std::size_t measures);

    /// Adds the outcomes of a round, of which the first must be the leader's.
    void add(std::vector<Outcome> round);
    /// Fits the surrogates to the latest outcomes, and to the earlier ones that are nearest to the leader.
    void fit(const Candidate& leader);

    const std::vector<Outcome>& outcomes() const { return outcomes_; }
    bool has_tried(const Candidate& candidate) const { return unusable_.contains(candidate); }
    bool is_unusable(const Candidate& candidate) const { return has_tried(candidate) && unusable_.at(candidate); }
    /// The usable candidates that the surrogates were last fitted to.
    const std::vector<Candidate>& fitted_candidates() const { return fitted_candidates_; }
    const std::vector<Surrogate>& surrogates() const { return surrogates_; }
    /// The standard deviation of a measure in one run, estimated from the latest leaders. It is at least the measure's
    /// entry in `least_deviations`.
    double deviation(std::size_t measure) const;
    bool is_noisy() const;

    /// A lower bound on each measure's deviation, since the few runs of a leader would seldom show the noise of a rare
    /// event.
    std::vector<double> least_deviations;

private:
    std::vector<const Outcome*> window(const Candidate& leader) const;
    std::set<Candidate> without_value(std::size_t measure) const;
    std::vector<Reading> damped_readings(const std::vector<const Outcome*>& outcomes, std::size_t measure) const;

    const Space& space_;
    std::vector<Outcome> outcomes_;
    /// For each round, the index of the leader's outcome.
    std::vector<std::size_t> leaders_;
    std::map<Candidate, bool> unusable_;
    std::vector<Candidate> fitted_candidates_;
    std::vector<Surrogate> surrogates_;
};

}  // namespace pucksim::detail::searching
