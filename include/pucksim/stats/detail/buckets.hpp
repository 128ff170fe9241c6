#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace pucksim::detail {

class TimeWeighted;

/// Positive numbers in 64 buckets an octave, keyed by their leading bits. Each bucket answers with the mean of its
/// contents, so whole numbers and constants come back as they went in.
class Buckets {
public:
    /// With no initialisers, so that a vector zeroes many at once.
    struct Bucket {
        double weight;
        double sum;
    };

    void add(double magnitude, double weight) {
        const std::size_t key = key_of(magnitude);
        if (key - first_key_ >= buckets_.size()) [[unlikely]]
            reach(key);
        Bucket& bucket = buckets_[key - first_key_];
        bucket.weight += weight;
        bucket.sum += weight * magnitude;
    }
    /// Makes room for such numbers in one step, if there are none yet.
    void expect(double least, double greatest);
    void merge(const Buckets& other);
    const std::vector<Bucket>& ascending() const { return buckets_; }

private:
    static std::size_t key_of(double magnitude) { return std::bit_cast<std::uint64_t>(magnitude) >> 46; }
    void reach(std::size_t key);

    std::vector<Bucket> buckets_;
    std::size_t first_key_ = 0;
};

}  // namespace pucksim::detail
