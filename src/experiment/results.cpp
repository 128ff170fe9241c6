#include <pucksim/experiment/results.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <unordered_set>

#include <pucksim/experiment/selection.hpp>

namespace pucksim {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t most_rivals = 100;

std::size_t index_of(const std::vector<MetricName>& metrics, std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(metrics, name, &MetricName::name) - metrics.begin());
}

/// Advice for a name that is an element or a list with commas, and not a metric. For other names it is empty.
std::string advice_on_form(std::string_view name, const std::vector<std::string>& metrics) {
    std::vector<std::string> own;
    for (const std::string& metric : metrics)
        if (metric.rfind('.') == name.size() && metric.starts_with(name)) own.push_back(metric.substr(name.size() + 1));
    if (!own.empty())
        return fmt::format("That is an element. Add one of its metrics, as in {}.{}: {}.", name, own.front(),
                           fmt::join(own, ", "));
    // The name of a metric may itself contain a comma.
    const std::string_view first = name.substr(0, name.find(','));
    const auto begins_it = [&](const std::string& metric) { return metric.starts_with(fmt::format("{},", first)); };
    if (first != name && std::none_of(metrics.begin(), metrics.end(), begins_it))
        return "Commas do not make a list: repeat the option for each name.";
    return {};
}

}  // namespace

bool MetricName::operator==(const MetricName& other) const {
    const auto fields = [](const MetricName& of) {
        return std::tie(of.name, of.is_output, of.role, of.unit, of.line, of.element_size, of.row_size, of.hidden);
    };
    return fields(*this) == fields(other) &&
           (options && other.options ? *options == *other.options : options == other.options);
}

double Replication::operator[](std::string_view metric) const {
    const std::size_t index = metrics ? index_of(*metrics, metric) : 0;
    return index < values.size() ? values[index] : undefined;
}

std::vector<double> ScenarioResult::values(std::string_view metric) const { return detail::Columns{*this}[metric]; }

std::vector<Bin> ScenarioResult::histogram(std::string_view element) const {
    const detail::Columns columns{*this};
    for (auto& [name, bins] : columns.histograms())
        if (name == element) return std::move(bins);
    return {};
}

std::uint64_t ScenarioResult::deadlocks() const {
    return static_cast<std::uint64_t>(std::count_if(replications.begin(), replications.end(),
                                                    [](const Replication& run) { return run["deadlock"] == 1; }));
}

void detail::refuse_metric(std::string_view name, const std::vector<MetricName>& metrics, bool of_first_runs) {
    std::vector<std::string> known(metrics.size());
    std::ranges::transform(metrics, known.begin(), &MetricName::name);
    const std::string advice = advice_on_form(name, known);
    if (advice.empty() && of_first_runs)
        throw StudyError(
            fmt::format("the first replication has no metric '{}'. {} If only later ones have it, add --rare-metrics",
                        name, hint(name, known)));
    throw StudyError(fmt::format("there is no metric '{}'. {}", name, advice.empty() ? hint(name, known) : advice));
}

bool detail::stands_for(std::string_view pattern, const MetricName& metric) {
    if (matches(pattern, metric.name)) return true;
    if (metric.row_size == 0 || metric.role == Metric::Role::bin) return false;
    return pattern == metric.element() || matches(pattern, fmt::format("{}.{}", metric.element(), metric.figure()));
}

std::vector<std::string> detail::metrics_matching(const std::vector<std::string>& patterns,
                                                  const std::vector<MetricName>& metrics) {
    std::vector<std::string> names;
    std::unordered_set<std::string_view> seen;
    for (const std::string& pattern : patterns) {
        const bool is_a_name = index_of(metrics, pattern) < metrics.size();
        bool found = false;
        for (const MetricName& metric : metrics) {
            if (is_a_name ? metric.name != pattern : !stands_for(pattern, metric)) continue;
            found = true;
            if (seen.insert(metric.name).second) names.push_back(metric.name);
        }
        if (!found) refuse_metric(pattern, metrics);
    }
    return names;
}

const ScenarioResult& StudyResult::operator[](std::string_view scenario) const {
    for (const ScenarioResult& candidate : scenarios)
        if (candidate.scenario.name == scenario) return candidate;
    std::vector<std::string> known;
    for (const ScenarioResult& candidate : scenarios) known.push_back(candidate.scenario.name);
    throw StudyError(fmt::format("there is no scenario '{}'. {}", scenario, detail::hint(scenario, known)));
}

std::size_t StudyResult::baseline() const {
    return study.baseline ? static_cast<std::size_t>(&(*this)[*study.baseline] - scenarios.data()) : 0;
}

bool StudyResult::has_metric(std::string_view metric) const {
    for (const ScenarioResult& scenario : scenarios)
        for (const Replication& run : scenario.replications)
            if (run.metrics && index_of(*run.metrics, metric) < run.values.size()) return true;
    return false;
}

void StudyResult::require_metric(std::string_view metric) const {
    if (!has_metric(metric)) detail::refuse_metric(metric, metrics());
}

std::uint64_t StudyResult::failures() const {
    std::uint64_t count = 0;
    for (const ScenarioResult& scenario : scenarios)
        for (const Replication& replication : scenario.replications) count += replication.failed() ? 1 : 0;
    return count;
}

std::uint64_t StudyResult::fingerprint() const {
    std::uint64_t hash = 0;
    const auto mix = [&](std::uint64_t bits) { hash = std::rotl((hash ^ bits) * 0x9e3779b97f4a7c15, 29) + 1; };
    for (const ScenarioResult& scenario : scenarios) {
        for (const Replication& replication : scenario.replications) {
            mix(replication.fingerprint);
            for (const double value : replication.values)
                mix(std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value));
        }
    }
    return hash;
}

Estimate StudyResult::estimate(std::string_view metric, std::string_view scenario) const {
    require_metric(metric);
    return detail::Columns{(*this)[scenario]}.estimate(metric, study.confidence, batches);
}

Estimate StudyResult::difference(std::string_view metric, std::string_view scenario, std::string_view baseline) const {
    require_metric(metric);
    return detail::Columns{(*this)[scenario]}.minus(detail::Columns{(*this)[baseline]}, metric, study.confidence,
                                                    batches);
}

namespace {

bool may_be_chosen(const ScenarioResult& scenario, std::string_view metric) {
    return !std::ranges::all_of(scenario.replications, &Replication::failed) &&
           (metric == "deadlock" || scenario.deadlocks() == 0);
}

}  // namespace

std::vector<std::string> could_be_best(const StudyResult& result, std::string_view metric, Best best) {
    result.require_metric(metric);
    const std::vector<LimitVerdict> verdicts = check_requirements(result);
    std::vector<std::size_t> candidates;
    for (std::size_t i = 0; i < result.scenarios.size(); ++i)
        if (verdicts[i] == LimitVerdict::met && may_be_chosen(result.scenarios[i], metric)) candidates.push_back(i);
    const std::size_t count = candidates.size();
    const double sign = best == Best::lowest ? 1 : -1;
    const std::vector<detail::Columns> columns = detail::columns_of(result.scenarios);
    std::vector<double> costs;
    for (const detail::Columns& scenario : columns) {
        const double mean = scenario.mean(metric);
        costs.push_back(std::isnan(mean) ? Range::unbounded : sign * mean);
    }
    // The strongest rivals go first, so that most scenarios are ruled out by their first comparison.
    std::vector<std::size_t> rivals = candidates;
    std::stable_sort(rivals.begin(), rivals.end(), [&](std::size_t a, std::size_t b) { return costs[a] < costs[b]; });
    // Comparing all pairs would take too long, and leaving out comparisons can only keep more scenarios.
    if (rivals.size() > most_rivals) rivals.resize(most_rivals);

    // The true best is lost only if one of its count - 1 one-sided comparisons errs (Bonferroni).
    const double error_each = (1 - result.study.confidence) / static_cast<double>(std::max<std::size_t>(count, 2) - 1);
    std::vector<std::string> names;
    for (const std::size_t candidate : candidates) {
        bool beaten = false;
        for (auto rival = rivals.begin(); !beaten && rival != rivals.end() && costs[*rival] < costs[candidate];
             ++rival) {
            const Estimate excess =
                columns[candidate].minus(columns[*rival], metric, std::max(1 - 2 * error_each, 1e-9), result.batches);
            beaten = sign * excess.mean > excess.half_width;
        }
        if (!beaten) names.push_back(result.scenarios[candidate].scenario.name);
    }
    return names;
}

}  // namespace pucksim
