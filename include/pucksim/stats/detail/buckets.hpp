#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

namespace pucksim::detail {

class TimeWeighted;

/// Sorts positive numbers into buckets by their leading bits, with 64 buckets for each doubling. A bucket stands for
/// the mean of its contents, so whole numbers and constants come back exactly.
///
/// The first few numbers are only listed, since a table for them would be nearly empty. The results are the same.
class Buckets {
public:
    /// The members have no initialisers, so that a vector can zero many buckets at once.
    struct Bucket {
        double weight;
        double sum;
    };

    void add(double magnitude, double weight) {
        if (key_of(magnitude) - first_key_ >= table_.size()) [[unlikely]]
            return add_outside_table(magnitude, weight);
        Bucket& bucket = table_[key_of(magnitude) - first_key_];
        bucket.weight += weight;
        bucket.sum += weight * magnitude;
    }
    void merge(const Buckets& other);
    /// Visits the buckets that are not empty, until `visit` returns false. Returns true if all of them were visited.
    template <bool descending, class Visit>
    bool each(Visit visit) const;

private:
    struct Listed {
        double magnitude;
        double weight;
    };

    static std::size_t key_of(double magnitude) { return std::bit_cast<std::uint64_t>(magnitude) >> 46; }
    void add_outside_table(double magnitude, double weight);
    void make_table();
    void reach(std::size_t key);

    std::vector<Bucket> table_;
    std::size_t first_key_ = 0;
    /// This list is empty once there is a table.
    std::vector<Listed> listed_;
};

template <bool descending, class Visit>
bool Buckets::each(Visit visit) const {
    const auto visit_used = [&](const Bucket& bucket) { return bucket.weight == 0 || visit(bucket); };
    if (listed_.empty())
        return descending ? std::all_of(table_.rbegin(), table_.rend(), visit_used)
                          : std::all_of(table_.begin(), table_.end(), visit_used);
    // Searching for the next bucket each time avoids making a copy to sort.
    const auto place_of = [](const Listed& one) { return descending ? ~key_of(one.magnitude) : key_of(one.magnitude); };
    for (std::size_t from = descending ? ~key_of(std::numeric_limits<double>::infinity()) : 0, left = listed_.size();
         left > 0; ++from) {
        std::size_t distance = SIZE_MAX;
        for (const Listed& one : listed_) distance = std::min(distance, place_of(one) - from);
        from += distance;
        Bucket bucket{};
        for (const Listed& one : listed_) {
            if (place_of(one) != from) continue;
            bucket = {bucket.weight + one.weight, bucket.sum + one.weight * one.magnitude};
            --left;
        }
        if (!visit_used(bucket)) return false;
    }
    return true;
}

}  // namespace pucksim::detail
