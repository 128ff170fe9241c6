#include <pucksim/stats/detail/time_weighted.hpp>

namespace pucksim::detail {
namespace {

constexpr std::size_t table_size = 1024;

bool is_tabled(double value) { return value >= 0 && value < table_size && value == static_cast<int>(value); }

}  // namespace

std::int64_t& TimeWeighted::entry_of(double value) {
    const auto count = static_cast<std::size_t>(value);
    if (count >= ticks_at_count_.capacity()) ticks_at_count_.reserve(std::min(4 * count + 4, table_size));
    if (count >= ticks_at_count_.size()) ticks_at_count_.resize(count + 1);
    return ticks_at_count_[count];
}

void TimeWeighted::restart(std::int64_t now, double value) {
    ticks_at_count_.clear();
    others_.reset();
    counts_seen_ = 0;
    start_ = other_since_ = now;
    min_ = max_ = other_value_ = value;
}

void TimeWeighted::close_table(std::int64_t now) {
    if (!in_table()) return;
    ticks_at_count_[count_] += now;
    other_value_ = value();
    other_since_ = now;
    counts_seen_ = 0;
}

void TimeWeighted::set(std::int64_t now, double value) {
    close_table(now);
    if (const auto ticks = now - other_since_; ticks > 0) {
        // The first value is often a small count too, and then needs no memory beyond the table.
        if (is_tabled(other_value_))
            entry_of(other_value_) += ticks;
        else
            (others_ ? others_ : others_ = std::make_unique<Statistics>())
                ->add(other_value_, static_cast<double>(ticks));
    }
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);

    if (!is_tabled(value)) {
        other_value_ = value;
        other_since_ = now;
        return;
    }
    entry_of(value) -= now;
    count_ = static_cast<std::size_t>(value);
    lowest_count_ = static_cast<std::int64_t>(std::ceil(std::max(min_, 0.0)));
    counts_seen_ = ticks_at_count_.size() - static_cast<std::size_t>(lowest_count_);
}

template <class Visit>
void TimeWeighted::each_tabled_or_open(std::int64_t now, Visit visit) const {
    for (std::size_t count = 0; count < ticks_at_count_.size(); ++count)
        if (const std::int64_t ticks = ticks_at_count_[count] + (in_table() && count == count_ ? now : 0); ticks > 0)
            visit(static_cast<double>(count), static_cast<double>(ticks));
    if (!in_table() && now > other_since_) visit(other_value_, static_cast<double>(now - other_since_));
}

double TimeWeighted::area(std::int64_t now, double ticks_per_unit) const {
    double area = others_ ? others_->sum() : 0;
    each_tabled_or_open(now, [&](double level, double ticks) { area += level * ticks; });
    return area / ticks_per_unit;
}

Statistics TimeWeighted::statistics(std::int64_t now, double ticks_per_unit) const {
    Statistics result = others_ ? *others_ : Statistics{};
    each_tabled_or_open(now, [&](double level, double ticks) { result.add(level, ticks); });
    result.include_extreme(min_);
    result.include_extreme(max_);
    result.weight_per_count_ = ticks_per_unit;
    result.weighted_by_time_ = true;
    return result;
}

}  // namespace pucksim::detail
