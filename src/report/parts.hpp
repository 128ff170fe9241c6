#pragma once

#include <span>
#include <string>

#include <pucksim/report/figure_tables.hpp>

// The parts that the report of a run and the table of a study have in common.
namespace pucksim::detail {

/// A model with more elements than this gets an overview in place of all their figures.
inline constexpr std::size_t most_elements_in_full = 30;

/// The mean, with enough digits to show the width of its interval.
std::string mean_text(const Estimate& estimate);
/// The half-width, such as "± 0.25". It is empty if there is no interval.
std::string interval_text(const Estimate& estimate);
/// The unit, the label and the target of an output, or nothing.
std::string remark_on(const Estimate& estimate, const OutputOptions* output);

std::string histogram_text(const std::string& title, const std::vector<Bin>& bins);
/// Leaves out the rows and columns that have only zeros. Unless `in_full`, a long table or a table of several scenarios
/// is only mentioned by name.
std::string tables_text(const StudyResult& result, std::span<const Columns> scenarios,
                        const std::vector<FigureTable>& tables, bool in_full);

/// The names of the elements that are not hidden, in the order of an overview. `measures` are the model's own
/// statistics, such as tallies. `others` are sorted by their mean queue, longest first, and then by utilisation.
struct RankedElements {
    explicit RankedElements(const Columns& scenario);
    std::size_t size() const { return measures.size() + others.size(); }

    std::vector<std::string> measures;
    std::vector<std::string> others;
};

/// An overview that fits one screen, with a row for each of the first few elements.
std::string overview_text(const StudyResult& result, const Columns& scenario, const RankedElements& elements);

}  // namespace pucksim::detail
