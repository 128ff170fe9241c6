#include <pucksim/experiment/diagnostics.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <pucksim/kernel/action.hpp>

#include "dispatcher.hpp"
#include "repeats.hpp"

namespace pucksim {
namespace {

using detail::Delivery;
using detail::Task;

/// MSER-5 uses only the means of groups of five observations, so one window is measured for each group.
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

/// Cuts a run into windows of equal length. At the end of each window but the last, it takes the statistics and resets
/// them. The caller closes the last window.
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
        // A table by period, such as by hour of the day, is dropped unless each window holds whole cycles. Otherwise a
        // window that covers only a sliver of a period would weigh too much in that period's mean.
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
        : plan_(plan), count_(count), dispatcher_(plan, worker_options_of(plan, count, wanted)) {}

    /// Makes one run of every scenario, with its windows as replications. A run that fails has only its failure.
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

    /// Whether every run of this scenario so far had no events left when it reached its end time.
    bool ran_out_of_events(std::size_t scenario) const { return !had_events_left_.contains(scenario); }

private:
    static detail::WorkerOptions worker_options_of(const detail::Plan& plan, int count, const Wanted& wanted) {
        if (plan.study.until_time() == Time::never()) throw StudyError("this needs the length of the run: give until");
        const auto routine = [&plan, count, wanted](const Task& task, Simulation& simulation, std::string& extra) {
            Windows windows{simulation, plan.study, count, wanted, extra};
            plan.functions[task.scenario](simulation);
            const Result* run = detail::kept_result(simulation);
            if (!run) return;
            if (run->end_time < plan.study.until_time())
                throw StudyError(
                    fmt::format("it ended at time {}, before until. A model that ends by itself needs plain "
                                "replications and no warm-up",
                                to_string(run->end_time)));
            std::vector<Summary> last = run->elements;
            for (Summary& element : last) element.keep_only(wanted.metrics);
            windows.close(std::move(last));
            detail::pack(extra, run->ending);
        };
        return {.routine = routine, .one_worker = detail::check_before_study(plan)};
    }

    /// The run's `extra` holds its packed windows, and then how it ended.
    std::vector<Replication> windows_of(const Delivery& run) {
        if (run.replication.failed()) return {run.replication};
        const std::string_view packed{run.extra.data(), run.extra.size() - sizeof(Ending)};
        std::string_view ending = std::string_view{run.extra}.substr(packed.size());
        if (detail::unpack<Ending>(ending) != Ending::exhausted) had_events_left_.insert(run.ticket);
        std::vector<Delivery> unpacked;
        detail::Unpacker{}.feed(packed, unpacked);
        std::vector<Replication> windows;
        for (Delivery& window : unpacked)
            windows.emplace_back(std::move(window.replication)).fingerprint = run.replication.fingerprint;
        return windows;
    }

    const detail::Plan& plan_;
    int count_;
    detail::Dispatcher dispatcher_;
    std::set<std::size_t> had_events_left_;
};

/// A metric in each window, added up over the replications.
struct SummedSeries {
    Metric::Role role;
    std::string element;
    std::vector<double> sums = std::vector<double>(warmup_windows);
};

Truncation truncation_of(const SummedSeries& series, std::uint64_t replications) {
    std::vector<double> fine;
    for (const double sum : series.sums) fine.insert(fine.end(), mser_batch, sum);
    Truncation truncation = mser5(fine);
    truncation.count /= mser_batch;
    // A queue that is mostly empty late in the run is not overloaded, wherever its rare busy spells happen to fall.
    const std::span late = std::span{series.sums}.last(warmup_windows / 4);
    if (series.role != Metric::Role::mean_level &&
        std::accumulate(late.begin(), late.end(), 0.0) < static_cast<double>(late.size() * replications))
        truncation.settles = true;
    return truncation;
}

/// The series of one scenario, by the name of their metric.
using SeriesByName = std::map<std::string, SummedSeries>;

void add_run(SeriesByName& levels, const ScenarioResult& windows) {
    const detail::Columns columns{windows};
    for (const MetricName& metric : columns.metrics()) {
        const std::vector<double> values = columns[metric.name];
        std::vector<double>& sums =
            levels.try_emplace(metric.name, SummedSeries{metric.role, std::string{metric.element()}})
                .first->second.sums;
        for (std::size_t window = 0; window < values.size(); ++window)
            sums[window] += std::isnan(values[window]) ? 0 : values[window];
    }
}

/// The first window from which no series changes any more.
std::size_t start_of_rest(const SeriesByName& levels) {
    std::size_t start = 0;
    for (const auto& [name, series] : levels)
        for (std::size_t window = start; window < series.sums.size(); ++window)
            if (std::abs(series.sums[window] - series.sums.back()) > 1e-9 * std::abs(series.sums.back()))
                start = window + 1;
    return start;
}

void advise_on_scenario(WarmupAdvice& advice, const std::string& scenario, const SeriesByName& levels,
                        const Study& study, bool ran_out_of_events) {
    const auto start_of = [&](std::size_t window) {
        return study.until_time() * (static_cast<double>(window) / warmup_windows);
    };
    std::vector<WarmupAdvice::Series> found;
    Time longest;
    bool ends_empty = true;
    for (const auto& [name, series] : levels) {
        if (std::ranges::all_of(series.sums, [](double sum) { return sum == 0; })) continue;
        const Truncation truncation = truncation_of(series, study.replications);
        found.push_back({scenario, name, start_of(truncation.count), truncation.settles});
        if (truncation.settles) longest = std::max(longest, found.back().warmup);
        ends_empty = ends_empty && series.sums.back() == 0;
    }
    // MSER-5 would take the idle time after a terminating model's work for its steady state, and discard all the work.
    const std::size_t rest = start_of_rest(levels);
    if (rest > 0 && rest < warmup_windows - 1 && (ran_out_of_events || (ends_empty && longest >= start_of(rest - 1))))
        return advice.terminating.push_back({scenario, start_of(rest)});
    advice.series.insert(advice.series.end(), found.begin(), found.end());
    advice.warmup = std::max(advice.warmup, longest);
}

void require_matches(const std::vector<std::string>& patterns, const std::vector<SeriesByName>& scenarios) {
    for (const std::string& pattern : patterns) {
        bool is_matched = false;
        for (const SeriesByName& levels : scenarios)
            for (const auto& [name, series] : levels)
                is_matched = is_matched || detail::matches(pattern, series.element);
        if (!is_matched) throw StudyError(fmt::format("no element with a queue or a level is called '{}'", pattern));
    }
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
    cold.replications = std::max<std::uint64_t>(study.replications, 5);
    const detail::Plan plan{model, cold};
    std::vector<SeriesByName> levels(plan.scenarios.size());
    const auto is_wanted = [&](const Summary& element) {
        const auto names_it = [&](const std::string& pattern) { return detail::matches(pattern, element.name); };
        return elements.empty() ? !element.hidden : std::ranges::any_of(elements, names_it);
    };
    WindowedRuns runs{plan, warmup_windows, {is_level, is_wanted}};
    for (std::uint64_t replication = 1; replication <= cold.replications; ++replication) {
        const StudyResult run = runs.run(replication);
        for (std::size_t i = 0; i < run.scenarios.size(); ++i) {
            if (const Replication& first = run.scenarios[i].replications.front(); first.failed())
                throw StudyError(fmt::format("replication {} of scenario '{}' failed: {}", replication,
                                             plan.scenarios[i].name, first.error));
            add_run(levels[i], run.scenarios[i]);
        }
    }
    require_matches(elements, levels);
    WarmupAdvice advice;
    for (std::size_t i = 0; i < levels.size(); ++i)
        advise_on_scenario(advice, plan.scenarios[i].name, levels[i], cold, runs.ran_out_of_events(i));
    return advice;
}

}  // namespace pucksim
