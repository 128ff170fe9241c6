#pragma once

#include <span>
#include <string>

#include <pucksim/report/figure_tables.hpp>

// The parts that the report of a run and the table of a study have in common.
namespace pucksim::detail {

/// A model with more elements than this gets an overview in place of all their figures.
inline constexpr std::size_t most_elements_in_full = 30;

/// With enough digits that the interval shows in them.
std::string mean_text(const Estimate& estimate);
/// Such as "± 0.25", and empty if there is none.
std::string interval_text(const Estimate& estimate);
/// The unit, the label and the target of an output, or nothing.
std::string remark_on(const Estimate& estimate, const OutputOptions* output);

std::string histogram_text(const std::string& title, const std::vector<Bin>& bins);
/// Rows and columns in which nothing has happened are left out. Unless `in_full`, so are tables of very many rows.
std::string tables_text(const StudyResult& result, std::span<const Columns> scenarios,
                        const std::vector<FigureTable>& tables, bool in_full);

/// The elements that are not hidden: the model's own statistics in their order, and then the others, from the one with
/// the longest line down, and among equals the most utilised.
struct RankedElements {
    explicit RankedElements(const Columns& scenario);
    std::size_t size() const { return measures.size() + others.size(); }

    std::vector<std::string> measures;
    std::vector<std::string> others;
};

/// One screen, with a row for each of the first.
std::string overview_text(const StudyResult& result, const Columns& scenario, const RankedElements& elements);

}  // namespace pucksim::detail
