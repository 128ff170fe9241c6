#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>
#include <pucksim/experiment/selection.hpp>

namespace pucksim {

/// What a search may change, and to what end. Its requirements and its other parameters come from the Study.
struct SearchOptions {
    static constexpr std::size_t most_variables = 200;
    static constexpr std::uint64_t least_budget = 20;
    static constexpr std::uint64_t most_budget = 1'000'000;

    /// Such as "nurses=2..20", "doctors[*]=1..8", "price=0.5..2", "opens=7:00..10:00:15min" or "rule=fifo,shortest".
    std::vector<std::string> ranges{};
    std::string metric{};
    Best goal = Best::lowest;
    /// The most runs. With 0 it is 250 for each variable, and at least 1,000.
    std::uint64_t budget = 0;
};

/// Where a search stood after one of its rounds.
struct SearchStep {
    /// All that had been made by then.
    std::uint64_t runs;
    /// The candidate that seemed best, which is a scenario of `tried`.
    std::string leader;
    /// Of the metric, over all the runs that the leader had in the whole search. It may be flattered by luck.
    Estimate estimate;
    /// Whether the means of those runs are within the study's limits.
    bool is_within_limits;
};

/// `best`, `rivals` and `undecided` name scenarios of `finalists`.
struct SearchResult : BestScenarios {
    /// With the budget that was used.
    SearchOptions options{};
    /// The last few candidates, on replications that the search had not seen. Only its estimates are free of luck.
    StudyResult finalists{};
    /// Every candidate with all its runs.
    StudyResult tried{};
    std::vector<SearchStep> progress{};

    std::uint64_t runs() const;
};

/// Looks for the parameters with the best mean of a metric, among those that meet `study.require`. The study has one
/// scenario, and its number of replications is not used. The result depends on the seed, but not on the number of jobs,
/// the cluster or what the store already has. It throws as `run_study` does.
SearchResult run_search(const Model& model, const SearchOptions& search, const Study& study,
                        const RunOptions& options = {});

/// The finalists, with these metrics besides those of the search, and then the answer.
std::string search_table(const SearchResult& search, const std::vector<std::string>& metrics = {});
std::ostream& operator<<(std::ostream& out, const SearchResult& search);

}  // namespace pucksim
