#include "data.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_effects = 30'000;

Json bounded_data(const BoundedFigure& bounded) {
    return {figure(bounded.value), figure(bounded.low), figure(bounded.high)};
}

Json search_data(const SearchResult& search, const std::string& command) {
    Json progress = Json::array();
    for (const SearchStep& step : search.progress)
        progress.push_back({step.runs, step.leader, figure(step.estimate.mean), figure(step.estimate.half_width),
                            step.is_within_limits});
    return {{"candidates", search.tried.scenarios.size()},
            {"runs", search.runs()},
            {"ranges", search.options.ranges},
            {"command", command},
            {"progress", progress}};
}

Json sensitivity_data(const std::vector<ScenarioSensitivity>& scenarios) {
    Json all = Json::array();
    std::size_t count = 0;
    for (const ScenarioSensitivity& scenario : scenarios) {
        if (count >= most_effects) break;
        Json metrics = Json::array();
        for (const MetricSpread& spread : scenario.metrics) {
            Json effects = Json::array();
            for (const InputEffect& effect : spread.effects)
                effects.push_back({effect.input, bounded_data(effect.share), figure(effect.rank_correlation)});
            count += 1 + effects.size();
            metrics.push_back(
                {{"metric", spread.metric},
                 {"varies", spread.estimate.deviation > 0},
                 {"quantiles", {bounded_data(spread.p5), bounded_data(spread.p50), bounded_data(spread.p95)}},
                 {"effects", effects}});
        }
        Json chances = Json::array();
        for (const BoundedFigure& chance : scenario.chances_of_failing) chances.push_back(bounded_data(chance));
        all.push_back({{"scenario", scenario.scenario}, {"metrics", metrics}, {"chancesOfFailing", chances}});
    }
    return all;
}

}  // namespace

Json findings_data(const StudyResult& result, const Findings& findings) {
    Json data{{"ranking", nullptr},
              {"search", findings.search != nullptr ? search_data(*findings.search, findings.command) : Json{}},
              {"requirements", Json::array()},
              {"verdicts", Json::array()},
              {"sensitivity", sensitivity_data(findings.sensitivity)}};
    for (const MetricLimit& limit : result.study.require)
        data["requirements"].push_back(
            {{"metric", limit.metric}, {"relation", limit.relation}, {"limit", limit.limit}});
    for (const LimitVerdict verdict : findings.verdicts)
        data["verdicts"].push_back(Json::array(
            {result.scenarios[data["verdicts"].size()].scenario.name, limit_verdict_words[static_cast<int>(verdict)]}));
    if (const std::optional<Findings::Ranking>& ranking = findings.ranking)
        data["ranking"] = {{"metric", ranking->metric},
                           {"goal", ranking->goal == Best::lowest ? "lowest" : "highest"},
                           {"best", ranking->best ? Json(*ranking->best) : Json{}},
                           {"rivals", ranking->rivals},
                           {"undecided", ranking->undecided}};
    return data;
}

}  // namespace pucksim::detail
