#include <pucksim/experiment/diagnostics.hpp>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <pucksim/kernel/element.hpp>

#include "dispatcher.hpp"
#include "repeats.hpp"

namespace pucksim {
namespace {

using detail::Delivery;
using detail::Task;
using Change = TieCheck::Change;
using Contender = TieCheck::Contender;

constexpr std::uint64_t least_shuffles = 20;

/// The size of a change, or 0 if it is only the rounding error of a sum that was taken in another order.
double change_between(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    const double change = std::abs(a - b);
    if (std::isnan(change)) return Range::unbounded;
    return change > 1e-9 * std::max(std::abs(a), std::abs(b)) + 1e-12 ? change : 0;
}

/// The changes in the `wanted` metrics, or in all if that is empty. The caller fills in their scenario.
std::vector<Change> changes_between(const Replication& written, const Replication& shuffled,
                                    const std::vector<std::string>& wanted) {
    if (shuffled.failed()) return {{"", "failed", written.number, 0, 1}};
    std::vector<Change> changes;
    const auto compare = [&](const std::string& metric, double value, double shuffled_value) {
        if (change_between(value, shuffled_value) > 0 &&
            (wanted.empty() || std::find(wanted.begin(), wanted.end(), metric) != wanted.end()))
            changes.push_back({"", metric, written.number, value, shuffled_value});
    };
    if (*written.metrics == *shuffled.metrics) {
        for (std::size_t i = 0; i < written.values.size(); ++i)
            compare((*written.metrics)[i].name, written.values[i], shuffled.values[i]);
        return changes;
    }
    const ScenarioResult both{{}, {written, shuffled}};
    const detail::Columns columns{both};
    for (const MetricName& metric : columns.metrics()) {
        const std::vector<double> values = columns[metric.name];
        compare(metric.name, values[0], values[1]);
    }
    return changes;
}

/// A run whose ties are shuffled only for its first `steps` steps. A step is an event, or a move of the clock.
struct PartlyShuffled {
    /// After the run, this is the number of steps that it made, if that is fewer.
    std::uint64_t steps;
    bool changed = false;
    /// The events from this step to the end of its instant are noted in `events`.
    std::uint64_t noted_from = std::numeric_limits<std::uint64_t>::max();
    std::optional<Time> time{};
    std::vector<Contender> events{};

    void pack(std::string& bytes) const {
        detail::pack(bytes, steps);
        detail::pack(bytes, time.value_or(Time{}));
        for (const Contender& event : events) {
            detail::pack_all(bytes, event.name);
            detail::pack(bytes, event.site);
        }
    }
    void unpack(std::string_view bytes) {
        steps = detail::unpack<std::uint64_t>(bytes);
        time = detail::unpack<Time>(bytes);
        while (!bytes.empty()) events.push_back({detail::unpack_all<std::string>(bytes), detail::unpack<Site>(bytes)});
    }
};

/// Stops the shuffling after the given step, notes the events, and packs what it found when it is destroyed.
class ShuffleStopper final : public Observer {
public:
    ShuffleStopper(Simulation& simulation, PartlyShuffled run, std::string& packed)
        : Observer(simulation), run_(std::move(run)), packed_(packed), last_(std::exchange(run_.steps, 0)) {}
    ~ShuffleStopper() override { run_.pack(packed_); }

private:
    bool wants_pause() override {
        if (step_ == last_) stop_shuffling();
        if (is_to_note()) run_.events.push_back({"an event inside the library", {}});
        run_.steps = std::min(++step_, last_);
        unnamed_ = step_ > run_.noted_from;
        return false;
    }
    void on_advance(Time now) override {
        now_ = now;
        unnamed_ = false;
    }
    void on_activate(Puck puck) override {
        if (is_to_note()) run_.events.push_back({puck.label(), puck.site()});
    }
    void on_false_alarm(Puck puck) override { on_activate(puck); }
    void on_callback(Site site) override {
        if (is_to_note()) run_.events.push_back({"a callback", site});
    }
    // An event inside the library is named after the first thing that it does.
    void on_spawn(Puck puck) override {
        if (is_to_note()) run_.events.push_back({"a new " + std::string{puck.name()}, puck.site()});
    }
    void on_element(const ElementEvent& event) override {
        if (is_to_note()) run_.events.push_back({event.element->label(), event.element->site()});
    }

    bool is_to_note() {
        if (!std::exchange(unnamed_, false)) return false;
        if (!run_.time) run_.time = now_;
        return *run_.time == now_;
    }

    PartlyShuffled run_;
    std::string& packed_;
    std::uint64_t last_;
    std::uint64_t step_ = 0;
    Time now_;
    bool unnamed_ = false;
};

/// Finds the tie that changes a result. It looks for a number of shuffled steps that leaves the results as they were,
/// while one more step changes them.
class TieSearch {
public:
    TieSearch(const detail::Plan& plan, std::size_t scenario, const Replication& written,
              const std::vector<std::string>& metrics)
        : plan_(plan), scenario_(scenario), written_(written), metrics_(metrics) {}

    std::optional<TieCheck::Tie> earliest(const std::set<std::uint64_t>& shuffles) {
        if (run(1, {0}).changed) return std::nullopt;
        // Any one shuffle may leave the first tie as it was, so each of the others is tried for an earlier one.
        std::uint64_t harmless = std::numeric_limits<std::uint64_t>::max();
        std::uint64_t decisive_shuffle = 0;
        for (const std::uint64_t shuffle : shuffles) {
            if (const PartlyShuffled whole = run(shuffle, {harmless}); whole.changed) {
                harmless = bisect(shuffle, whole.steps);
                decisive_shuffle = shuffle;
            }
        }
        if (decisive_shuffle == 0) return std::nullopt;
        const PartlyShuffled before = run(decisive_shuffle, {.steps = harmless, .noted_from = harmless});
        const PartlyShuffled after = run(decisive_shuffle, {.steps = harmless + 1, .noted_from = harmless});
        return TieCheck::Tie{plan_.scenarios[scenario_].name, written_.number, after.time.value_or(Time{}),
                             contenders_of(before.events, after.events)};
    }

private:
    /// The steps double until they change a result, since a later tie can undo what an early one did.
    std::uint64_t bisect(std::uint64_t shuffle, std::uint64_t harmful) {
        std::uint64_t harmless = 0;
        while (harmless + 1 < harmful) {
            const std::uint64_t steps = std::min(2 * harmless + 1, std::midpoint(harmless, harmful));
            (run(shuffle, {steps}).changed ? harmful : harmless) = steps;
        }
        return harmless;
    }

    /// The events from the point at which the two orders differ, up to the event that the shuffle moved ahead.
    static std::vector<Contender> contenders_of(const std::vector<Contender>& written,
                                                const std::vector<Contender>& shuffled) {
        const auto same = [](const Contender& a, const Contender& b) {
            return a.name == b.name && a.site.file == b.site.file && a.site.line == b.site.line;
        };
        if (written.empty() || shuffled.empty()) return {};
        const auto parting = std::mismatch(written.begin(), written.end(), shuffled.begin(), shuffled.end(), same);
        // Callbacks from one line look alike in either order.
        if (parting.first == written.end() || parting.second == shuffled.end())
            return {written.front(), shuffled.front()};
        const Contender& ahead = *parting.second;
        const auto place =
            std::find_if(parting.first, written.end(), [&](const Contender& other) { return same(other, ahead); });
        std::vector<Contender> contenders(parting.first, place == written.end() ? parting.first + 1 : place);
        contenders.push_back(ahead);
        return contenders;
    }

    PartlyShuffled run(std::uint64_t shuffle, PartlyShuffled run) {
        const auto routine = [&](const Task&, Simulation& simulation, std::string& extra) {
            const ShuffleStopper stopper{simulation, run, extra};
            plan_.functions[scenario_](simulation);
        };
        const Delivery shuffled = detail::repeat_run(plan_, {scenario_, written_.number, shuffle}, routine);
        if (!shuffled.extra.empty()) run.unpack(shuffled.extra);  // A run that crashed has packed nothing.
        run.changed = !changes_between(written_, shuffled.replication, metrics_).empty();
        return run;
    }

    const detail::Plan& plan_;
    std::size_t scenario_;
    const Replication& written_;
    const std::vector<std::string>& metrics_;
};

const Replication& replication_of(const ScenarioResult& scenario, std::uint64_t number) {
    return *std::ranges::lower_bound(scenario.replications, number, {}, &Replication::number);
}

}  // namespace

TieCheck check_ties(const Model& model, const StudyResult& result, const std::vector<std::string>& metrics) {
    const detail::Plan plan{model, result.study};
    if (result.batches || result.model != model.name() || result.scenarios.size() != plan.scenarios.size())
        throw StudyError("check_ties needs what run_study gave for this model");
    for (const std::string& metric : metrics) result.require_metric(metric);
    std::vector<Task> tasks;
    for (std::size_t i = 0; i < result.scenarios.size(); ++i) {
        const std::vector<Replication>& runs = result.scenarios[i].replications;
        for (std::size_t k = 0; !runs.empty() && k < std::max<std::size_t>(runs.size(), least_shuffles); ++k)
            if (const Replication& run = runs[k % runs.size()]; !run.failed()) tasks.push_back({i, run.number, k + 1});
    }

    // Equal changes are told apart by their other fields, so that the order in which the workers finish does not
    // matter.
    const auto weight = [](const Change& of) {
        return std::tuple{change_between(of.value, of.shuffled_value), ~of.replication, of.shuffled_value};
    };
    std::map<std::pair<std::size_t, std::string>, Change> largest;
    std::set<std::pair<std::size_t, std::uint64_t>> changed_runs;
    std::set<std::pair<std::size_t, std::uint64_t>> doubted;
    detail::Dispatcher{plan, {.repeats = true}}.run(tasks, [&](std::span<Delivery> runs) {
        for (const auto& [index, run, extra, doubtful, is_piece] : runs) {
            const std::size_t scenario = tasks[index].scenario;
            for (Change& change :
                 changes_between(replication_of(result.scenarios[scenario], run.number), run, metrics)) {
                if (doubtful) doubted.emplace(scenario, run.number);
                change.scenario = plan.scenarios[scenario].name;
                Change& kept = largest.try_emplace({scenario, change.metric}, change).first->second;
                if (weight(change) > weight(kept)) kept = change;
                changed_runs.emplace(scenario, run.number);
            }
        }
    });
    if (!doubted.empty()) {
        const auto [scenario, number] = *doubted.begin();
        const Replication unshuffled = detail::repeat_run(plan, {scenario, number}, {}).replication;
        if (!changes_between(replication_of(result.scenarios[scenario], number), unshuffled, metrics).empty())
            throw StudyError("the ties cannot be checked: " + detail::why_doubtful(unshuffled));
    }

    TieCheck check;
    for (auto& [key, change] : largest) check.changes.push_back(std::move(change));
    std::set<std::string> listed_first{"failed", "deadlock"};
    for (const MetricName& metric : result.metrics())
        if (metric.is_output) listed_first.insert(metric.name);
    std::stable_partition(check.changes.begin(), check.changes.end(),
                          [&](const Change& change) { return listed_first.contains(change.metric); });
    if (changed_runs.empty()) return check;
    const std::size_t scenario = changed_runs.begin()->first;
    const Replication& written = replication_of(result.scenarios[scenario], changed_runs.begin()->second);
    std::set<std::uint64_t> shuffles;
    for (std::uint64_t shuffle = 1; shuffle <= least_shuffles; ++shuffle) shuffles.insert(shuffle);
    for (const Task& task : tasks)
        if (task.scenario == scenario && task.replication == written.number) shuffles.insert(task.shuffle_ties);
    check.first_tie = TieSearch{plan, scenario, written, metrics}.earliest(shuffles);
    return check;
}

}  // namespace pucksim
