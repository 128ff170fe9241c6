#pragma once

#include <span>
#include <string>
#include <vector>

#include <pucksim/experiment/results.hpp>

namespace pucksim::detail {

/// The metrics of a Tabulation, laid out in rows and columns.
struct FigureTable {
    std::string metric(const std::string& row, const std::string& figure) const {
        return name + '[' + row + "]." + figure;
    }

    std::string name;
    std::vector<std::string> rows{};
    std::vector<std::string> figures{};
};

/// The tables of these scenarios, with every row that any run has. If `metrics` is given, the tables have only the rows
/// and columns of those metrics.
std::vector<FigureTable> figure_tables(std::span<const Columns> scenarios,
                                       const std::vector<std::string>* metrics = nullptr);

/// Compares an estimate with its output's target. Returns "met", "missed", "undecided" if the confidence interval lies
/// on both sides of the target or there is no interval, or an empty text if there is no target.
std::string_view verdict_on(const Estimate& estimate, const OutputOptions& output);

}  // namespace pucksim::detail
