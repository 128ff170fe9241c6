#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <ostream>
#include <set>

#include <pucksim/experiment/hypercube.hpp>
#include <pucksim/report/csv.hpp>
#include <pucksim/text/csv_cell.hpp>

namespace pucksim {
namespace {

/// The columns of one parameter. A list has a column for each item of its longest value.
struct ParameterColumns {
    std::string name;
    std::optional<std::size_t> items{};
};

std::vector<ParameterColumns> parameter_columns(const Model& model, const StudyResult& result) {
    std::vector<ParameterColumns> columns;
    for (const detail::ParameterInfo& parameter : model.parameters()) {
        ParameterColumns& own = columns.emplace_back(ParameterColumns{parameter.name});
        for (const ScenarioResult& scenario : result.scenarios)
            if (const auto& values = scenario.scenario.values; parameter.is_list && values.contains(own.name))
                own.items = std::max(own.items.value_or(0), detail::items_of(values.at(own.name).text).size());
    }
    return columns;
}

std::string cells_of_parameters(const std::vector<ParameterColumns>& columns, const Scenario& scenario) {
    std::string cells;
    for (const auto& [name, count] : columns) {
        const auto value = scenario.values.find(name);
        const std::string text = value != scenario.values.end() ? value->second.text : "";
        std::vector<std::string> items = count ? detail::items_of(text) : std::vector{text};
        items.resize(count.value_or(1));
        for (const std::string& item : items)
            cells.append(",").append(std::isfinite(detail::parse_number(item)) ? item : detail::csv_cell(item));
    }
    return cells;
}

std::string wide_heading(const std::vector<ParameterColumns>& parameters, const std::vector<MetricName>& metrics,
                         bool is_sampled) {
    std::set<std::string> taken{"scenario", "replication", "error"};
    if (is_sampled) taken.insert("sample");
    const auto cell = [&](const std::string& name, const char* kind) {
        return ',' + detail::csv_cell(taken.insert(name).second ? name : kind + name);
    };
    std::string heading = is_sampled ? "scenario,replication,error,sample" : "scenario,replication,error";
    for (const auto& [name, items] : parameters)
        for (std::size_t i = 0; i < items.value_or(1); ++i)
            heading += cell(items ? fmt::format("{}[{}]", name, i) : name, "parameter.");
    for (const MetricName& metric : metrics) heading += cell(metric.name, "metric.");
    return heading;
}

}  // namespace

void write_wide_csv(std::ostream& out, const Model& model, const StudyResult& result) {
    const std::vector<ParameterColumns> parameters = parameter_columns(model, result);
    const std::vector<MetricName> metrics = result.metrics();
    const detail::Hypercube samples{model, result.study, result.scenarios.at(0).scenario};
    out << wide_heading(parameters, metrics, !samples.empty()) << '\n';
    for (const detail::Columns& columns : detail::columns_of(result.scenarios)) {
        const ScenarioResult& scenario = columns.scenario();
        const std::string name = detail::csv_cell(scenario.scenario.name);
        const std::string fixed = cells_of_parameters(parameters, scenario.scenario);
        std::vector<std::vector<double>> values;
        values.reserve(metrics.size());
        for (const MetricName& metric : metrics) values.push_back(columns[metric.name]);
        for (std::size_t i = 0; i < scenario.replications.size(); ++i) {
            const Replication& run = scenario.replications[i];
            std::string row = fmt::format("{},{},{}", name, run.number, detail::csv_cell(run.error));
            row += samples.empty()
                       ? fixed
                       : fmt::format(",{}{}", (run.number - 1) / scenario.runs_each + 1,
                                     cells_of_parameters(parameters, samples.of_run(scenario.scenario, run.number)));
            for (const std::vector<double>& column : values) {
                row += ',';
                if (!std::isnan(column[i])) fmt::format_to(std::back_inserter(row), FMT_COMPILE("{}"), column[i]);
            }
            out << row << '\n';
        }
    }
}

}  // namespace pucksim
