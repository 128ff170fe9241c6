#include <pucksim/stats/histogram.hpp>

#include <fmt/format.h>

#include <stdexcept>

namespace pucksim {

Histogram::Histogram(Bins bins) : layout_(bins) {
    if (!(bins.width > 0 && bins.count >= 1 && bins.count <= 1'000'000 && std::isfinite(bins.low + bins.width)))
        throw std::invalid_argument(
            fmt::format("Bins{{.low = {}, .width = {}, .count = {}}}: give a width above 0 and 1 to 1,000,000 bins",
                        bins.low, bins.width, bins.count));
    constexpr double infinity = std::numeric_limits<double>::infinity();
    bins_.push_back({-infinity, bins.low, 0});
    for (int i = 1; i <= bins.count; ++i) bins_.push_back({bins_.back().high, bins.low + i * bins.width, 0});
    bins_.push_back({bins_.back().high, infinity, 0});
}

void Histogram::add(double value, double weight) {
    if (std::isnan(value)) throw std::invalid_argument("a histogram has no bin for NaN");
    constexpr double rounding_noise = 1e-9;  // 0.3 belongs to the bin that ends at 3 * 0.1.
    const double index = std::ceil((value - layout_.low) / layout_.width - rounding_noise);
    bins_[static_cast<std::size_t>(std::clamp(index, 0.0, layout_.count + 1.0))].weight += weight;
}

void Histogram::merge(const Histogram& other) {
    if (layout_.low != other.layout_.low || layout_.width != other.layout_.width ||
        layout_.count != other.layout_.count)
        throw std::invalid_argument("histograms with different bins cannot be merged");
    for (std::size_t i = 0; i < bins_.size(); ++i) bins_[i].weight += other.bins_[i].weight;
}

void Histogram::clear() {
    for (Bin& bin : bins_) bin.weight = 0;
}

}  // namespace pucksim
