#include <pucksim/stats/detail/buckets.hpp>

#include <utility>

namespace pucksim::detail {
namespace {

constexpr std::size_t most_listed = 32;

}  // namespace

void Buckets::add_outside_table(double magnitude, double weight) {
    if (table_.empty() && listed_.size() < most_listed) {
        if (listed_.size() == listed_.capacity()) listed_.reserve(listed_.empty() ? most_listed / 4 : most_listed);
        listed_.push_back({magnitude, weight});
        return;
    }
    make_table();
    reach(key_of(magnitude));
    add(magnitude, weight);
}

void Buckets::make_table() {
    if (listed_.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(listed_, {}, &Listed::magnitude);
    constexpr std::size_t an_octave = 64;
    first_key_ = key_of(least.magnitude) - std::min(key_of(least.magnitude), an_octave);
    table_.resize(key_of(greatest.magnitude) + an_octave - first_key_);
    for (const Listed& one : std::exchange(listed_, {})) add(one.magnitude, one.weight);
}

void Buckets::reach(std::size_t key) {
    if (table_.empty()) first_key_ = key;
    // The margin grows with the table, so a stream of new extremes soon stops allocating.
    const std::size_t margin = std::clamp<std::size_t>(table_.size() / 2, 64, 1024);
    if (key < first_key_) {
        const std::size_t first_key = key - std::min(key, margin);
        std::vector<Bucket> wider(first_key_ - first_key + table_.size());
        std::copy_backward(table_.begin(), table_.end(), wider.end());
        table_ = std::move(wider);
        first_key_ = first_key;
    } else if (key - first_key_ >= table_.size()) {
        table_.resize(key - first_key_ + margin);
    }
}

void Buckets::merge(const Buckets& other) {
    // The list is copied, because `other` may be this object.
    for (const Listed& one : std::vector{other.listed_}) add(one.magnitude, one.weight);
    for (std::size_t i = 0; i < other.table_.size(); ++i) {
        if (other.table_[i].weight == 0) continue;
        make_table();
        const std::size_t key = other.first_key_ + i;
        reach(key);
        table_[key - first_key_].weight += other.table_[i].weight;
        table_[key - first_key_].sum += other.table_[i].sum;
    }
}

}  // namespace pucksim::detail
