#include "trials.hpp"

namespace pucksim::detail::searching {

Trials::Trials(Plan& plan, const Space& space, const RunOptions& options, std::uint64_t budget)
    : tried{plan.model.name(), plan.study},
      plan_(plan),
      space_(space),
      budget_(budget),
      worker_options_{options},
      runner_(plan, worker_options_) {
    tried.study.scenarios.clear();
}

std::vector<ScenarioResult> Trials::run(const std::vector<Candidate>& candidates,
                                        const std::vector<std::uint64_t>& runs, std::uint64_t first) {
    std::vector<Scenario> scenarios;
    std::vector<ScenarioResult> results;
    for (const Candidate& candidate : candidates) {
        scenarios.push_back(space_.scenario_of(candidate));
        results.push_back({scenarios.back(), std::vector<Replication>(runs[results.size()])});
    }
    plan_.change_to(std::move(scenarios));
    // A run that failed is tried again, as the cause may have been the machine and not the model.
    for (auto& [scenario, run] : runner_.announce_scenarios())
        if (const std::uint64_t place = run.number - first; place < runs[scenario] && !run.failed())
            results[scenario].replications[place] = std::move(run);

    std::vector<Task> tasks;
    for (std::size_t scenario = 0; scenario < results.size(); ++scenario) {
        used_ += runs[scenario];
        for (std::uint64_t place = 0; place < runs[scenario]; ++place)
            if (results[scenario].replications[place].number == 0) tasks.push_back({scenario, first + place});
    }
    if (!tasks.empty()) {
        runner_.expect(budget_ - used_ + tasks.size());
        runner_.run(tasks, [&](std::size_t task, Replication& run) {
            results[tasks[task].scenario].replications[tasks[task].replication - first] = std::move(run);
        });
    }
    for (std::size_t i = 0; i < candidates.size(); ++i) note(candidates[i], results[i]);
    return results;
}

void Trials::note(const Candidate& candidate, const ScenarioResult& result) {
    const auto [entry, is_new] = indices_.try_emplace(candidate, indices_.size());
    if (is_new) {
        tried.scenarios.push_back({result.scenario});
        tried.study.scenarios.push_back(result.scenario);
    }
    std::vector<Replication>& all = tried.scenarios[entry->second].replications;
    all.insert(std::ranges::lower_bound(all, result.replications.front().number, {}, &Replication::number),
               result.replications.begin(), result.replications.end());
    tried.study.replications = std::max<std::uint64_t>(tried.study.replications, all.size());
}

StudyResult Trials::run_last(const std::vector<Candidate>& candidates, std::uint64_t runs) {
    budget_ = used_ + runs * candidates.size();
    StudyResult last{plan_.model.name(), plan_.study, run(candidates, std::vector(candidates.size(), runs), 1)};
    last.study.replications = runs;
    last.study.scenarios = plan_.scenarios;
    if (RunStore* store = worker_options_.hooks.store) store->expect(runs);
    runner_.close(last);
    return last;
}

}  // namespace pucksim::detail::searching
