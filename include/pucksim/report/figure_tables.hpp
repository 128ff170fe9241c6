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

/// With every row that any run has. Given some `metrics`, it has only their rows and columns.
std::vector<FigureTable> figure_tables(std::span<const Columns> scenarios,
                                       const std::vector<std::string>* metrics = nullptr);

/// "met", "missed", "undecided" if the interval has values of both kinds, or nothing if there is no target.
std::string_view verdict_on(const Estimate& estimate, const OutputOptions& output);

}  // namespace pucksim::detail
