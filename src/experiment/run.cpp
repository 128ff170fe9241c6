#include <pucksim/experiment/run.hpp>

#include <fmt/format.h>

#include <pucksim/platform/process.hpp>

#include "execute.hpp"
#include "precision.hpp"
#include "repeats.hpp"

namespace pucksim {
namespace {

using detail::Finished;
using detail::Task;

void require_early(const std::vector<std::string>& wanted, const std::vector<MetricName>& metrics) {
    std::vector<std::string> known(metrics.size());
    std::transform(metrics.begin(), metrics.end(), known.begin(), std::mem_fn(&MetricName::name));
    for (const std::string& name : wanted) {
        // A later run may have more rows in a table.
        const auto will_do = [&](const MetricName& metric) {
            return detail::stands_for(name, metric) ||
                   (metric.row_size > 0 && name.starts_with(std::string{metric.element()} + '[') &&
                    name.ends_with(fmt::format("].{}", metric.figure())));
        };
        if (std::ranges::any_of(metrics, will_do)) continue;
        if (const std::string advice = detail::advice_on_form(name, known); !advice.empty())
            throw StudyError(fmt::format("there is no metric '{}'. {}", name, advice));
        throw StudyError(
            fmt::format("the first replication has no metric '{}'. {} If only later ones have it, add --rare-metrics",
                        name, detail::hint(name, known)));
    }
}

/// The runs of a study so far, in the places that their numbers give them.
class Ledger {
public:
    Ledger(const detail::Plan& plan, const detail::Assignment& assignment, std::string& extra)
        : plan_(plan),
          assignment_(assignment),
          options_(assignment.hooks),
          extra_(extra),
          result_(plan.empty_result()),
          first_(plan.study.only_replication.value_or(1)),
          next_(first_) {
        if (options_.cluster != nullptr) ranks_ = options_.cluster->open(plan);
        if (options_.store != nullptr) stored_ = options_.store->open(plan, options_);
    }

    void run_up_to(std::uint64_t last) {
        // Unless every scenario has a first run, and there are further runs to save, the check at the end will do.
        const bool checks_names =
            next_ == first_ && !options_.metrics.empty() && last - first_ >= plan_.study.shard.count;
        const std::vector<Task> tasks = extend_to(last);
        if (tasks.empty() && !checks_names) return;
        if (!dispatcher_) start(tasks.size());
        dispatcher_->expect(tasks.size());
        run(checks_names ? check_names(tasks) : std::span<const Task>{tasks});
    }

    const StudyResult& so_far() const { return result_; }
    StudyResult close() {
        const std::uint64_t made = dispatcher_ ? dispatcher_->done() : 0;
        const detail::Seconds took = std::chrono::steady_clock::now() - started_;
        detail::Seconds work = took * std::min(made, made > 0 ? dispatcher_->workers() : 0);
        dispatcher_.reset();
        // On a busy machine the runs only seem long.
        if (ranks_.empty()) work = std::min(work, detail::processor_time() - processor_time_before_);
        for (ScenarioResult& scenario : result_.scenarios)
            std::erase_if(scenario.replications, [](const Replication& spare) { return spare.number == 0; });
        try {
            if (made > 0) detail::check_repeats(plan_, options_, result_, {made, took, work});
        } catch (const NotRepeatable&) {
            if (options_.store != nullptr) options_.store->discredit();
            throw;
        }
        return std::move(result_);
    }

private:
    void start(std::size_t runs) {
        detail::Assignment assignment = assignment_;
        if (runs > 1 && plan_.model.supervisor() != nullptr) assignment.one_worker = detail::rehearse(plan_);
        dispatcher_.emplace(plan_, assignment, ranks_);
        started_ = std::chrono::steady_clock::now();
        processor_time_before_ = detail::processor_time();
    }

    /// Makes room up to that replication, fills in what is stored, and returns what is left to run.
    std::vector<Task> extend_to(std::uint64_t last) {
        const std::uint64_t begin = std::exchange(next_, last + 1);
        const std::uint64_t shards = plan_.study.shard.count;
        for (ScenarioResult& scenario : result_.scenarios) scenario.replications.resize((last - first_) / shards + 1);
        result_.study.replications = last + 1 - first_;
        if (options_.store != nullptr && !plan_.study.only_replication) options_.store->expect(last);
        // A failure is tried again, as its cause may have been the machine's.
        for (auto& [scenario, run] : stored_)
            if (run.number >= begin && run.number <= last && !run.failed() &&
                scenario % shards == first_scenario_of(run.number))
                std::swap(place(scenario, run.number), run);

        // By replication first, so that a study that is cut short has covered its scenarios evenly.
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
        // Idle workers get further runs. Later runs are never looked at, even if they come from the store, so that
        // the number of workers decides nothing, now or on resuming.
        const std::size_t workers = dispatcher_->workers();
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
        std::vector<Finished> runs;
        dispatcher_->run(tasks, [&](std::span<detail::Delivery> deliveries) {
            runs.clear();
            for (detail::Delivery& delivery : deliveries) {
                runs.push_back({tasks[delivery.ticket].scenario, std::move(delivery.replication)});
                extra_ += delivery.extra;
            }
            if (options_.store != nullptr) options_.store->save(runs);
            for (Finished& run : runs) place(run.scenario, run.replication.number) = std::move(run.replication);
            if (options_.progress) options_.progress(dispatcher_->done(), dispatcher_->due());
        });
        if (options_.store != nullptr) options_.store->finish();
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
    const detail::Assignment& assignment_;
    const RunOptions& options_;
    std::string& extra_;
    StudyResult result_;
    std::uint64_t first_;
    std::uint64_t next_;
    std::vector<Finished> stored_;
    std::vector<detail::Team*> ranks_;
    std::optional<detail::Dispatcher> dispatcher_;
    std::chrono::steady_clock::time_point started_;
    detail::Seconds processor_time_before_{};
};

}  // namespace

StudyResult detail::run_plan(const Plan& plan, const Assignment& assignment, std::string& extra) {
    Ledger ledger{plan, assignment, extra};
    ledger.run_up_to(plan.study.only_replication.value_or(plan.study.replications));
    while (const std::optional<std::uint64_t> last = detail::next_round(ledger.so_far())) ledger.run_up_to(*last);
    return ledger.close();
}

StudyResult run_study(const Model& model, const Study& study, const RunOptions& options) {
    std::string extra;
    return detail::run_plan({model, study}, {options}, extra);
}

}  // namespace pucksim
