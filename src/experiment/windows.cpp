#include <pucksim/experiment/diagnostics.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>

#include <pucksim/kernel/action.hpp>

#include "execute.hpp"
#include "repeats.hpp"

namespace pucksim {
namespace {

using detail::Delivery;
using detail::Task;

/// MSER-5 looks only at the means of five windows at a time, so each five are measured as one.
constexpr int warmup_windows = 100;
constexpr std::size_t mser_batch = 5;

bool is_level(const Metric& metric) {
    using enum Metric::Role;
    return metric.role == mean_queue || metric.role == mean_contents || metric.role == mean_level ||
           metric.role == utilisation;
}

/// The figures that are taken in each window.
struct Wanted {
    MetricFilter metrics;
    std::function<bool(const Summary&)> elements;
};

/// Cuts a run into equal windows: at the end of each but the last, it takes the statistics and resets them.
class Windows final : public Action {
public:
    Windows(Simulation& simulation, const Study& study, int count, const Wanted& wanted, std::string& windows)
        : Action(simulation),
          start_(study.warmup_time()),
          end_(study.until_time()),
          count_(count),
          wanted_(wanted),
          windows_(windows) {
        make_foremost();
        schedule_end_of_window();
    }

    void close(std::vector<Summary> elements) {
        std::erase_if(elements, std::not_fn(wanted_.elements));
        // A row of a period that some windows have only a sliver of would weigh too much in their mean.
        const double length = double{end_ - start_} / count_;
        for (Summary& element : elements)
            if (element.cycle > 0 && std::abs(std::remainder(length, element.cycle)) > 1e-9 * length)
                element.rows.clear();
        Delivery window{.replication = {++closed_}};
        collector_.collect(elements, window.replication);
        packer_.add(windows_, window);
    }

private:
    void fire() override {
        close(host().summaries(wanted_.metrics));
        host().reset_statistics();
        schedule_end_of_window();
    }
    void schedule_end_of_window() {
        const auto window = static_cast<int>(closed_) + 1;
        if (window < count_)
            schedule_in_background(start_ + (end_ - start_) * (static_cast<double>(window) / count_) - host().now());
    }

    Time start_;
    Time end_;
    int count_;
    const Wanted& wanted_;
    std::uint64_t closed_ = 0;
    std::string& windows_;
    detail::Packer packer_;
    detail::MetricCollector collector_;
};

/// Makes runs that are cut into `count` windows each.
class WindowedRuns {
public:
    WindowedRuns(const detail::Plan& plan, int count, const Wanted& wanted)
        : plan_(plan), count_(count), dispatcher_(plan, assignment_of(plan, count, wanted)) {}

    /// One run of every scenario. One that fails has just the failure.
    StudyResult run(std::uint64_t replication) {
        StudyResult result = plan_.empty_result();
        result.batches = true;
        result.study.replications = static_cast<std::uint64_t>(count_);
        std::vector<Task> tasks;
        for (std::size_t i = 0; i < plan_.scenarios.size(); ++i) tasks.push_back({i, replication});
        dispatcher_.run(tasks, [&](std::span<Delivery> runs) {
            for (const Delivery& run : runs) result.scenarios[run.ticket].replications = windows_of(run);
        });
        return result;
    }

private:
    static detail::Assignment assignment_of(const detail::Plan& plan, int count, const Wanted& wanted) {
        if (plan.study.until_time() == Time::never()) throw StudyError("this needs the length of the run: give until");
        const auto routine = [&plan, count, wanted](const Task& task, Simulation& simulation, std::string& extra) {
            Windows windows{simulation, plan.study, count, wanted, extra};
            plan.functions[task.scenario](simulation);
            const Result* run = detail::kept_result(simulation);
            if (!run) return;
            if (run->end_time < plan.study.until_time())
                throw StudyError(fmt::format("it ended at time {}, before until", to_string(run->end_time)));
            std::vector<Summary> last = run->elements;
            for (Summary& element : last) element.keep_only(wanted.metrics);
            windows.close(std::move(last));
        };
        return {.routine = routine, .one_worker = detail::rehearse(plan)};
    }

    static std::vector<Replication> windows_of(const Delivery& run) {
        if (run.replication.failed()) return {run.replication};
        std::vector<Delivery> unpacked;
        detail::Unpacker{}.feed(run.extra, unpacked);
        std::vector<Replication> windows;
        for (Delivery& window : unpacked)
            windows.emplace_back(std::move(window.replication)).fingerprint = run.replication.fingerprint;
        return windows;
    }

    const detail::Plan& plan_;
    int count_;
    detail::Dispatcher dispatcher_;
};

/// A metric in each window, added up over the replications.
struct SummedSeries {
    Metric::Role role;
    std::vector<double> sums = std::vector<double>(warmup_windows);
};

Truncation truncation_of(const SummedSeries& series, std::uint64_t replications) {
    std::vector<double> fine;
    for (const double sum : series.sums) fine.insert(fine.end(), mser_batch, sum);
    Truncation truncation = mser5(fine);
    truncation.count /= mser_batch;
    // A queue that is mostly empty late in the run is not overloaded, however its rare spells happen to fall.
    const std::span late = std::span{series.sums}.last(warmup_windows / 4);
    if (series.role != Metric::Role::mean_level &&
        std::accumulate(late.begin(), late.end(), 0.0) < static_cast<double>(late.size() * replications))
        truncation.settles = true;
    return truncation;
}

}  // namespace

StudyResult run_batches(const Model& model, const Study& study, int batches) {
    if (batches < 2 || batches > 10'000) throw StudyError("the number of batches must be from 2 to 10,000");
    Study once = study;
    once.precision.clear();
    const detail::Plan plan{model, once};
    return WindowedRuns{plan, batches, {[](const Metric&) { return true; }, [](const Summary&) { return true; }}}.run(
        study.only_replication.value_or(1));
}

WarmupAdvice suggest_warmup(const Model& model, const Study& study, const std::vector<std::string>& elements) {
    Study cold = study;
    cold.warmup = Time{};
    const detail::Plan plan{model, cold};
    std::map<std::pair<std::size_t, std::string>, SummedSeries> levels;
    const std::uint64_t replications = std::max<std::uint64_t>(study.replications, 5);
    const auto is_wanted = [&](const Summary& element) {
        const auto names_it = [&](const std::string& pattern) { return detail::matches(pattern, element.name); };
        return elements.empty() ? !element.hidden : std::ranges::any_of(elements, names_it);
    };
    WindowedRuns runs{plan, warmup_windows, {is_level, is_wanted}};
    for (std::uint64_t replication = 1; replication <= replications; ++replication) {
        const StudyResult run = runs.run(replication);
        for (std::size_t i = 0; i < run.scenarios.size(); ++i) {
            if (const Replication& first = run.scenarios[i].replications.front(); first.failed())
                throw StudyError(fmt::format("replication {} of scenario '{}' failed: {}", replication,
                                             plan.scenarios[i].name, first.error));
            const detail::Columns columns{run.scenarios[i]};
            for (const MetricName& metric : columns.metrics()) {
                const std::vector<double> values = columns[metric.name];
                std::vector<double>& sum =
                    levels.try_emplace({i, metric.name}, SummedSeries{metric.role}).first->second.sums;
                for (std::size_t window = 0; window < values.size(); ++window)
                    sum[window] += std::isnan(values[window]) ? 0 : values[window];
            }
        }
    }
    if (levels.empty() && !elements.empty())
        throw StudyError(fmt::format("no element with a queue or a level is called '{}'", elements.front()));
    WarmupAdvice advice;
    for (const auto& [key, series] : levels) {
        if (std::ranges::all_of(series.sums, [](double sum) { return sum == 0; })) continue;
        const Truncation truncation = truncation_of(series, replications);
        const Time warmup = study.until_time() * (static_cast<double>(truncation.count) / warmup_windows);
        advice.series.push_back({plan.scenarios[key.first].name, key.second, warmup, truncation.settles});
        if (truncation.settles) advice.warmup = std::max(advice.warmup, warmup);
    }
    return advice;
}

}  // namespace pucksim
