#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <pucksim/stats/statistics.hpp>

namespace pucksim::detail {

/// The history of a level, which is a quantity that keeps its value between changes. Time is in whole ticks. Queues and
/// resources mostly have small whole numbers as levels, so a table holds the exact time spent at each of those counts.
class TimeWeighted {
public:
    TimeWeighted(std::int64_t now, double value) { restart(now, value); }
    TimeWeighted(const TimeWeighted&) = delete;
    TimeWeighted& operator=(const TimeWeighted&) = delete;

    /// The quick way to set the level. For a count that is large or a new extreme, it returns false without doing
    /// anything or reading the clock.
    [[gnu::always_inline]] bool try_set_count(const std::int64_t* clock, std::int64_t count) {
        if (static_cast<std::uint64_t>(count - lowest_count_) >= counts_seen_) [[unlikely]]
            return false;
        const std::int64_t now = *clock;
        ticks_at_count_[count_] += now;
        count_ = static_cast<std::size_t>(count);
        ticks_at_count_[static_cast<std::size_t>(count)] -= now;
        return true;
    }
    /// Makes `try_set_count` return false until the next `set`.
    void close_table(std::int64_t now);
    void set(std::int64_t now, double value);
    /// Forgets the past, and keeps the present value.
    void reset(std::int64_t now) { restart(now, value()); }

    double value() const { return in_table() ? static_cast<double>(count_) : other_value_; }
    std::int64_t count() const {
        return in_table() ? static_cast<std::int64_t>(count_) : static_cast<std::int64_t>(other_value_);
    }
    /// The integral of the level up to `now`, with time in units of `ticks_per_unit`.
    double area(std::int64_t now, double ticks_per_unit) const;
    double mean(std::int64_t now) const { return area(now, 1) / static_cast<double>(now - start_); }
    double max() const { return max_; }
    std::int64_t start() const { return start_; }
    Statistics statistics(std::int64_t now, double ticks_per_unit) const;

private:
    bool in_table() const { return counts_seen_ != 0; }
    void restart(std::int64_t now, double value);
    std::int64_t& entry_of(double value);
    template <class Visit>
    void each_tabled_or_open(std::int64_t now, Visit visit) const;

    std::size_t count_ = 0;
    // This range holds the counts that are no new extreme. It is empty while the level is outside the table.
    std::int64_t lowest_count_ = 0;
    std::uint64_t counts_seen_ = 0;
    /// The entry of the current count is short by the current time, which is added when the count changes.
    std::vector<std::int64_t> ticks_at_count_;

    std::int64_t start_ = 0;
    double min_ = 0;
    double max_ = 0;
    double other_value_ = 0;
    std::int64_t other_since_ = 0;
    /// The statistics of the levels outside the table, or null if no time has been spent at one.
    std::unique_ptr<Statistics> others_;
};

}  // namespace pucksim::detail
