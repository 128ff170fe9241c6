#pragma once

// The statistics of an element. Make them its members: they start again at the end of the warm-up, and freeze at the
// end of the run, so that nothing which pucks do while they are unwound is counted.

#include <array>
#include <memory>
#include <optional>

#include <pucksim/kernel/element.hpp>
#include <pucksim/stats/detail/time_weighted.hpp>
#include <pucksim/stats/histogram.hpp>

namespace pucksim {

/// How often something has happened, or how much of it.
template <class Number = std::int64_t>
class CountAccumulator final : ElementPart {
public:
    explicit CountAccumulator(Element& owner) : ElementPart(owner) {}

    void add(Number amount = 1) { count_ += amount; }
    Number value() const { return ended() ? at_end_ : count_; }

private:
    void reset() override { count_ = 0; }
    void freeze() override { at_end_ = count_; }

    Number count_ = 0;
    Number at_end_ = 0;
};

/// Observations, such as waits. It takes next to no memory until there is one.
class SampleAccumulator final : ElementPart {
public:
    /// With `bins`, it also keeps an exact histogram.
    explicit SampleAccumulator(Element& owner, const std::optional<Bins>& bins = {});

    [[gnu::always_inline]] void add(double value, double weight = 1) {
        if (plain_ == nullptr) [[unlikely]]
            return add_with_checks(value, weight);
        plain_->add(value, weight);
    }
    /// For a length of time. These are worked into the statistics a batch at a time, which overlaps their divisions
    /// and their misses of the cache. A reference from `statistics()` does not see them.
    [[gnu::always_inline]] void add_soon(Time length) {
        if (room_ == 0) [[unlikely]]
            return add_after_batch(length);
        samples_->batch[--room_] = length.ticks();
    }
    /// Quicker than `add(0)`.
    void add_zero() { ++zeros_; }

    const Statistics& statistics() const;
    /// Empty unless it was given bins.
    std::vector<Bin> exact_histogram() const;
    /// In the bins that it was given, or else in 20 from the least to the greatest.
    std::vector<Bin> histogram() const;
    /// Makes `statistics()` the same object from now on.
    void reserve() const;
    void reset() override;

private:
    struct Samples {
        Statistics statistics;
        std::optional<Histogram> histogram;
        /// Filled from the end.
        std::array<std::int64_t, 32> batch;
        std::size_t batch_end = 0;
    };

    void add_with_checks(double value, double weight) const;
    void add_after_batch(Time length);
    void catch_up() const;
    void freeze() override;

    /// Null if there are no samples yet, if they go into a histogram too, and after the run.
    mutable Statistics* plain_ = nullptr;
    mutable std::int64_t zeros_ = 0;
    mutable std::size_t room_ = 0;
    mutable std::unique_ptr<Samples> samples_;
};

/// A quantity that keeps its value between changes, weighted by time.
class LevelAccumulator final : ElementPart {
public:
    explicit LevelAccumulator(Element& owner, double value = 0) : LevelAccumulator(owner, value, {}) {}
    /// For one that is made late, and has had that value since then.
    LevelAccumulator(Element& owner, double value, std::optional<Time> since);

    [[gnu::always_inline]] void set_count(std::int64_t count) {
        if (!history_.try_set_count(clock_, count)) [[unlikely]]
            set(static_cast<double>(count));
    }
    [[gnu::always_inline]] void add(std::int64_t change) { set_count(count() + change); }
    void set(double value);

    double value() const { return history_.value(); }
    std::int64_t count() const { return history_.count(); }
    double mean() const { return history_.mean(*clock_); }
    double max() const { return history_.max(); }
    /// The integral over time.
    double area() const { return history_.area(*clock_, Time::ticks_per_unit); }
    Time start() const { return Time::from_ticks(history_.start()); }
    Statistics statistics() const { return history_.statistics(*clock_, Time::ticks_per_unit); }
    void reset() override { history_.reset(*clock_); }

private:
    void freeze() override { history_.close_table(*clock_); }

    const std::int64_t* clock_;
    detail::TimeWeighted history_;
};

namespace detail {

/// Gives a complaint about the bins the line of the element that was to have them.
std::optional<Histogram> make_histogram(const std::optional<Bins>& bins, const Element& owner);

}  // namespace detail
}  // namespace pucksim
