#include "series.hpp"

#include <algorithm>
#include <cmath>

namespace pucksim::detail {

void Series::widen() {
    if (slices_.size() % 2 == 1) slices_.emplace_back();
    for (std::size_t i = 0; i < slices_.size(); i += 2)
        slices_[i / 2] = {slices_[i].area + slices_[i + 1].area, std::max(slices_[i].peak, slices_[i + 1].peak)};
    slices_.resize(slices_.size() / 2);
    width_ *= 2;
}

void Series::begin_slices_until(std::int64_t ticks) {
    while (ticks / std::int64_t{most_slices} >= width_) widen();
    auto start = static_cast<std::int64_t>(slices_.size() - 1) * width_;
    for (; ticks - start > width_; start += width_) {
        fill_until(start + width_);
        slices_.push_back({0, value_});
    }
    end_of_slice_ = start + std::min(width_, Time::never().ticks() - start);
}

Json Series::finish(Time end, std::size_t slices) {
    add(end, 0);
    while (slices_.size() > slices) widen();
    Json means = Json::array();
    Json peaks = Json::array();
    std::int64_t left = end.ticks();
    for (const Slice& slice : slices_) {
        const double mean = left > 0 ? slice.area / static_cast<double>(std::min(left, width_)) : value_;
        means.push_back(std::round(mean * 1000) / 1000);
        peaks.push_back(slice.peak);
        left -= width_;
    }
    return {{"width", double{Time::from_ticks(width_)}}, {"means", means}, {"peaks", peaks}};
}

}  // namespace pucksim::detail
