#include <pucksim/search/search.hpp>

#include <fmt/format.h>

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include <pucksim/text/text_table.hpp>

#include "guide.hpp"
#include "trials.hpp"

namespace pucksim {
namespace {

using namespace detail::searching;

/// The final selection uses the replications from 1, so that a plain study can reproduce it. The rounds before it use
/// the replications from this number on.
constexpr std::uint64_t first_search_replication = 1'000'001;
/// In a round, a promising candidate gets one more run for every so many runs that the search has made. The latest few
/// hundred outcomes then hold most of what is known, and the number of rounds grows only as the logarithm of the
/// budget.
constexpr std::uint64_t runs_per_repeat = 250;

/// A finalist gets this many times the fewest runs that could show a limit on a probability, so that it can pass even
/// if the event happens a few times.
constexpr double times_the_least_runs = 2.5;

/// How the budget of runs is divided between the first round, the later rounds, the shortlist and the final selection.
struct Budget {
    /// `chances` are the study's limits that are on the probability of an event.
    Budget(std::uint64_t runs, std::size_t variables, const Study& study, const std::vector<MetricLimit>& chances)
        : total(runs),
          confidence(study.confidence),
          finalists(std::clamp<std::size_t>(runs / 50, 2, study.require.empty() ? 4 : 5)),
          round(std::clamp<std::size_t>(runs / 40, 4, std::clamp<std::size_t>(variables + 4, 8, 16))) {
        // A study with limits keeps more runs for the final selection, since common random numbers sharpen only
        // comparisons and not the test of a mean against a limit.
        const double for_chances =
            std::min(std::ceil(3 * times_the_least_runs * least_runs(chances, 3)), 0.6 * static_cast<double>(runs));
        const std::uint64_t last =
            std::max(runs * (study.require.empty() ? 12 : 33) / 100, static_cast<std::uint64_t>(for_chances));
        finalists = finalists_for(last, chances);
        final_runs = std::max<std::uint64_t>(last / finalists, 3);
        before_final = runs - finalists * final_runs;
        before_shortlist = before_final - before_final / 10;
        first_round =
            std::min(before_shortlist / 3, std::max(2 * variables + 2, std::min<std::uint64_t>(runs / 12, 80)));
        if (!chances.empty()) {
            // A rare event shows only in many replications, so each round has fewer candidates with more runs.
            round = std::min(round, variables + 3);
            least_repeats = std::min(static_cast<std::uint64_t>(std::min(least_runs(chances, 3) / 4, 1e6)),
                                     before_shortlist / round / (2 * variables + 3));
        }
        const auto each = static_cast<double>(final_runs);
        const double error = (1 - confidence) / static_cast<double>(std::max<std::size_t>(finalists, 2));
        test = {each, quantile(complement(boost::math::students_t{each - 1}, error))};
    }

    double least_runs(const std::vector<MetricLimit>& chances, std::size_t count) const {
        double least = 0;
        for (const MetricLimit& required : chances)
            least = std::max(least, detail::least_runs_to_show(required, confidence, count));
        return least;
    }

    /// How many finalists can share `runs` and still have enough each to show the limits. Two are kept as long as that
    /// is possible at all, so that one can be close to the limits and the other safe.
    std::size_t finalists_for(std::uint64_t runs, const std::vector<MetricLimit>& chances) const {
        std::size_t count = finalists;
        while (count > 1 && static_cast<double>(runs) < (count > 2 ? times_the_least_runs : 1) *
                                                            least_runs(chances, count) * static_cast<double>(count))
            --count;
        return count;
    }

    std::uint64_t total;
    double confidence;
    /// How many candidates there are in the final selection, in a round, and in the first round.
    std::size_t finalists;
    std::size_t round;
    std::size_t first_round;
    /// The fewest runs that a promising candidate gets in a round.
    std::uint64_t least_repeats = 1;
    /// The runs of each finalist.
    std::uint64_t final_runs;
    /// How many runs may be made before the final selection, and before the round of the shortlist.
    std::uint64_t before_final;
    std::uint64_t before_shortlist;
    Guide::FinalTest test;
};

Study checked_for_search(const SearchOptions& search, Study study) {
    const auto forbid = [](bool broken, const char* rule) {
        if (broken) throw StudyError(rule);
    };
    forbid(search.metric.empty(), "a search needs one metric to make lowest or highest");
    forbid(search.budget != 0 &&
               (search.budget < SearchOptions::least_budget || search.budget > SearchOptions::most_budget),
           "the budget must be from 20 to 1,000,000 runs");
    forbid(study.scenarios.size() > 1 || !study.sweeps.empty(), "a search starts from one scenario, with no sweep");
    forbid(!study.precision.empty() || study.only_replication || study.shard.count > 1 || study.baseline ||
               !study.samples.inputs.empty(),
           "a search chooses its own runs, so it does not go with a precision, a single replication, a shard, a "
           "baseline or samples");
    study.replications = 1;
    return study;
}

class Searcher {
public:
    Searcher(const Model& model, const SearchOptions& search, const Study& study, const RunOptions& options)
        : search_(search),
          plan_(model, checked_for_search(search, study), true),
          space_(model, search.ranges, study.scenarios.front(), plan_.scenarios.front()),
          budget_(search.budget > 0 ? search.budget : std::max<std::uint64_t>(1000, 250 * space_.size()), space_.size(),
                  study, {}),
          generator_(study.seed, 0, "search"),
          design_(space_.spread(budget_.first_round, generator_)),
          evidence_(space_, 1 + study.require.size()),
          trials_(plan_, space_, options, budget_.total),
          named_metrics_(options.metrics),
          chances_(study.require) {
        search_.budget = budget_.total;
    }

    SearchResult run() {
        run_round(design_, 1);
        require_metrics();
        // The candidates share their random numbers, so one replication may leave them all without a value.
        while (std::ranges::all_of(evidence_.outcomes(), lacks_a_value) &&
               trials_.used() + design_.size() <= budget_.before_shortlist / 2)
            run_round(design_, 1);
        Guide guide{space_, evidence_, budget_.test, generator_, design_.front()};
        while (trials_.used() + 2 <= budget_.before_shortlist && explore(guide)) {
        }
        std::vector<Candidate> finalists;
        if (guide.update(1)) {
            const std::uint64_t left =
                std::min(budget_.before_final - trials_.used(), 2 * budget_.finalists * budget_.final_runs);
            std::vector<Candidate> shortlist = guide.shortlist(std::clamp<std::size_t>(left, 1, 2 * budget_.finalists));
            std::iter_swap(shortlist.begin(), std::ranges::find(shortlist, guide.leader()));
            if (left > 0) run_round(shortlist, evidence_.is_noisy() ? left / shortlist.size() : 1);
            if (guide.update_with_tried_only()) {
                std::vector<MetricLimit> chances = plan_.study.require;
                keep_chances(chances, detail::Columns{trials_.runs_of(guide.leader())});
                finalists = guide.shortlist(budget_.finalists_for(budget_.total - trials_.used(), chances));
                needs_all_runs_ = evidence_.is_noisy() || !chances.empty();
            }
        }
        return select_among(std::move(finalists));
    }

private:
    static bool lacks_a_value(const Outcome& outcome) {
        return !outcome.is_unusable && std::ranges::count(outcome.measures, 0U, &Estimate::count) > 0;
    }

    static void keep_chances(std::vector<MetricLimit>& limits, const detail::Columns& runs) {
        std::erase_if(limits, [&](const MetricLimit& required) {
            return !detail::is_on_a_chance(required, runs[required.metric]);
        });
    }

    /// A limit on a probability takes more runs to show. Its noise is taken to be that of a probability equal to the
    /// limit.
    void allow_for_chances() {
        budget_ = Budget{budget_.total, space_.size(), plan_.study, chances_};
        std::size_t measure = 0;
        for (const MetricLimit& required : plan_.study.require) {
            const bool is_chance = std::ranges::count(chances_, required.text(), &MetricLimit::text) > 0;
            evidence_.least_deviations[++measure] = is_chance ? std::sqrt(required.limit * (1 - required.limit)) : 0;
        }
    }

    /// Runs one round. Returns false if there is nothing more to learn.
    bool explore(Guide& guide) {
        if (!guide.update(static_cast<double>(trials_.used()) / static_cast<double>(budget_.before_shortlist)))
            return false;
        const std::uint64_t left = budget_.before_shortlist - trials_.used();
        const std::uint64_t repeats = std::max(1 + trials_.used() / runs_per_repeat, budget_.least_repeats);
        // Without noise, further candidates are worth more than further runs, as long as the rounds stay few.
        const std::uint64_t widening = evidence_.is_noisy() ? 1 : std::min<std::uint64_t>(repeats, 4);
        auto [candidates, exploratory] = guide.choose(std::min(budget_.round * widening, left - 1));
        const std::size_t promising = candidates.size();
        candidates.insert(candidates.end(), exploratory.begin(), exploratory.end());
        idle_rounds_ = candidates.size() == 1 ? idle_rounds_ + 1 : 0;
        const std::uint64_t each = std::min(repeats / widening, (left - 1) / candidates.size());
        std::vector<std::uint64_t> runs(promising, std::max<std::uint64_t>(each, 1));
        runs.resize(candidates.size(), 1 + (runs.front() - 1) / 4);
        // The leader always gets at least two runs, which show how much noise there is.
        runs.front() = std::max<std::uint64_t>(each, 2);
        run_round(candidates, runs);
        note_leader(candidates.front());
        return idle_rounds_ < 5;
    }

    void run_round(const std::vector<Candidate>& candidates, std::uint64_t each) {
        run_round(candidates, std::vector(candidates.size(), each));
    }
    /// The candidates of a round share their random numbers, and the next round has new ones.
    void run_round(const std::vector<Candidate>& candidates, const std::vector<std::uint64_t>& runs) {
        const std::vector<ScenarioResult> results = trials_.run(candidates, runs, next_replication_);
        std::vector<Outcome> outcomes;
        for (const detail::Columns& columns : detail::columns_of(results)) {
            outcomes.push_back(outcome_of(candidates[outcomes.size()], columns));
            keep_chances(chances_, columns);
        }
        allow_for_chances();
        evidence_.add(std::move(outcomes));
        next_replication_ += std::ranges::max(runs);
    }

    Outcome outcome_of(const Candidate& candidate, const detail::Columns& columns) const {
        const ScenarioResult& runs = columns.scenario();
        Outcome outcome{candidate,
                        next_replication_,
                        runs.replications.size(),
                        {},
                        std::ranges::any_of(runs.replications, &Replication::failed) ||
                            (search_.metric != "deadlock" && runs.deadlocks() > 0)};
        const auto add = [&](const std::string& metric, bool is_to_be_low, double limit) {
            Estimate& estimate = outcome.measures.emplace_back(estimate_mean(columns[metric]));
            estimate.mean = is_to_be_low ? estimate.mean - limit : limit - estimate.mean;
            outcome.is_unusable = outcome.is_unusable || (estimate.count > 0 && !std::isfinite(estimate.mean));
        };
        add(search_.metric, search_.goal == Best::lowest, 0);
        for (const MetricLimit& required : plan_.study.require)
            add(required.metric, required.is_upper(), required.limit);
        return outcome;
    }

    /// Checks the names of the metrics. It is called after the first round, so that a wrong name costs little.
    void require_metrics() const {
        const StudyResult& so_far = trials_.tried;
        if (so_far.failures() == trials_.used()) return;
        detail::metrics_matching(named_metrics_, so_far.metrics());
        so_far.require_metric(search_.metric);
        for (const MetricLimit& required : plan_.study.require) so_far.require_metric(required.metric);
    }

    SearchResult select_among(std::vector<Candidate> finalists) {
        // If every candidate is ruled out, one is run anyway to show the user what goes wrong. It is not given as an
        // answer.
        const bool has_any = !finalists.empty();
        if (!has_any) finalists.push_back(design_.front());
        const std::uint64_t left = budget_.total - trials_.used();
        const std::uint64_t runs = needs_all_runs_ ? left : std::min(left, budget_.final_runs * budget_.finalists);
        StudyResult last = trials_.run_last(finalists, runs / finalists.size());
        // The search's first choice stands unless another finalist beats it significantly. The luck of these runs then
        // has almost no effect on the choice, which keeps their estimates unbiased.
        const BestScenarios chosen =
            has_any && has_metrics(last) ? select_best(last, search_.metric, search_.goal, true) : BestScenarios{};
        last.study.baseline = chosen.best;
        if (chosen.best) leaders_.emplace_back(trials_.used(), finalists[last.baseline()]);
        std::vector<SearchStep> progress;
        for (const auto& [used, leader] : leaders_) progress.push_back(step_of(used, leader));
        return {chosen, search_, std::move(last), std::move(trials_.tried), std::move(progress)};
    }

    bool has_metrics(const StudyResult& result) const {
        const auto is_there = [&](const std::string& name) { return result.has_metric(name); };
        return is_there(search_.metric) && std::ranges::all_of(plan_.study.require, is_there, &MetricLimit::metric);
    }

    SearchStep step_of(std::uint64_t used, const Candidate& leader) const {
        const detail::Columns runs{trials_.runs_of(leader)};
        const auto is_kept = [&](const MetricLimit& required) { return required.admits(runs.mean(required.metric)); };
        return {used, runs.scenario().scenario.name, runs.estimate(search_.metric, plan_.study.confidence, false),
                std::ranges::all_of(plan_.study.require, is_kept)};
    }

    void note_leader(const Candidate& leader) {
        leaders_.emplace_back(trials_.used(), leader);
        if (detail::Supervisor* supervisor = plan_.model.supervisor())
            supervisor->remark = "best so far " + detail::readable(step_of(trials_.used(), leader).estimate.mean);
    }

    SearchOptions search_;
    detail::Plan plan_;
    Space space_;
    Budget budget_;
    Generator generator_;
    std::vector<Candidate> design_;
    Evidence evidence_;
    Trials trials_;
    std::vector<std::string> named_metrics_;
    /// The limits whose metrics have only been 0 or 1 so far.
    std::vector<MetricLimit> chances_;
    /// The leader after each round, with the number of runs that had been made.
    std::vector<std::pair<std::uint64_t, Candidate>> leaders_;
    std::uint64_t next_replication_ = first_search_replication;
    int idle_rounds_ = 0;
    /// Whether the final selection would gain from the runs that the rounds have left unused.
    bool needs_all_runs_ = false;
};

}  // namespace

std::uint64_t SearchResult::runs() const {
    std::uint64_t count = 0;
    for (const ScenarioResult& scenario : tried.scenarios) count += scenario.replications.size();
    return count;
}

SearchResult run_search(const Model& model, const SearchOptions& search, const Study& study,
                        const RunOptions& options) {
    if (options.records != nullptr) throw StudyError("a search keeps no records. Run its answer as a study for them");
    return Searcher{model, search, study, options}.run();
}

}  // namespace pucksim
