#include <pucksim/report/csv.hpp>

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include <pucksim/text/csv_cell.hpp>

namespace pucksim {

void write_csv(std::ostream& out, const StudyResult& result) {
    out << "scenario,replication,metric,value\n";
    std::string rows;
    std::vector<std::string> cells;
    const std::vector<MetricName>* cells_of = nullptr;
    for (const ScenarioResult& scenario : result.scenarios) {
        const std::string name = detail::csv_cell(scenario.scenario.name);
        for (const Replication& replication : scenario.replications) {
            const std::string start = fmt::format(FMT_COMPILE("{},{},"), name, replication.number);
            if (replication.metrics && replication.metrics.get() != cells_of &&
                (!cells_of || *cells_of != *replication.metrics)) {
                cells_of = replication.metrics.get();
                cells.clear();
                for (const MetricName& metric : *cells_of) cells.push_back(detail::csv_cell(metric.name) + ',');
            }
            rows = replication.failed() ? start + "failed,1\n" : "";
            for (std::size_t i = 0; i < replication.values.size(); ++i) {
                char digits[32];
                const double value = replication.values[i];
                rows.append(start).append(cells[i]);
                if (!std::isnan(value)) rows.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), value));
                rows += '\n';
            }
            out << rows;
        }
    }
}

}  // namespace pucksim
