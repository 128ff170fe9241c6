#include <fmt/compile.h>
#include <fmt/ostream.h>

#include <unordered_map>

#include <pucksim/app/files.hpp>

#include "../debug/json_text.hpp"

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

void write_scenario(std::ostream& out, const StudyResult& result, const detail::Columns& columns, Quoted& quoted) {
    const ScenarioResult& scenario = columns.scenario();
    out << R"({"name": )" << json_text(scenario.scenario.name) << ",\n   \"parameters\": {";
    write_list(out, scenario.scenario.values, ", ",
               [&](const auto& value) { out << json_text(value.first) << ": " << json_text(value.second.text); });
    out << "},\n   \"estimates\": {\n    ";
    write_list(out, columns.metrics(), ",\n    ", [&](const MetricName& metric) {
        const Estimate estimate = columns.estimate(metric.name, result.study.confidence, result.batches);
        fmt::print(out, R"({}: {{"n": {}, "mean": {}, "deviation": {}, "half_width": {}{}}})", quoted(metric.name),
                   estimate.count, json_number(estimate.mean), json_number(estimate.deviation),
                   json_number(estimate.half_width),
                   estimate.withheld.empty() ? "" : R"(, "withheld": )" + json_text(estimate.withheld));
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
