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

// Streamed, since a document of a million replications would take many times the memory of the results.
template <class Items, class Write>
void write_list(std::ostream& out, const Items& items, const char* separator, Write write) {
    const char* before = "";
    for (const auto& item : items) {
        out << std::exchange(before, separator);
        write(item);
    }
}

/// The names of metrics in quotes, since every scenario repeats them.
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

void write_scenario(std::ostream& out, const StudyResult& result, const detail::Columns& columns, Quoted& quoted) {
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
    out << "},\n   \"tables\": [";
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
    write_replications(out, scenario, quoted);
    out << "]}";
}

}  // namespace

void write_json(std::ostream& out, const StudyResult& result) {
    const Study& study = result.study;
    fmt::print(
        out,
        R"({{"format": 1, "model": {}, "seed": {}, "replications": {}, "batches": {}, "warmup": {}, "until": {}, "confidence": {}, "fingerprint": "{:016x}",)",
        json_text(result.model), study.seed, study.replications, result.batches, json_number(study.warmup_time()),
        json_number(study.until_time()), study.confidence, result.fingerprint());
    out << "\n \"warnings\": [";
    write_list(out, warnings(result), ", ", [&](const std::string& warning) { out << json_text(warning); });
    out << "],\n \"scenarios\": [\n  ";
    Quoted quoted;
    write_list(out, detail::columns_of(result.scenarios), ",\n  ",
               [&](const detail::Columns& scenario) { write_scenario(out, result, scenario, quoted); });
    out << "]}\n";
}

}  // namespace pucksim
