#pragma once

#include <vector>

#include <pucksim/stats/statistics.hpp>

namespace pucksim {

/// `count` bins of equal `width` from `low` upwards.
struct Bins {
    double low = 0;
    double width = 0;
    int count = 0;
};

/// Exact counts in fixed bins, with one open bin for values up to `low` and another for those beyond the last.
class Histogram {
public:
    /// Throws std::invalid_argument unless there are 1 to 1,000,000 bins of positive width.
    explicit Histogram(Bins bins);

    void add(double value, double weight = 1);
    /// Adds the counts of another histogram. Throws std::invalid_argument unless both have the same bins.
    void merge(const Histogram& other);
    void clear();
    const std::vector<Bin>& bins() const { return bins_; }

private:
    Bins layout_;
    std::vector<Bin> bins_;
};

}  // namespace pucksim
