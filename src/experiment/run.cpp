#include <pucksim/experiment/run.hpp>

#include <fmt/format.h>

#include "precision.hpp"
#include "runner.hpp"

namespace pucksim {
namespace {

using detail::Finished;
using detail::Task;

/// Throws StudyError if a wanted name is not among the metrics of the first runs.
void require_early(const std::vector<std::string>& wanted, const std::vector<MetricName>& metrics) {
    for (const std::string& name : wanted) {
        // A later run may have more rows in a table.
        const auto will_do = [&](const MetricName& metric) {
            return detail::stands_for(name, metric) ||
                   (metric.row_size > 0 && name.starts_with(std::string{metric.element()} + '[') &&
                    name.ends_with(fmt::format("].{}", metric.figure())));
        };
        if (std::ranges::none_of(metrics, will_do)) detail::refuse_metric(name, metrics, true);
    }
}

/// Makes the runs of a study round by round, and keeps each in the place that its scenario and number give it.
class StudyRuns {
public:
    StudyRuns(const detail::Plan& plan, const detail::WorkerOptions& worker_options, std::string* extra)
        : plan_(plan),
          options_(worker_options.hooks),
          result_(plan.empty_result()),
          first_(plan.study.only_replication.value_or(1)),
          next_(first_),
          runner_(plan, worker_options, extra),
          stored_(runner_.announce_scenarios()) {}

    void run_up_to(std::uint64_t last) {
        // Names are checked early only if every scenario has a first run in this shard, and further runs could be
        // spared.
        const bool checks_names =
            next_ == first_ && !options_.metrics.empty() && last - first_ >= plan_.study.shard.count;
        const std::vector<Task> tasks = extend_to(last);
        if (tasks.empty() && !checks_names) return;
        runner_.expect(tasks.size());
        run(checks_names ? check_names(tasks) : std::span<const Task>{tasks});
    }

    const StudyResult& so_far() const { return result_; }
    StudyResult close() {
        for (ScenarioResult& scenario : result_.scenarios)
            std::erase_if(scenario.replications, [](const Replication& spare) { return spare.number == 0; });
        runner_.close(result_);
        return std::move(result_);
    }

private:
    /// Makes room for the replications up to `last`, fills in those that are stored, and returns the tasks that remain.
    std::vector<Task> extend_to(std::uint64_t last) {
        const std::uint64_t begin = std::exchange(next_, last + 1);
        const std::uint64_t shards = plan_.study.shard.count;
        for (ScenarioResult& scenario : result_.scenarios) scenario.replications.resize((last - first_) / shards + 1);
        result_.study.replications = last + 1 - first_;
        if (options_.store != nullptr && !plan_.study.only_replication) options_.store->expect(last);
        // A run that failed is tried again, as the cause may have been the machine and not the model.
        for (auto& [scenario, run] : stored_)
            if (run.number >= begin && run.number <= last && !run.failed() &&
                scenario % shards == first_scenario_of(run.number))
                std::swap(place(scenario, run.number), run);

        // The tasks are in order of replication, so that a study that is cut short has covered its scenarios evenly.
        std::vector<Task> tasks;
        for (std::uint64_t number = begin; number <= last; ++number)
            for (std::size_t scenario = first_scenario_of(number); scenario < plan_.scenarios.size();
                 scenario += shards)
                if (place(scenario, number).number == 0) tasks.push_back({scenario, number});
        return tasks;
    }

    /// Makes the first run of each scenario, and throws if these lack a metric. Returns the tasks that are left.
    std::span<const Task> check_names(std::span<const Task> tasks) {
        const auto is_first = [&](const Task& task) { return task.replication - first_ < plan_.study.shard.count; };
        const auto firsts = static_cast<std::size_t>(std::count_if(tasks.begin(), tasks.end(), is_first));
        // Workers that would be idle get further runs. Those runs are not used for the check, even if they come from
        // the store, so that its outcome does not depend on the number of workers.
        const std::size_t workers = runner_.workers();
        const std::size_t ahead = std::min(tasks.size(), (firsts + workers - 1) / workers * workers);
        run(tasks.first(ahead));
        ScenarioResult sample;
        for (const ScenarioResult& scenario : result_.scenarios) {
            const Replication& first = scenario.replications.front();
            if (first.failed()) return tasks.subspan(ahead);
            sample.replications.push_back({.metrics = first.metrics});
        }
        require_early(options_.metrics, sample.metrics());
        return tasks.subspan(ahead);
    }

    void run(std::span<const Task> tasks) {
        runner_.run(tasks, [&](std::size_t task, Replication& run) {
            place(tasks[task].scenario, tasks[task].replication) = std::move(run);
        });
    }

    /// Shard I of N has the runs whose replication and scenario add up to I, modulo N.
    std::size_t first_scenario_of(std::uint64_t number) const {
        const auto [index, count] = plan_.study.shard;
        return (index + count - number % count) % count;
    }

    Replication& place(std::size_t scenario, std::uint64_t number) {
        return result_.scenarios[scenario].replications[(number - first_) / plan_.study.shard.count];
    }

    const detail::Plan& plan_;
    const RunOptions& options_;
    StudyResult result_;
    std::uint64_t first_;
    std::uint64_t next_;
    detail::Runner runner_;
    std::vector<Finished> stored_;
};

}  // namespace

StudyResult detail::run_plan(const Plan& plan, const WorkerOptions& worker_options, std::string* extra) {
    StudyRuns runs{plan, worker_options, extra};
    runs.run_up_to(plan.study.only_replication.value_or(plan.study.replications));
    while (const std::optional<std::uint64_t> last = detail::next_round(runs.so_far())) runs.run_up_to(*last);
    return runs.close();
}

StudyResult run_study(const Model& model, const Study& study, const RunOptions& options) {
    return detail::run_plan({model, study}, {options});
}

}  // namespace pucksim
