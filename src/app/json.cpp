#include <fmt/compile.h>
#include <fmt/ostream.h>

#include <unordered_map>

#include <pucksim/app/files.hpp>

#include "../debug/json_text.hpp"

#include <pucksim/report/figure_tables.hpp>
#include <pucksim/report/study_text.hpp>

namespace pucksim {
namespace {

using detail::json_number;
using detail::json_text;

// The JSON is streamed, since a document of a million replications would take many times the memory of the results.
template <class Items, class Write>
void write_list(std::ostream& out, const Items& items, const char* separator, Write write) {
    const char* before = "";
    for (const auto& item : items) {
        out << std::exchange(before, separator);
        write(item);
    }
}

/// A cache of the names of metrics as JSON strings, since every scenario repeats them.
class Quoted {
public:
    const std::string& operator()(std::string_view name) {
        std::string& text = texts_[name];
        if (text.empty()) text = json_text(name);
        return text;
    }

private:
    std::unordered_map<std::string_view, std::string> texts_;
};

void write_replications(std::ostream& out, const ScenarioResult& scenario, Quoted& quoted) {
    std::vector<std::string> keys;
    const std::vector<MetricName>* keys_of = nullptr;
    write_list(out, scenario.replications, ",\n    ", [&](const Replication& run) {
        if (run.failed())
            return fmt::print(out, R"({{"replication": {}, "error": {}}})", run.number, json_text(run.error));
        if (run.metrics.get() != keys_of && (keys_of == nullptr || *keys_of != *run.metrics)) {
            keys_of = run.metrics.get();
            keys.clear();
            for (const MetricName& metric : *keys_of)
                keys.push_back((keys.empty() ? "" : ", ") + quoted(metric.name) + ": ");
        }
        std::string values;
        for (std::size_t i = 0; i < run.values.size(); ++i) values.append(keys[i]).append(json_number(run.values[i]));
        fmt::print(out, R"({{"replication": {}, "fingerprint": "{:016x}", "values": {{{}}}}})", run.number,
                   run.fingerprint, values);
    });
}

std::string presentation_of(const Estimate& estimate, const OutputOptions& output) {
    std::string text;
    if (!output.label.empty()) text += R"(, "label": )" + json_text(output.label);
    if (!output.unit.empty()) text += R"(, "unit": )" + json_text(output.unit);
    if (output.at_least) text += R"(, "at_least": )" + json_number(*output.at_least);
    if (output.at_most) text += R"(, "at_most": )" + json_number(*output.at_most);
    if (output.at_least || output.at_most) text += R"(, "target": )" + json_text(detail::verdict_on(estimate, output));
    return text;
}

void write_table(std::ostream& out, const StudyResult& result, const detail::Columns& columns,
                 const detail::FigureTable& table) {
    out << R"({"name": )" << json_text(table.name) << R"(, "rows": [)";
    write_list(out, table.rows, ",\n     ", [&](const std::string& row) {
        out << R"({"row": )" << json_text(row);
        for (const std::string& figure : table.figures) {
            const Estimate estimate =
                columns.estimate(table.metric(row, figure), result.study.confidence, result.batches);
            fmt::print(out, R"(, {}: {{"mean": {}, "half_width": {}}})", json_text(figure), json_number(estimate.mean),
                       json_number(estimate.half_width));
        }
        out << '}';
    });
    out << "]}";
}

/// Writes a scenario's name, parameters and estimates, and leaves its object open for further fields.
void write_summary(std::ostream& out, const StudyResult& result, const detail::Columns& columns, Quoted& quoted) {
    const ScenarioResult& scenario = columns.scenario();
    out << R"({"name": )" << json_text(scenario.scenario.name) << ",\n   \"parameters\": {";
    write_list(out, scenario.scenario.values, ", ",
               [&](const auto& value) { out << json_text(value.first) << ": " << json_text(value.second.text); });
    out << "},\n   \"estimates\": {\n    ";
    write_list(out, columns.metrics(), ",\n    ", [&](const MetricName& metric) {
        const Estimate estimate = columns.estimate(metric.name, result.study.confidence, result.batches);
        fmt::print(out, R"({}: {{"n": {}, "mean": {}, "deviation": {}, "half_width": {}{}{}}})", quoted(metric.name),
                   estimate.count, json_number(estimate.mean), json_number(estimate.deviation),
                   json_number(estimate.half_width),
                   estimate.withheld.empty() ? "" : R"(, "withheld": )" + json_text(estimate.withheld),
                   metric.options ? presentation_of(estimate, *metric.options) : "");
    });
    out << '}';
}

void write_differences(std::ostream& out, const StudyResult& result, const detail::Columns& columns,
                       const detail::Columns& baseline, Quoted& quoted) {
    out << ",\n   \"differences\": {\n    ";
    write_list(out, columns.metrics(), ",\n    ", [&](const MetricName& metric) {
        const Estimate difference = columns.minus(baseline, metric.name, result.study.confidence, result.batches);
        fmt::print(out, R"({}: {{"n": {}, "mean": {}, "half_width": {}}})", quoted(metric.name), difference.count,
                   json_number(difference.mean), json_number(difference.half_width));
    });
    out << '}';
}

std::string bounded(const BoundedFigure& figure) {
    return fmt::format(R"({{"value": {}, "low": {}, "high": {}}})", json_number(figure.value), json_number(figure.low),
                       json_number(figure.high));
}

void write_sensitivity(std::ostream& out, const ScenarioSensitivity& scenario) {
    out << ",\n   \"chances_of_failing\": [";
    write_list(out, scenario.chances_of_failing, ", ", [&](const BoundedFigure& chance) { out << bounded(chance); });
    out << "],\n   \"sensitivity\": {\n    ";
    write_list(out, scenario.metrics, ",\n    ", [&](const MetricSpread& spread) {
        fmt::print(out, R"({}: {{"p5": {}, "p50": {}, "p95": {}, "effects": [)", json_text(spread.metric),
                   bounded(spread.p5), bounded(spread.p50), bounded(spread.p95));
        write_list(out, spread.effects, ", ", [&](const InputEffect& effect) {
            fmt::print(out, R"({{"input": {}, "share": {}, "rank_correlation": {}}})", json_text(effect.input),
                       bounded(effect.share), json_number(effect.rank_correlation));
        });
        out << "]}";
    });
    out << '}';
}

void write_texts(std::ostream& out, const char* key, const std::vector<std::string>& texts) {
    fmt::print(out, " \"{}\": [", key);
    write_list(out, texts, ", ", [&](const std::string& text) { out << json_text(text); });
    out << "],\n";
}

void write_further_settings(std::ostream& out, const Study& study) {
    if (study.baseline) out << " \"baseline\": " << json_text(*study.baseline) << ",\n";
    if (!study.require.empty()) {
        out << " \"require\": [";
        write_list(out, study.require, ", ", [&](const MetricLimit& required) {
            fmt::print(out, R"({{"metric": {}, "relation": "{}", "limit": {}}})", json_text(required.metric),
                       required.relation, required.limit);
        });
        out << "],\n";
    }
    if (study.samples.inputs.empty()) return;
    fmt::print(out, R"( "samples": {{"count": {}, "runs_each": {}, "inputs": {{)", study.samples.count,
               study.samples.runs_each);
    write_list(out, study.samples.inputs, ", ", [&](const UncertainInput& input) {
        out << json_text(input.parameter) << ": " << json_text(input.distribution.text());
    });
    out << "}},\n";
}

void write_ranking(std::ostream& out, const StudyResult& result, const std::vector<detail::Columns>& scenarios,
                   const Findings::Ranking& ranking, Quoted& quoted) {
    fmt::print(out, " \"{}\": {},\n \"best\": ", ranking.goal == Best::lowest ? "lowest" : "highest",
               json_text(ranking.metric));
    for (const detail::Columns& scenario : scenarios)
        if (scenario.scenario().scenario.name == ranking.best) write_summary(out, result, scenario, quoted);
    out << (ranking.best ? "},\n" : "null,\n");
    write_texts(out, "rivals", ranking.rivals);
    write_texts(out, "undecided", ranking.undecided);
}

void write_search(std::ostream& out, const SearchResult& search, const std::string& command) {
    fmt::print(out, R"( "search": {{"budget": {}, "runs": {}, "candidates": {}, "command": {}, "progress": [)",
               search.options.budget, search.runs(), search.tried.scenarios.size(),
               command.empty() ? "null" : json_text(command));
    write_list(out, search.progress, ",", [&](const SearchStep& step) {
        fmt::print(out, "\n  {{\"runs\": {}, \"leader\": {}, \"mean\": {}, \"within_limits\": {}}}", step.runs,
                   json_text(step.leader), json_number(step.estimate.mean), step.is_within_limits);
    });
    out << "]},\n";
}

void write_details(std::ostream& out, const StudyResult& result, const detail::Columns& columns, Quoted& quoted) {
    out << ",\n   \"tables\": [";
    write_list(out, detail::figure_tables({&columns, 1}), ",\n    ",
               [&](const detail::FigureTable& table) { write_table(out, result, columns, table); });
    out << "],\n   \"histograms\": {";
    write_list(out, columns.histograms(), ",\n    ", [&](const auto& histogram) {
        out << json_text(histogram.first) << ": [";
        write_list(out, histogram.second, ", ", [&](const Bin& bin) {
            fmt::print(out, R"({{"low": {}, "high": {}, "weight": {}}})", json_number(bin.low), json_number(bin.high),
                       json_number(bin.weight));
        });
        out << ']';
    });
    out << "},\n   \"replications\": [\n    ";
    write_replications(out, columns.scenario(), quoted);
    out << "]}";
}

}  // namespace

void write_json(std::ostream& out, const StudyResult& result, const Findings& findings) {
    const Study& study = result.study;
    fmt::print(
        out,
        R"({{"format": 1, "model": {}, "seed": {}, "replications": {}, "batches": {}, "warmup": {}, "until": {}, "confidence": {}, "fingerprint": "{:016x}",)",
        json_text(result.model), study.seed, study.replications, result.batches, json_number(study.warmup_time()),
        json_number(study.until_time()), study.confidence, result.fingerprint());
    write_texts(out << '\n', "warnings", warnings(result));
    write_further_settings(out, study);
    Quoted quoted;
    const std::vector<detail::Columns> scenarios = detail::columns_of(result.scenarios);
    if (findings.ranking) write_ranking(out, result, scenarios, *findings.ranking, quoted);
    if (findings.search != nullptr) write_search(out, *findings.search, findings.command);
    out << " \"scenarios\": [\n  ";
    const std::size_t baseline = result.baseline();
    write_list(out, scenarios, ",\n  ", [&](const detail::Columns& scenario) {
        const auto index = static_cast<std::size_t>(&scenario - scenarios.data());
        write_summary(out, result, scenario, quoted);
        if (study.baseline) write_differences(out, result, scenario, scenarios[baseline], quoted);
        if (!findings.verdicts.empty())
            out << ",\n   \"requirements\": "
                << json_text(detail::limit_verdict_words[static_cast<int>(findings.verdicts.at(index))]);
        if (!findings.sensitivity.empty()) write_sensitivity(out, findings.sensitivity.at(index));
        write_details(out, result, scenario, quoted);
    });
    out << "]}\n";
}

}  // namespace pucksim
