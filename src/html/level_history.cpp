#include "level_history.hpp"

#include <algorithm>

namespace pucksim::detail {
namespace {

constexpr int bin_count = 20;
constexpr std::size_t most_waiters_named = 4;

/// A few very long waits would squeeze all the others into one bin, so they share a last bin that has no upper edge.
Json bins_data(const Statistics& waits) {
    const double usual_range = waits.quantile(0.99) - waits.min();
    const double stretch = usual_range > 0 ? (waits.max() - waits.min()) / usual_range : 1;
    const int all_bins = stretch < 2 ? bin_count : bin_count * static_cast<int>(std::min(stretch, 1000.0));
    Json bins = Json::array();
    for (const Bin& bin : waits.histogram(all_bins)) {
        if (std::ssize(bins) < bin_count)
            bins.push_back({bin.low, bin.high, bin.weight});
        else if (std::ssize(bins) == bin_count)
            bins.push_back({bin.low, figure(std::numeric_limits<double>::infinity()), bin.weight});
        else
            bins.back()[2] = bins.back()[2].get<double>() + bin.weight;
    }
    return bins;
}

Json waits_data(const Statistics& waits) {
    Json quantiles = Json::array();
    if (waits.count() > 0)
        for (const int percent : {50, 75, 90, 95, 99}) quantiles.push_back({percent, waits.quantile(percent / 100.0)});
    return {{"count", waits.count()},
            {"zeros", waits.zeros()},
            {"max", waits.max()},
            {"bins", waits.count() > 0 ? bins_data(waits) : Json::array()},
            {"quantiles", quantiles}};
}

}  // namespace

void LevelHistory::reset_waits() {
    for (const std::unique_ptr<Line>& line : lines_)
        if (line) line->waits = {};
}

void LevelHistory::add_still_waiting(Puck puck, double waited) {
    if (still_waiting_++ < most_waiters_named) longest_waiting_.push_back({{"puck", puck.label()}, {"waited", waited}});
}

std::size_t LevelHistory::series_count() const {
    return 1 + lines_.size() - static_cast<std::size_t>(std::count(lines_.begin(), lines_.end(), nullptr));
}

Json LevelHistory::finish(Time end, std::size_t slices) {
    Json lines = Json::array();
    for (std::size_t kind = 0; kind < lines_.size(); ++kind)
        if (lines_[kind])
            lines.push_back({{"prefix", prefix_of(static_cast<LineKind>(kind))},
                             {"length", lines_[kind]->length.finish(end, slices)},
                             {"waits", waits_data(lines_[kind]->waits)}});
    return {{"use", use_.finish(end, slices)},
            {"lines", lines},
            {"stillWaiting", {{"count", still_waiting_}, {"oldest", longest_waiting_}}}};
}

}  // namespace pucksim::detail
