#pragma once

#include <map>
#include <set>
#include <vector>

#include <pucksim/stats/estimate.hpp>

#include "space.hpp"
#include "surrogate.hpp"

namespace pucksim::detail::searching {

/// The runs of one candidate in one round. The first measure is the cost, which is to be low. Each of the others is
/// the excess over a limit, which is to be below 0.
struct Outcome {
    Candidate candidate;
    std::size_t round;
    std::size_t runs;
    /// Each is of the runs in which the measure is defined.
    std::vector<Estimate> measures;
    /// Whether a run failed or had a deadlock, or a measure is infinite.
    bool is_spoilt;
};

/// All that the runs of a search have shown, with a surrogate for each measure.
class Evidence {
public:
    Evidence(const Space& space, std::size_t measures);

    /// The first of a round is the leader's.
    void add(std::vector<Outcome> round);
    /// Fits the surrogates to the latest outcomes, and to the earlier ones that are nearest to the leader.
    void fit(const Candidate& leader);

    const std::vector<Outcome>& outcomes() const { return outcomes_; }
    bool has_tried(const Candidate& candidate) const { return spoilt_.contains(candidate); }
    bool is_spoilt(const Candidate& candidate) const { return has_tried(candidate) && spoilt_.at(candidate); }
    /// Those that the surrogates know.
    const std::vector<Candidate>& in_view() const { return in_view_; }
    const std::vector<Surrogate>& surrogates() const { return surrogates_; }
    /// Of one run of the latest leaders, and at least what is in `least_deviations`.
    double deviation(std::size_t measure) const;
    bool is_noisy() const;

    /// For each measure. The few runs of a leader would seldom show the noise of a rare event.
    std::vector<double> least_deviations;

private:
    std::vector<const Outcome*> window(const Candidate& leader) const;
    std::set<Candidate> without_value(std::size_t measure) const;
    std::vector<Reading> tamed(const std::vector<const Outcome*>& outcomes, std::size_t measure) const;

    const Space& space_;
    std::vector<Outcome> outcomes_;
    /// The places of the leaders' outcomes.
    std::vector<std::size_t> leaders_;
    std::map<Candidate, bool> spoilt_;
    std::vector<Candidate> in_view_;
    std::vector<Surrogate> surrogates_;
};

}  // namespace pucksim::detail::searching
