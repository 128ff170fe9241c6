#include <pucksim/model/tabulation.hpp>

#include <fmt/format.h>

#include "tabulation_cells.hpp"

namespace pucksim {

RowsBy operator&(RowsBy first, RowsBy second) {
    if (second.period_ != RowsBy::Period::none) std::swap(first, second);
    if (second.period_ != RowsBy::Period::none)
        throw ModelError(fmt::format(
            "a tabulation cannot be by both {} and {}. For the hours of each weekday, use RowsBy::hour_of_week()",
            second.name_, first.name_));
    first.name_ += "_and_" + second.name_;
    first.keys_.insert(first.keys_.end(), second.keys_.begin(), second.keys_.end());
    return first;
}

Tabulation::Tabulation(Element& subject, RowsBy rows, const TabulationOptions& options, Site site)
    : Element(subject.simulation(), "tabulation",
              options.name.empty() ? subject.name() + "_by_" + rows.name_ : options.name, site),
      cells_(std::make_unique<detail::TabulationCells>(*this, subject, std::move(rows), options)) {}

Tabulation::~Tabulation() = default;

double Tabulation::figure(std::string_view row, std::string_view metric, Site site) const {
    const Summary table = summary();
    const auto found = std::ranges::find(table.rows, row, &Summary::name);
    if (found != table.rows.end()) return (*found)[metric];
    if (cells_->has_fixed_rows())
        reject(fmt::format("it has no row '{}'. Its rows go from '{}' to '{}'", row, table.rows.front().name,
                           table.rows.back().name),
               site);
    const Summary blank = cells_->blank_row();
    const auto known =
        std::ranges::find(blank.metrics, metric, [](const Metric& one) -> std::string_view { return one.name; });
    return known != blank.metrics.end() && known->role == Metric::Role::total ? 0 : detail::no_figure;
}

void Tabulation::reset_statistics() {
    Element::reset_statistics();
    cells_->clear();
}

void Tabulation::summarize(Summary& summary) const { cells_->summarize(summary); }

}  // namespace pucksim
