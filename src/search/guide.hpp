#pragma once

#include <optional>
#include <vector>

#include "evidence.hpp"

namespace pucksim::detail::searching {

/// Decides from the evidence which candidates are worth running. It compares a few hundred at a time, the *pool*: the
/// optima of the surrogates, and others around them at all distances up to a reach that shrinks as the budget goes.
class Guide {
public:
    /// How the last selection will test a limit: on so many runs, with a margin of so many standard errors.
    struct FinalTest {
        double runs;
        double margin;
    };

    /// The test may change between rounds.
    Guide(const Space& space, Evidence& evidence, const FinalTest& test, Generator& generator, Candidate start);

    /// Takes in the latest outcomes, and makes a new pool. `progress` goes from 0 to 1. False if nothing can be run.
    bool reconsider(double progress);
    /// The same, with a pool of only those that have been run.
    bool reconsider_the_tried();

    const Candidate& leader() const { return leader_; }

    struct Choice {
        /// The leader and the challenger, and then by Thompson sampling: each is the best in one draw from the
        /// surrogates.
        std::vector<Candidate> promising;
        /// New ones for a quick look: in other valleys, or anywhere if too few are promising.
        std::vector<Candidate> long_shots;
    };
    Choice choose(std::size_t count);
    /// The set from which a last selection can be expected to take the best answer, in order of preference.
    std::vector<Candidate> shortlist(std::size_t count);

private:
    /// Lower is better: how far the limits are exceeded, and then the cost.
    using Merit = std::pair<double, double>;
    /// For each measure, a value for each member of the pool.
    using Figures = std::vector<std::vector<double>>;

    double error_of_test(std::size_t measure) const;
    double excess(std::size_t measure, double value) const;
    Merit predicted(const Candidate& candidate, double caution) const;
    Candidate climb(Candidate from, double reach, double caution, std::size_t steps);
    void send_scouts(const std::vector<std::pair<Merit, Candidate>>& tried, double reach, std::size_t steps);
    void fill_pool(double progress);
    void add_to_pool(const std::optional<Candidate>& candidate);
    Figures draw(double boldness);
    Merit merit_in(const Figures& figures, std::size_t member) const;
    void fit();
    bool judge_pool();
    void elect_leader();

    const Space& space_;
    Evidence& evidence_;
    const FinalTest& test_;
    Generator& generator_;
    /// It has been run, since a surrogate may be far out near a cliff.
    Candidate leader_;
    /// The optimum of the surrogates near the leader.
    Candidate challenger_;
    std::vector<Candidate> pool_;
    std::vector<Candidate> scouts_;
    /// These have one for each measure.
    std::vector<Surrogate::Belief> beliefs_;
    std::vector<Cholesky> roots_;
    std::vector<double> deviations_;
    /// The uncertainty of the leader's mean.
    std::vector<double> doubts_;
};

}  // namespace pucksim::detail::searching
