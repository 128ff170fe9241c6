#include <fmt/format.h>

#include <map>
#include <ostream>

#include <pucksim/report/study_text.hpp>
#include <pucksim/text/one_line.hpp>
#include <pucksim/text/text_table.hpp>

namespace pucksim {
namespace {

using detail::aligned;
using detail::readable;
using detail::TextRow;

constexpr std::size_t most_sites = 10;
constexpr std::size_t most_series = 30;
constexpr std::size_t most_changes = 20;

/// A line for each place in the model's source, with the first of the tied events that is there.
std::string lines_of(std::span<const TieCheck::Contender> contenders) {
    std::vector<const TieCheck::Contender*> firsts;
    std::map<std::string, std::size_t> at_site;
    for (const TieCheck::Contender& contender : contenders)
        if (at_site[contender.site.text()]++ == 0) firsts.push_back(&contender);
    std::string text;
    for (std::size_t i = 0; i < std::min(firsts.size(), most_sites); ++i) {
        const std::string site = firsts[i]->site.text();
        text += fmt::format("  {}{}{}\n", detail::one_line(firsts[i]->name),
                            at_site[site] > 1 ? fmt::format(" and {} more", at_site[site] - 1) : "",
                            firsts[i]->site.file != nullptr ? " (" + site + ")" : "");
    }
    return firsts.size() > most_sites ? text + "  ... and more\n" : text;
}

std::string text_of(const TieCheck::Tie& tie) {
    const std::string text =
        fmt::format("The first tie that matters is at time {}, in replication {} of scenario '{}'.",
                    to_string(tie.time), tie.replication, detail::one_line(tie.scenario));
    const std::span all{tie.contenders};
    if (all.empty()) return text + '\n';
    return text + " A result changes if\n" + lines_of(all.last(1)) + "goes ahead of\n" +
           lines_of(all.first(all.size() - 1));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const WarmupAdvice& advice) {
    for (const auto& [scenario, end] : advice.terminating)
        out << fmt::format(
            "Scenario '{}' is terminating: nothing changes after time {}. It has no steady state, so use no warm-up.\n",
            detail::one_line(scenario), readable(end));
    if (advice.series.empty() && !advice.terminating.empty()) return out;
    if (advice.series.empty()) return out << "The model has no queue or level that moves, so it needs no warm-up.\n";
    std::vector<TextRow> rows{{"scenario", "series", "warm-up"}};
    std::vector<WarmupAdvice::Series> listed = advice.series;
    if (listed.size() > most_series) {
        std::ranges::stable_sort(listed, std::greater{}, [](const auto& one) {
            return std::pair{!one.settles, one.warmup};
        });
        listed.resize(most_series);
    }
    for (const WarmupAdvice::Series& series : listed)
        rows.push_back({series.scenario, series.metric, series.settles ? readable(series.warmup) : "never settles"});
    out << aligned(rows, 2);
    if (listed.size() < advice.series.size())
        out << fmt::format("... and {} more that need no longer. --suggest-warmup 'NAME*' chooses elements.\n",
                           advice.series.size() - listed.size());
    out << '\n';
    if (std::all_of(advice.series.begin(), advice.series.end(), [](const auto& series) { return series.settles; }))
        return out << "Suggested warm-up (MSER-5): " << to_string(advice.warmup) << '\n';
    return out
           << "No warm-up will do for a series that never settles: either it is overloaded, or the run is too short.\n";
}

std::ostream& operator<<(std::ostream& out, const TieCheck& check) {
    if (check.changes.empty()) return out << "No result changed when simultaneous events were shuffled.\n";
    const std::size_t listed = std::min(check.changes.size(), most_changes);
    std::vector<TextRow> rows{{"scenario", "metric", "replication", "as written", "shuffled"}};
    for (const TieCheck::Change& change : std::span{check.changes}.first(listed))
        rows.push_back({change.scenario, change.metric, std::to_string(change.replication),
                        fmt::format("{:.7g}", change.value), fmt::format("{:.7g}", change.shuffled_value)});
    if (check.first_tie)
        out << text_of(*check.first_tie)
            << "\nThese results depend on the order of simultaneous events. Priorities can decide that order.\n";
    else
        out << "These results changed, but the model does not repeat itself even with no shuffling. Look for "
               "state that outlives a run.\n";
    out << aligned(rows, 2);
    if (listed < check.changes.size())
        out << fmt::format("... and {} more. --metric chooses which to list.\n", check.changes.size() - listed);
    return out;
}

}  // namespace pucksim
