#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <pucksim/experiment/run.hpp>
#include <pucksim/experiment/selection.hpp>

namespace pucksim {

/// Which parameters a search may change, and what it optimises. Its requirements and the values of the other parameters
/// come from the Study.
struct SearchOptions {
    static constexpr std::size_t most_variables = 200;
    static constexpr std::uint64_t least_budget = 20;
    static constexpr std::uint64_t most_budget = 1'000'000;

    /// The variables, such as "nurses=2..20", "doctors[*]=1..8", "price=0.5..2", "opens=7:00..10:00:15min" or
    /// "rule=fifo,shortest".
    std::vector<std::string> ranges{};
    /// The metric whose mean is to be made lowest or highest.
    std::string metric{};
    Best goal = Best::lowest;
    /// The most runs to make. With 0 it is 250 for each variable, and at least 1,000.
    std::uint64_t budget = 0;
};

/// Where a search stood after one of its rounds.
struct SearchStep {
    /// How many runs had been made by then.
    std::uint64_t runs;
    /// The name of the candidate that seemed best, which is a scenario of SearchResult::tried.
    std::string leader;
    /// The metric over all the runs that the leader had in the whole search. It is biased, as the leader was chosen for
    /// it.
    Estimate estimate;
    /// Whether the means of those runs are within the study's limits.
    bool is_within_limits;
};

/// What a search found. A candidate is one set of values for the variables, and the finalists are the few best
/// candidates. `best`, `rivals` and `undecided` name scenarios of `finalists`. It can be printed.
struct SearchResult : BestScenarios {
    /// The options of the search, with the budget that was used.
    SearchOptions options{};
    /// The finalists, run on replications that the search had not used. Only these estimates are unbiased.
    StudyResult finalists{};
    /// Every candidate with all its runs.
    StudyResult tried{};
    std::vector<SearchStep> progress{};

    /// How many runs the search made.
    std::uint64_t runs() const;
};

/// Looks for the parameters with the best mean of a metric, among those that meet `study.require`. The study must have
/// one scenario, and its number of replications is not used. The result depends on the seed, but not on the number of
/// jobs, the cluster or what the store already has. Throws as `run_study` does.
SearchResult run_search(const Model& model, const SearchOptions& search, const Study& study,
                        const RunOptions& options = {});

/// A table of the finalists, followed by the answer. It shows `metrics` besides those of the search.
std::string search_table(const SearchResult& search, const std::vector<std::string>& metrics = {});
std::ostream& operator<<(std::ostream& out, const SearchResult& search);

}  // namespace pucksim
