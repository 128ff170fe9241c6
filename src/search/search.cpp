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

/// The last selection has the replications from 1, so that a plain study repeats it. The rounds before it start here.
constexpr std::uint64_t first_search_replication = 1'000'001;
/// A promising candidate gets one run in a round for every so many that have been made. The latest few hundred
/// outcomes then hold most of what is known, and the number of rounds grows only as the logarithm of the budget.
constexpr std::uint64_t runs_per_repeat = 250;

/// How the runs are shared out.
struct Budget {
    Budget(std::uint64_t runs, std::size_t variables, bool has_limits)
        : total(runs),
          finalists(std::clamp<std::size_t>(runs / 50, 2, has_limits ? 5 : 4)),
          // A limit is shown by the size of a mean, which common random numbers do not sharpen.
          final_runs(std::max<std::uint64_t>(runs * (has_limits ? 33 : 12) / 100 / finalists, 3)),
          before_final(runs - finalists * final_runs),
          before_shortlist(before_final - before_final / 10),
          first_round(
              std::min(before_shortlist / 3, std::max(2 * variables + 2, std::min<std::uint64_t>(runs / 12, 80)))),
          round(std::clamp<std::size_t>(runs / 40, 4, std::clamp<std::size_t>(variables + 4, 8, 16))) {}

    std::uint64_t total;
    std::size_t finalists;
    /// For each finalist.
    std::uint64_t final_runs;
    std::uint64_t before_final;
    std::uint64_t before_shortlist;
    /// These are numbers of candidates.
    std::size_t first_round;
    std::size_t round;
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
                  !study.require.empty()),
          generator_(study.seed, 0, "search"),
          design_(space_.spread(budget_.first_round, generator_)),
          evidence_(space_, 1 + study.require.size()),
          trials_(plan_, space_, options, budget_.total),
          named_metrics_(options.metrics) {
        search_.budget = budget_.total;
    }

    SearchResult run() {
        run_round(design_, 1);
        require_metrics();
        Guide guide{space_, evidence_, final_test(), generator_, design_.front()};
        while (trials_.used() + 2 <= budget_.before_shortlist && explore(guide)) {
        }
        std::vector<Candidate> finalists;
        if (guide.reconsider(1)) {
            const std::uint64_t left =
                std::min(budget_.before_final - trials_.used(), 2 * budget_.finalists * budget_.final_runs);
            std::vector<Candidate> shortlist = guide.shortlist(std::clamp<std::size_t>(left, 1, 2 * budget_.finalists));
            std::iter_swap(shortlist.begin(), std::ranges::find(shortlist, guide.leader()));
            if (left > 0) run_round(shortlist, evidence_.is_noisy() ? left / shortlist.size() : 1);
            if (guide.reconsider_the_tried()) finalists = guide.shortlist(budget_.finalists);
        }
        return select_among(finalists.empty() ? std::vector(1, design_.front()) : finalists);
    }

private:
    Guide::FinalTest final_test() const {
        const auto runs = static_cast<double>(budget_.final_runs);
        const double error = (1 - plan_.study.confidence) / static_cast<double>(budget_.finalists);
        return {runs, quantile(complement(boost::math::students_t{runs - 1}, error))};
    }

    /// One round. False if there is nothing more to learn.
    bool explore(Guide& guide) {
        if (!guide.reconsider(static_cast<double>(trials_.used()) / static_cast<double>(budget_.before_shortlist)))
            return false;
        const std::uint64_t left = budget_.before_shortlist - trials_.used();
        const std::uint64_t repeats = 1 + trials_.used() / runs_per_repeat;
        // Without noise, further candidates are worth more than further runs, as long as the rounds stay few.
        const std::uint64_t widening = evidence_.is_noisy() ? 1 : std::min<std::uint64_t>(repeats, 4);
        auto [candidates, long_shots] = guide.choose(std::min(budget_.round * widening, left - 1));
        const std::size_t promising = candidates.size();
        candidates.insert(candidates.end(), long_shots.begin(), long_shots.end());
        idle_rounds_ = candidates.size() == 1 ? idle_rounds_ + 1 : 0;
        const std::uint64_t each = std::min(repeats / widening, (left - 1) / candidates.size());
        std::vector<std::uint64_t> runs(promising, std::max<std::uint64_t>(each, 1));
        runs.resize(candidates.size(), 1 + (runs.front() - 1) / 4);
        // The leader always has two, which show how much noise there is.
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
        for (const detail::Columns& columns : detail::columns_of(results))
            outcomes.push_back(outcome_of(candidates[outcomes.size()], columns));
        evidence_.add(std::move(outcomes));
        next_replication_ += std::ranges::max(runs);
    }

    Outcome outcome_of(const Candidate& candidate, const detail::Columns& columns) const {
        const ScenarioResult& runs = columns.scenario();
        Outcome outcome{candidate,
                        next_replication_,
                        {},
                        std::ranges::any_of(runs.replications, &Replication::failed) ||
                            (search_.metric != "deadlock" && runs.deadlocks() > 0)};
        const auto add = [&](const std::string& metric, bool is_to_be_low, double limit) {
            Estimate& estimate = outcome.measures.emplace_back(estimate_mean(columns[metric]));
            estimate.mean = is_to_be_low ? estimate.mean - limit : limit - estimate.mean;
            outcome.is_spoilt = outcome.is_spoilt || !std::isfinite(estimate.mean);
        };
        add(search_.metric, search_.goal == Best::lowest, 0);
        for (const MetricLimit& required : plan_.study.require)
            add(required.metric, required.is_upper(), required.limit);
        return outcome;
    }

    /// After the first round, so that a wrong name costs little.
    void require_metrics() const {
        const StudyResult& so_far = trials_.tried;
        if (so_far.failures() == trials_.used()) return;
        detail::metrics_matching(named_metrics_, so_far.metrics());
        so_far.require_metric(search_.metric);
        for (const MetricLimit& required : plan_.study.require) so_far.require_metric(required.metric);
    }

    SearchResult select_among(const std::vector<Candidate>& finalists) {
        const std::uint64_t runs = budget_.final_runs * budget_.finalists / finalists.size();
        StudyResult last = trials_.run_last(finalists, runs);
        // The search's favourite stands unless it is beaten, so the luck of these runs has next to no say in the
        // choice.
        const BestScenarios chosen =
            has_metrics(last) ? select_best(last, search_.metric, search_.goal, true) : BestScenarios{};
        last.study.baseline = chosen.best;
        if (chosen.best) leaders_.emplace_back(trials_.used(), finalists[last.baseline()]);
        std::vector<SearchStep> progress;
        for (const auto& [used, leader] : leaders_) progress.push_back(step_of(used, leader));
        return {chosen, search_, std::move(last), std::move(trials_.tried), std::move(progress)};
    }

    bool has_metrics(const StudyResult& result) const {
        const auto is_there = [metrics = result.metrics()](const std::string& name) {
            return std::ranges::find(metrics, name, &MetricName::name) != metrics.end();
        };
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
    /// After each round, with the runs that had been made.
    std::vector<std::pair<std::uint64_t, Candidate>> leaders_;
    std::uint64_t next_replication_ = first_search_replication;
    int idle_rounds_ = 0;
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
