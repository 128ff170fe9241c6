#include "bookkeeping.hpp"

#include <fmt/format.h>

namespace pucksim::detail {

Puck Stays::dismiss() {
    Puck user;
    for (Stay& stay : *this) {
        if (!user && !stay.at_rest) user = stay.puck;
        remove(stay);
    }
    return user;
}

std::vector<Puck> Stays::pucks() const {
    std::vector<Puck> pucks;
    for (const Stay& stay : *this) pucks.push_back(stay.puck);
    return pucks;
}

void Contents::summarize(Summary& summary) const {
    const auto exits = static_cast<double>(exits_.value());
    summary.add("contents", history_.value());
    summary.add("mean_contents", history_.mean());
    summary.add("max_contents", history_.max());
    summary.add({"exits", Metric::Unit::count}, exits);
    summary.add({"mean_stay", Metric::Unit::time}, ticks_inside_.value() / Time::ticks_per_unit / exits);
}

TimeSplit::TimeSplit(Element& owner, std::vector<Metric::Kind> metrics, int units)
    : metrics_(std::move(metrics)), units_(units) {
    while (states_.size() < metrics_.size())
        states_.push_back(std::make_unique<LevelAccumulator>(owner, states_.empty() ? units : 0));
}

void TimeSplit::summarize(Summary& summary) const {
    for (std::size_t state = 0; state < states_.size(); ++state) summary.add_minor(metrics_[state], share(state));
}

void reject_as_not_positive(std::string_view owner, std::string_view what, double value, Site site) {
    throw_model_error(fmt::format("{}: {} must be above 0 and finite, not {}", owner, what, value), site);
}

}  // namespace pucksim::detail
