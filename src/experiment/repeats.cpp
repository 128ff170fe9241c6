#include "repeats.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <future>
#include <numeric>
#include <thread>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>

namespace pucksim::detail {
namespace {

using WallClock = std::chrono::steady_clock;

/// A check may always take this long, however short its study was.
constexpr Seconds least_time_allowed = 250ms;
/// The share of a study's time that its check may take.
constexpr double share_of_time = 0.03;
constexpr Seconds shortest_beginning = 5ms;
/// A repeat that takes this much longer than planned is abandoned. It may be waiting for a thread that was not forked.
constexpr Seconds grace = 750ms;
constexpr std::size_t most_repeats = 1000;
/// The first 32 studies of a model are all checked. After that, only one small study in 32 is.
constexpr std::uint64_t always_checked = 32;
constexpr Seconds small_study = 50ms;

/// Describes how a repeat differs from the first run. The text is empty if they agree.
std::string difference_between(const Replication& first, const Replication& again) {
    if (again.failed()) return "it failed: " + again.error;
    // Metrics are matched by name alone, since an old store does not have their roles. The repeat may have further
    // metrics of an element, as a later release may have added some.
    std::size_t next = 0;
    for (std::size_t i = 0; i < again.values.size(); ++i) {
        const MetricName& metric = (*again.metrics)[i];
        if (next == first.values.size() || (*first.metrics)[next].name != metric.name) {
            if (next > 0 && !metric.element().empty() && metric.element() == (*first.metrics)[next - 1].element() &&
                (metric.row_size == 0 || metric.role == Metric::Role::bin))
                continue;
            return "it had other metrics";
        }
        if (const double was = first.values[next++];
            was != again.values[i] && !(std::isnan(was) && std::isnan(again.values[i])))
            return fmt::format("{} was {} in place of {}", metric.name, again.values[i], was);
    }
    if (next < first.values.size()) return "it had other metrics";
    return first.fingerprint != again.fingerprint ? "it had other events" : "";
}

bool shares_one_process(const Plan& plan) {
    return plan.model.supervisor() == nullptr && plan.workers() > 1 && !plan.is_one_run();
}

/// Under a debugger, breakpoints make the timings meaningless. A study inside a model function is checked when the
/// outer model is.
bool may_repeat() { return !Worker::is_at_work() && !is_under_debugger() && sandbox::is_complete(); }

/// Throws NotRepeatable if the runs differ. A repeat that failed proves nothing, since it may have needed a file that
/// the sandbox kept it from writing.
void require_same(const Plan& plan, const Task& task, const Replication& first, const Delivery& again) {
    if (!plan.study.check_repeats || again.doubtful || first.failed() || again.replication.failed()) return;
    const std::string difference = difference_between(first, again.replication);
    if (difference.empty()) return;
    throw NotRepeatable(fmt::format(
        "the model does not repeat itself, so its results cannot be trusted. When replication {} of scenario '{}' was "
        "made again, {}. Look for rand(), a static generator or std::random_device (draw from a Random instead), a "
        "global or static variable that {}, the time of day, an order that depends on addresses, or a file that "
        "changes",
        task.replication, plan.scenarios[task.scenario].name, difference,
        shares_one_process(plan) ? "is never cleared or that the threads share" : "is never cleared"));
}

/// Chooses up to `most` of the numbers below `count`: the last, the first, and then others spread over the range.
std::vector<std::size_t> spread_indices(std::size_t count, std::size_t most) {
    std::vector<std::size_t> chosen;
    auto step = static_cast<std::size_t>(0.618 * static_cast<double>(count));
    while (count > 0 && std::gcd(step, count) != 1) ++step;
    if (count > 0) chosen.push_back(count - 1);
    for (std::size_t i = 0; chosen.size() < std::min(count, most); ++i)
        if (i * step % count != count - 1) chosen.push_back(i * step % count);
    return chosen;
}

/// Repeats the tasks in order, in one process. Once `time` has passed, it stops as soon as two tasks are done.
void repeat_in_order(const Plan& plan, WorkerOptions worker_options, const std::vector<Task>& tasks, Seconds time,
                     const std::function<void(Delivery&)>& accept) try {
    worker_options.repeats = worker_options.one_worker = true;
    Dispatcher dispatcher{plan, std::move(worker_options)};
    const auto start = WallClock::now();
    dispatcher.run(tasks, [&](std::span<Delivery> runs) {
        for (Delivery& run : runs) accept(run);
        if (WallClock::now() - start > (dispatcher.done() < 2 ? time + grace : time)) dispatcher.stop();
    });
} catch (const NoWorker&) {
    // The check is skipped, since a study must not be lost for lack of memory to fork its process.
}

/// Stops a run after `events` events. If `events` is 0, it stops the run after `time` and sets `events` to the number
/// that had happened by then.
class EarlyEnd final : public Observer {
public:
    EarlyEnd(Simulation& simulation, std::uint64_t& events, Seconds time)
        : Observer(simulation), last_(events), end_(WallClock::now() + time) {}

private:
    void on_activate(Puck) override { count(); }
    void on_callback(Site) override { count(); }
    void count() {
        if (++events_ % 64 == 0 && last_ == 0 && WallClock::now() > end_) last_ = events_;
        if (events_ == last_) simulation().stop();
    }

    std::uint64_t& last_;
    std::uint64_t events_ = 0;
    std::chrono::time_point<WallClock, Seconds> end_;
};

/// Makes the beginning of a run again and again on another thread, to expose any state that the threads of a study
/// share.
class ConcurrentRun {
public:
    ConcurrentRun(const Plan& plan, const Task& task, std::uint64_t events) {
        thread_ = std::async(std::launch::async, [&plan, task, events, this]() mutable {
            const WorkerOptions worker_options{.routine = [&](const Task&, Simulation& simulation, std::string&) {
                const EarlyEnd end{simulation, events, {}};
                has_begun_ = true;
                plan.functions[task.scenario](simulation);
            }};
            for (Worker worker{plan, worker_options}; !is_over_;) worker.run({task, 0});
        });
        while (!has_begun_) std::this_thread::yield();
    }
    ~ConcurrentRun() { is_over_ = true; }

private:
    std::atomic<bool> has_begun_ = false;
    std::atomic<bool> is_over_ = false;
    std::future<void> thread_;
};

/// Makes the beginning of each task twice, and compares the two. Returns whether any left a file open for writing.
bool repeat_beginnings(const Plan& plan, const RunOptions& hooks, const std::vector<Task>& tasks, Seconds length,
                       Seconds time) {
    struct Beginning {
        std::uint64_t events = 0;
        bool left_a_file_open = false;
    };
    Beginning beginning;
    bool is_second = true;
    const auto routine = [&](const Task& task, Simulation& simulation, std::string& extra) {
        is_second = !is_second;
        if (!is_second) beginning = {};
        const std::vector<Descriptor> files = open_descriptors();
        std::optional<ConcurrentRun> concurrent;
        if (is_second && shares_one_process(plan)) concurrent.emplace(plan, task, beginning.events);
        const EarlyEnd end{simulation, beginning.events, length};
        plan.functions[task.scenario](simulation);
        if (beginning.events == 0) beginning.events = std::numeric_limits<std::uint64_t>::max();
        beginning.left_a_file_open = !opened_for_writing_since(files, false).empty();
        pack(extra, beginning);
    };
    const WorkerOptions worker_options{{.attach = hooks.attach}, routine};
    std::vector<Task> pairs;
    for (const Task& task : tasks) pairs.insert(pairs.end(), 2, task);
    Delivery first;
    Beginning latest;
    bool keeps_a_file = false;
    bool has_failed = false;
    repeat_in_order(plan, worker_options, pairs, time, [&](Delivery& run) {
        // After a failure nothing more is compared, since a replacement process does not know which half of a pair is
        // next.
        has_failed = has_failed || run.replication.failed();
        if (has_failed) return;
        std::string_view extra = run.extra;
        latest = unpack<Beginning>(extra);
        keeps_a_file = keeps_a_file || latest.left_a_file_open;
        if (run.ticket % 2 == 1) require_same(plan, pairs[run.ticket], first.replication, run);
        first = std::move(run);
    });
    if (first.ticket < 2 || first.doubtful) return keeps_a_file;

    // The latest run is repeated in a new process, to expose a static variable that kept a value from an earlier
    // scenario.
    beginning = latest;
    is_second = false;
    const Task& task = pairs[first.ticket];
    repeat_in_order(plan, worker_options, {task}, time,
                    [&](const Delivery& run) { require_same(plan, task, first.replication, run); });
    return keeps_a_file;
}

void repeat_some(const Plan& plan, const RunOptions& hooks, const StudyResult& result, const StudyCost& cost) {
    // A repeat must follow other runs than its original did, or leftover state would not show. So the last run of a
    // scenario is repeated first, in a new process, and the scenario's first run follows it.
    std::vector<Task> tasks;
    std::vector<const Replication*> originals;
    const auto add = [&](std::size_t scenario, const Replication& run) {
        if (run.failed()) return;
        tasks.push_back({scenario, run.number});
        originals.push_back(&run);
    };
    const auto succeeded = [](const Replication& run) { return !run.failed(); };
    const std::vector<std::size_t> scenarios =
        spread_indices(result.scenarios.size(), std::max(cost.runs / 100, 100UL));
    for (const std::size_t scenario : scenarios) {
        const std::vector<Replication>& runs = result.scenarios[scenario].replications;
        const auto last = std::find_if(runs.rbegin(), runs.rend(), succeeded);
        if (last == runs.rend()) continue;
        add(scenario, *last);
        add(scenario, *std::find_if(runs.begin(), runs.end(), succeeded));
    }

    const auto made = static_cast<double>(cost.runs);
    const Seconds each = std::max<Seconds>(cost.work / made, 1us);
    const Seconds share = share_of_time * cost.took;
    const Seconds time = std::max(share, least_time_allowed);
    if (2 * each > std::max(share, least_time_allowed * std::min(made / 5, 1.0))) {
        std::vector<Task> lasts;
        for (std::size_t i = 0; i < tasks.size(); i += 2) lasts.push_back(tasks[i]);
        const Seconds length = share / static_cast<double>(2 * scenarios.size() + 1);
        repeat_beginnings(plan, hooks, lasts, std::max(length, shortest_beginning), time);
        return;
    }
    // A few more runs are added, for a fault that shows only in some runs.
    const auto more = static_cast<std::size_t>(std::max(share / 6, shortest_beginning) / each);
    for (const std::size_t scenario : scenarios) {
        const std::vector<Replication>& runs = result.scenarios[scenario].replications;
        const std::vector<std::size_t> chosen =
            spread_indices(runs.size(), 2 + std::min(more, most_repeats) / scenarios.size());
        for (std::size_t i = 2; i < chosen.size(); ++i) add(scenario, runs[chosen[i]]);
    }
    repeat_in_order(plan, {{.attach = hooks.attach}}, tasks, time,
                    [&](const Delivery& run) { require_same(plan, tasks[run.ticket], *originals[run.ticket], run); });
}

}  // namespace

Delivery repeat_run(const Plan& plan, const Task& task, const Routine& routine) {
    Delivery delivery;
    Dispatcher{plan, {.routine = routine, .repeats = true}}.run({&task, 1}, [&](std::span<Delivery> runs) {
        if (!runs.empty()) delivery = std::move(runs.front());
    });
    return delivery;
}

std::string why_doubtful(const Replication& repeat) {
    return fmt::format(
        "a repeat must change no file, and it then came out differently{}. The model may read a file that it writes, "
        "read standard input, open a socket or run another program",
        repeat.failed() ? " (" + repeat.error + ")" : "");
}

bool check_before_study(const Plan& plan) {
    Supervisor* supervisor = plan.model.supervisor();
    if (supervisor != nullptr && supervisor->mode == RunMode::threads && plan.workers() > 1 && !plan.is_one_run())
        supervisor->explain_one_worker(plan, supervisor->obstacle);
    if (!may_repeat() || (!plan.study.check_repeats && supervisor == nullptr)) return false;
    std::vector<Task> tasks;
    for (const std::size_t scenario : spread_indices(plan.scenarios.size(), 2))
        tasks.push_back({scenario, plan.study.only_replication.value_or(1)});
    if (!repeat_beginnings(plan, {}, tasks, shortest_beginning, least_time_allowed) || supervisor == nullptr)
        return false;
    if (supervisor->mode == RunMode::processes && plan.workers() > 1 && !plan.is_one_run())
        supervisor->explain_one_worker(plan, "the model keeps a file open for writing from one run to the next");
    return true;
}

void check_repeats(const Plan& plan, const RunOptions& hooks, const StudyResult& result, const StudyCost& cost) {
    if (!plan.study.check_repeats) return;
    // A search may make thousands of small studies of one model, and a check would cost more than each.
    std::atomic<std::uint64_t>& passed = plan.model.studies_passed();
    const bool is_trusted = cost.took < small_study && passed >= always_checked && passed % always_checked != 0;
    if (!is_trusted && may_repeat()) repeat_some(plan, hooks, result, cost);
    ++passed;
}

std::optional<std::string> difference_from_stored(const Plan& plan, const RunOptions& hooks,
                                                  const std::vector<Finished>& stored, bool thorough) {
    std::vector<std::vector<const Finished*>> by_scenario(plan.scenarios.size());
    for (const Finished& run : stored)
        if (!run.replication.failed()) by_scenario[run.scenario].push_back(&run);
    std::erase(by_scenario, std::vector<const Finished*>{});
    if (by_scenario.empty() || !(thorough || (plan.study.check_repeats && may_repeat()))) return std::nullopt;

    // One run of each scenario comes first. Further runs follow, and are made only while there is time to spare.
    std::vector<const Finished*> originals;
    for (const std::size_t i : spread_indices(by_scenario.size(), by_scenario.size()))
        originals.push_back(by_scenario[i][0]);
    for (const std::vector<const Finished*>& runs : by_scenario)
        for (const std::size_t i : spread_indices(runs.size(), 1 + 100 / by_scenario.size()))
            if (i > 0) originals.push_back(runs[i]);
    std::vector<Task> tasks(originals.size());
    std::transform(originals.begin(), originals.end(), tasks.begin(), [](const Finished* run) {
        return Task{run->scenario, run->replication.number};
    });
    const std::size_t affordable = std::max<std::size_t>(plan.workers(), stored.size() / 10);
    const std::size_t least = thorough ? by_scenario.size() : std::min(by_scenario.size(), affordable);

    std::optional<std::string> found;
    std::size_t awaited = least;
    Dispatcher dispatcher{plan, {.hooks = {.attach = hooks.attach}, .repeats = true}};
    const auto start = WallClock::now();
    dispatcher.run(tasks, [&](std::span<Delivery> runs) {
        for (const Delivery& run : runs) {
            const auto& [scenario, original] = *originals[run.ticket];
            const std::string difference = difference_between(original, run.replication);
            if (run.ticket < least) --awaited;
            if (difference.empty() || found || (run.doubtful && !thorough)) continue;
            found = fmt::format("replication {} of scenario '{}': {}", original.number, plan.scenarios[scenario].name,
                                run.doubtful ? why_doubtful(run.replication) : difference);
        }
        if (found || (awaited == 0 && WallClock::now() - start > 4 * least_time_allowed)) dispatcher.stop();
    });
    return found;
}

}  // namespace pucksim::detail
