#include <fmt/format.h>

#include <ostream>

#include <pucksim/report/study_text.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim {

std::ostream& operator<<(std::ostream& out, const WarmupAdvice& advice) {
    if (advice.series.empty()) return out << "The model has no queue or level that moves, so it needs no warm-up.\n";
    std::vector<detail::TextRow> rows{{"scenario", "series", "warm-up"}};
    for (const WarmupAdvice::Series& series : advice.series)
        rows.push_back(
            {series.scenario, series.metric, series.settles ? detail::readable(series.warmup) : "never settles"});
    out << detail::aligned(rows, 2) << '\n';
    if (std::all_of(advice.series.begin(), advice.series.end(), [](const auto& series) { return series.settles; }))
        return out << "Suggested warm-up (MSER-5): " << to_string(advice.warmup) << '\n';
    return out
           << "No warm-up will do for a series that never settles: either it is overloaded, or the run is too short.\n";
}

std::ostream& operator<<(std::ostream& out, const std::vector<TieDependence>& dependences) {
    if (dependences.empty()) return out << "No result changed when simultaneous events were shuffled.\n";
    std::vector<detail::TextRow> rows{{"scenario", "metric", "replication", "as written", "shuffled"}};
    for (const TieDependence& dependence : dependences)
        rows.push_back({dependence.scenario, dependence.metric, std::to_string(dependence.replication),
                        fmt::format("{:.7g}", dependence.value), fmt::format("{:.7g}", dependence.shuffled_value)});
    return out << "These results depend on the order of simultaneous events. Priorities can decide that order.\n"
               << detail::aligned(rows, 2);
}

}  // namespace pucksim
