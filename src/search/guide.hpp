#pragma once

#include <optional>
#include <vector>

#include "evidence.hpp"

namespace pucksim::detail::searching {

/// Decides from the evidence which candidates are worth running. It compares a few hundred candidates at a time, which
/// are called the pool. The pool has the optima of the surrogates and random candidates around them. The greatest
/// distance of those, the reach, shrinks as the budget is spent.
class Guide {
public:
    /// How the final selection will test a limit: the runs of each finalist, and the margin in standard errors.
    struct FinalTest {
        double runs;
        double margin;
    };

    /// `test` is kept by reference, as it may change between rounds.
    Guide(const Space& space, Evidence& evidence, const FinalTest& test, Generator& generator, Candidate start);

    /// Fits the latest outcomes and makes a new pool. `progress` is the share of the budget that has been spent.
    /// Returns false if there is no candidate to run.
    bool update(double progress);
    /// Like `update`, but the pool has only candidates that have been run.
    bool update_with_tried_only();

    const Candidate& leader() const { return leader_; }

    struct Choice {
        /// The leader and the challenger, followed by candidates from Thompson sampling: each is the best of the pool
        /// in one random draw from the surrogates.
        std::vector<Candidate> promising;
        /// Untried candidates that get only a few runs. They lie near other local optima, or anywhere if too few
        /// candidates are promising.
        std::vector<Candidate> exploratory;
    };
    /// Chooses up to `count` candidates for the next round.
    Choice choose(std::size_t count);
    /// The `count` candidates from which the final selection can be expected to get the best answer, in order of
    /// preference.
    std::vector<Candidate> shortlist(std::size_t count);

private:
    /// How far a candidate exceeds the limits, and then its cost. A lower score is better.
    using Score = std::pair<double, double>;
    /// For each measure, a value for each member of the pool.
    using Figures = std::vector<std::vector<double>>;

    double error_of_test(std::size_t measure) const;
    double excess(std::size_t measure, double value) const;
    Score predicted(const Candidate& candidate, double caution) const;
    Candidate climb(Candidate from, double reach, double caution, std::size_t steps);
    void find_other_valleys(const std::vector<std::pair<Score, Candidate>>& tried, double reach, std::size_t steps);
    void fill_pool(double progress);
    void add_to_pool(const std::optional<Candidate>& candidate);
    Figures draw(double boldness);
    Score score_in(const Figures& figures, std::size_t member) const;
    void fit();
    bool evaluate_pool();
    void choose_leader();

    const Space& space_;
    Evidence& evidence_;
    const FinalTest& test_;
    Generator& generator_;
    /// The leader is always a candidate that has been run, since a surrogate can be far wrong where the metric changes
    /// steeply.
    Candidate leader_;
    /// The optimum of the surrogates near the leader.
    Candidate challenger_;
    std::vector<Candidate> pool_;
    std::vector<Candidate> distant_;
    /// These four have an entry for each measure.
    std::vector<Surrogate::Belief> beliefs_;
    std::vector<Cholesky> covariance_roots_;
    std::vector<double> deviations_;
    /// The standard error of the leader's mean.
    std::vector<double> leader_errors_;
};

}  // namespace pucksim::detail::searching
