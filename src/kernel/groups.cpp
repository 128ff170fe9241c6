#include "groups.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include <pucksim/text/spelling.hpp>

namespace pucksim::detail {

void Groups::add(std::string group, std::string pattern) {
    if (has_wildcards(pattern))
        by_pattern_.emplace_back(std::move(pattern), std::move(group));
    else
        by_name_.try_emplace(std::move(pattern), std::move(group));
}

const std::string* Groups::find(std::string_view name) const {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return &found->second;
    for (const auto& [pattern, group] : by_pattern_)
        if (matches(pattern, name)) return &group;
    return nullptr;
}

void Groups::require_own_names(const std::vector<Element*>& elements) const {
    std::set<std::string_view> names;
    for (const auto& [name, group] : by_name_) names.insert(group);
    for (const auto& [pattern, group] : by_pattern_) names.insert(group);
    for (const Element* element : elements)
        if (!element->name().empty() && names.contains(element->name()))
            throw ModelError(fmt::format("a group has the name of {}. Rename the group", element->label()));
}

void GroupTotals::Totals::add(const Metric::Kind& metric, double part, double whole) {
    auto figure = std::ranges::find(figures, metric.name, [](const TimeRatio& known) { return known.metric.name; });
    if (figure == figures.end()) figure = figures.insert(figure, {metric, 0, 0});
    if (std::isnan(part)) return;
    figure->part += part;
    figure->whole += whole;
}

void GroupTotals::add(const std::string& group, const Element& member, const Summary& summary) {
    using enum Metric::Role;
    constexpr double no_whole = std::numeric_limits<double>::quiet_NaN();
    const auto [place, is_new] = places_.try_emplace(group, groups_.size());
    Totals& totals = is_new ? groups_.emplace_back(Totals{group}) : groups_[place->second];
    ++totals.members;
    for (const TimeRatio& ratio : member.time_ratios())
        if (ratio.metric.role == utilisation || ratio.metric.role == broken_share)
            totals.add(ratio.metric, ratio.part, ratio.whole);

    double observations = 0;  // Elements list the number of observations before their mean.
    for (const Metric& metric : summary.metrics) {
        if (metric.line != LineKind::main) continue;
        const Metric::Role role = metric.role;
        const bool is_number = metric.name == "served" || role == count;
        if (is_number) observations = metric.value;
        if (role == utilisation) totals.max_utilisation = std::fmax(totals.max_utilisation, metric.value);
        if (role == mean_wait || (role == mean && observations > 0))
            totals.add({metric.name, role, metric.unit}, metric.value * observations, observations);
        else if (is_number || role == mean_queue || role == mean_contents || role == gave_up)
            totals.add({metric.name, role, metric.unit}, metric.value, no_whole);
        else if (role == waiting)  // It gets no role, so that only the member is warned about.
            totals.add({metric.name, other, metric.unit}, metric.value, no_whole);
    }
}

std::vector<Summary> GroupTotals::summaries() const {
    std::vector<Summary> all;
    for (const Totals& totals : groups_) {
        Summary& summary = all.emplace_back(Summary{"group", totals.name});
        summary.add({"members", Metric::Unit::count}, totals.members);
        for (const auto& [metric, part, whole] : totals.figures) {
            const bool is_minor = metric.role == Metric::Role::gave_up || metric.role == Metric::Role::broken_share;
            summary.add(metric, std::isnan(whole) ? part : part / whole,
                        is_minor ? Metric::Shown::unless_zero : Metric::Shown::always);
            if (metric.role == Metric::Role::utilisation)
                summary.add({"max_utilisation", Metric::Unit::share}, totals.max_utilisation);
        }
    }
    return all;
}

}  // namespace pucksim::detail
